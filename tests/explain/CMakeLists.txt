# The application that test_explain.c runs under valgrind.
find_library(OPENCL_LOADER OpenCL)
if(OPENCL_LOADER)
  add_executable(valgrind-example "${PROJECT_SOURCE_DIR}/tests/benchmarks/valgrind/example.c")
  target_compile_options(valgrind-example PRIVATE -O0 -gdwarf-4)
  target_link_libraries(valgrind-example PRIVATE "${OPENCL_LOADER}")
  add_dependencies(explain-explain valgrind-example clleak)
endif()
