find_library(OPENCL_LIBRARY OpenCL REQUIRED)

add_executable(time-calls time_calls.c)
target_link_libraries(time-calls PRIVATE clleak_probe "${OPENCL_LIBRARY}")
