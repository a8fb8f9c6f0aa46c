# The curves and the scoring are a library, because tests/fit runs a quick part of the benchmark.
add_library(accuracy_curves STATIC families.c harmless.c leaks.c lives.c parts.c
            rivals.c score.c)
target_include_directories(accuracy_curves INTERFACE ..)
target_link_libraries(accuracy_curves PUBLIC clleak_core)

add_executable(accuracy main.c)
target_link_libraries(accuracy PRIVATE accuracy_curves)
