# The build tree mirrors the installed one, and clleak finds its parts relative to itself.

# Builds the program with every part that it starts or loads, and no test.
add_custom_target(product)

# Builds TARGET into DIR of the build tree and installs it there.
function(clleak_place target dir)
  set_target_properties(${target} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${dir}"
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${dir}")
  install(TARGETS ${target} DESTINATION "${dir}")
  add_dependencies(product ${target})
endfunction()

# Copies the files that follow DIR into DIR of the build tree and installs them there.
function(clleak_place_files dir)
  foreach(path IN LISTS ARGN)
    get_filename_component(name "${path}" NAME)
    configure_file("${path}" "${PROJECT_BINARY_DIR}/${dir}/${name}" COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION "${dir}")
endfunction()
