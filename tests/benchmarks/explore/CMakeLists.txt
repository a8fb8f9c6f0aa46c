add_executable(screening-benchmark screening.c)
target_link_libraries(screening-benchmark PRIVATE test_support)
# It finds the worker as clleak does, from one level below the prefix.
set_target_properties(screening-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(screening-benchmark product)
