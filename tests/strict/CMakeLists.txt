add_library(strict_icd MODULE commands.c entry.c objects.c planted.c queries.c ranges.c
            recording.c)
set_target_properties(strict_icd PROPERTIES OUTPUT_NAME strict-driver C_VISIBILITY_PRESET hidden)
target_include_directories(strict_icd PRIVATE ..)
# Tests look for the planted functions in stacks, so each keeps its frame and its name.
set_source_files_properties(planted.c PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
target_compile_options(strict_icd PRIVATE -g -Wno-deprecated-declarations)
target_link_libraries(strict_icd PRIVATE clleak_protocol Threads::Threads)
file(GENERATE OUTPUT vendors/strict.icd CONTENT "$<TARGET_FILE:strict_icd>\n")
add_dependencies(test_support strict_icd)
