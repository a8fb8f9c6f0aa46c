find_library(OPENCL_LIBRARY OpenCL REQUIRED)
include_directories(..)

# These run beside jemalloc, so they are never sanitized.
add_library(faults-layer MODULE faults.c prebuilt.c)
target_link_libraries(faults-layer PRIVATE clleak_protocol)

add_library(flawed MODULE flawed.c)
set_target_properties(flawed PROPERTIES PREFIX "")

add_executable(audit audit.c own_heap.c)
set_target_properties(audit PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(audit PRIVATE clleak_protocol static_jemalloc "${OPENCL_LIBRARY}")
target_compile_definitions(audit PRIVATE "COUNTING_LAYER=\"$<TARGET_FILE:clleak-layer>\""
                                         "FAULTS_LAYER=\"$<TARGET_FILE:faults-layer>\"")
add_dependencies(audit clleak-layer faults-layer)
add_dependencies(scenarios-balance audit flawed)

# These include a scenario, to test its own functions.
foreach(test IN ITEMS scenarios-release_order scenarios-work_sizes)
  target_link_libraries(${test} PRIVATE kernels "${OPENCL_LIBRARY}")
endforeach()
