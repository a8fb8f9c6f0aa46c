add_executable(history-benchmark main.c)
target_link_libraries(history-benchmark PRIVATE test_support)
add_dependencies(history-benchmark clleak)
