file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
                                               "BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
target_link_libraries(test_support PUBLIC clleak_core clleak_probe PkgConfig::CUNIT)

# Each DIR/test_NAME.c is one program, DIR-NAME. CTest asks it for its cases and runs each alone, as
# DIR-NAME.CASE, so each is passed, failed or skipped by itself. A program that lists none, as when
# it is not built, is run whole and fails.
set(discovery [[
function(add_cases name program)
  execute_process(COMMAND "${program}" --list OUTPUT_VARIABLE listed RESULT_VARIABLE status)
  string(REGEX MATCHALL "[^\n]+" cases "${listed}")
  if(NOT status EQUAL 0 OR NOT cases)
    add_test(${name} "${program}")
  endif()
  foreach(case IN LISTS cases)
    add_test(${name}.${case} "${program}" ${case})
    set_tests_properties(${name}.${case} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endfunction()
]])
file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(source IN LISTS tests)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1-\\2" name "${source}")
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  string(APPEND discovery "add_cases(${name} [[$<TARGET_FILE:${name}>]])\n")
endforeach()
file(GENERATE OUTPUT cases.cmake CONTENT "${discovery}")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/cases.cmake")

# A folder with targets of its own, such as the test driver, has its own list.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(dir "${list}" DIRECTORY)
  add_subdirectory("${dir}")
endforeach()
