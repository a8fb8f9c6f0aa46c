add_library(layer_objects OBJECT call_log.c trampoline.c wrappers.c)
set_target_properties(layer_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(layer_objects PUBLIC clleak_protocol ${CMAKE_DL_LIBS} PRIVATE target_sanitizers)
# Drivers keep pointers into it.
target_link_options(layer_objects INTERFACE -Wl,-z,nodelete -Wl,-z,defs -Wl,-Bsymbolic-functions)

add_library(clleak-layer MODULE layer.c)
add_library(clleak-front MODULE front.c)
# Its tail calls leave the program's return address in place.
target_compile_options(clleak-front PRIVATE -O2 -foptimize-sibling-calls)
foreach(library IN ITEMS clleak-layer clleak-front)
  target_link_libraries(${library} PRIVATE layer_objects Threads::Threads)
  clleak_place(${library} lib/clleak)
endforeach()
