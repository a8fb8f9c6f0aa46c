find_library(OPENCL_LIBRARY OpenCL REQUIRED)

# Never sanitized, since they run on jemalloc.
foreach(program IN ITEMS app phases opens_loader)
  add_executable(watched-${program} ${program}.c)
  set_target_properties(watched-${program} PROPERTIES OUTPUT_NAME ${program})
  target_compile_options(watched-${program} PRIVATE -g -O0)
  target_link_libraries(watched-${program} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  foreach(test IN ITEMS watch-blame watch-origins watch-pocl watch-processes)
    add_dependencies(${test} watched-${program} clleak-layer clleak-front clleak-preload)
  endforeach()
endforeach()
target_link_libraries(watched-app PRIVATE "${OPENCL_LIBRARY}")
target_link_libraries(watched-phases PRIVATE "${OPENCL_LIBRARY}")
