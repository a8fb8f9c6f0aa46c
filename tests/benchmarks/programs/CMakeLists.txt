find_library(OPENCL_LIBRARY OpenCL REQUIRED)

# Never sanitized, since it runs on jemalloc.
add_executable(programs-sample families.c items.c sample.c shapes.c)
set_target_properties(programs-sample PROPERTIES OUTPUT_NAME sample)
target_compile_options(programs-sample PRIVATE -g -O0 -U_FORTIFY_SOURCE)
target_link_libraries(programs-sample PRIVATE "${OPENCL_LIBRARY}" Threads::Threads m)

# The scoring is a library, because tests/watch runs a quick part of the benchmark.
add_library(programs_score STATIC families.c score.c)
target_include_directories(programs_score INTERFACE ..)
target_compile_definitions(programs_score PRIVATE
  "SAMPLE_PROGRAM=\"$<TARGET_FILE:programs-sample>\""
  "TEST_DRIVER=\"${PROJECT_BINARY_DIR}/tests/driver/vendors/test.icd\"")
target_link_libraries(programs_score PUBLIC clleak_core PkgConfig::JANSSON m)
add_dependencies(programs_score programs-sample test_icd)

add_executable(programs main.c)
target_compile_definitions(programs PRIVATE "BUILT_CLLEAK=\"${PROJECT_BINARY_DIR}/bin/clleak\"")
target_link_libraries(programs PRIVATE programs_score)

target_link_libraries(watch-programs PRIVATE programs_score)
add_dependencies(watch-programs clleak clleak-layer clleak-front clleak-preload)
