find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl_layer.h REQUIRED)
include_directories(SYSTEM "${OPENCL_INCLUDE_DIR}")

# The shared jemalloc would pull in the system's libstdc++, which shadows the newer one that some
# drivers bundle. So would libgcc_s. Measured processes get both statically.
find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a REQUIRED)
add_library(static_jemalloc INTERFACE)
target_link_libraries(static_jemalloc INTERFACE "${JEMALLOC_ARCHIVE}" Threads::Threads m
                                                ${CMAKE_DL_LIBS})
target_link_options(static_jemalloc INTERFACE -static-libgcc -Wl,-u,mallctl)

# A sanitizer's runtime replaces the allocator, so code that runs beside jemalloc gets only UBSan's
# traps, which need none.
add_library(sanitizers INTERFACE)
add_library(target_sanitizers INTERFACE)
if(CLLEAK_SANITIZE)
  target_compile_options(target_sanitizers INTERFACE -fsanitize=undefined
                                                     -fsanitize-undefined-trap-on-error)
  target_compile_options(sanitizers INTERFACE -fsanitize=address,undefined
                                              -fno-sanitize-recover=all)
  target_link_options(sanitizers INTERFACE -fsanitize=address,undefined)
endif()
