# Each benchmark is a folder; those that need compiling have their own list.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(dir "${list}" DIRECTORY)
  add_subdirectory("${dir}")
endforeach()
