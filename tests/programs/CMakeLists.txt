find_library(OPENCL_LIBRARY OpenCL REQUIRED)

# Never sanitized, since they run on jemalloc.
add_library(repeated-own SHARED own_library.c)
add_library(repeated-library SHARED library.c)
target_link_libraries(repeated-library PUBLIC "${OPENCL_LIBRARY}")
# Beside a loader, it counts as one of the system's.
set(system "${CMAKE_CURRENT_BINARY_DIR}/system")
set_target_properties(repeated-library PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${system}")
file(MAKE_DIRECTORY "${system}")
file(CREATE_LINK "${OPENCL_LIBRARY}" "${system}/libOpenCL.so.1" SYMBOLIC)
add_executable(repeated-app app.c)
set_target_properties(repeated-app PROPERTIES OUTPUT_NAME app)
target_compile_options(repeated-app PRIVATE -g -O0)
target_link_libraries(repeated-app PRIVATE repeated-own repeated-library Threads::Threads)
add_dependencies(programs-rounds repeated-app product)
