cmake_minimum_required(VERSION 3.18)
project(clleak VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Tells OpenCL memory leaks from one-time allocations")

option(CLLEAK_WERROR "Treat compiler warnings as errors" OFF)
option(CLLEAK_SANITIZE "Build with UBSan, and what does not run beside jemalloc with ASan too" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wwrite-strings -Wvla "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  add_compile_options(-fdebug-default-version=4) # valgrind 3.19 cannot read clang's DWARF 5
endif()
if(CLLEAK_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(src include)

include(cmake/dependencies.cmake)
include(cmake/layout.cmake)

add_subdirectory(bench)
add_subdirectory(src)
add_subdirectory(packaging)

if(BUILD_TESTING)
  pkg_check_modules(CUNIT IMPORTED_TARGET cunit)
  if(CUNIT_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(STATUS "CUnit is not installed, so the tests are not built")
  endif()
endif()
