# A stand-in for NVIDIA's management library. Once it is loaded, dlopen finds it by its soname.
add_library(mock_nvml SHARED mock_nvml.c)
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY nvml)
target_include_directories(mock_nvml PUBLIC ..)

# The driver twice: as an ICD, and as a vendor's own libOpenCL.so.
set(sources commands.c entry.c faults.c memory.c objects.c platform.c program.c queue.c
            resources.c settings.c)
add_library(test_icd MODULE ${sources})
add_library(test_direct SHARED ${sources})
set_target_properties(test_icd PROPERTIES OUTPUT_NAME test-driver)
set_target_properties(test_direct PROPERTIES OUTPUT_NAME OpenCL LIBRARY_OUTPUT_DIRECTORY direct)
target_compile_definitions(test_direct PRIVATE DIRECT)
foreach(target IN ITEMS test_icd test_direct)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
  # Tests look for these functions in stacks, so each keeps its frame and its name.
  target_compile_options(${target} PRIVATE -O0 -g -U_FORTIFY_SOURCE)
  target_compile_options(${target} PRIVATE -Wno-unused-parameter -Wno-deprecated-declarations)
  target_link_options(${target} PRIVATE -Wl,-Bsymbolic -Wl,--build-id)
  target_link_libraries(${target} PRIVATE mock_nvml Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
file(GENERATE OUTPUT vendors/test.icd CONTENT "$<TARGET_FILE:test_icd>\n")

add_library(forwarding MODULE forwarding.c)
target_compile_definitions(forwarding PRIVATE "BENEATH=\"$<TARGET_FILE:test_icd>\"")
target_link_libraries(forwarding PRIVATE ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT forwarding/forwarding.icd CONTENT "$<TARGET_FILE:forwarding>\n")

add_library(leaky-layer MODULE leaky_layer.c)

add_dependencies(test_support test_icd test_direct forwarding leaky-layer)
