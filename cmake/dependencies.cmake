find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
add_compile_definitions(GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
                        GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)
find_library(CSV_LIBRARY csv REQUIRED)
set(DEMANGLER_LIBRARY stdc++ CACHE STRING "The library that has __cxa_demangle")
find_path(OPENCL_INCLUDE_DIR CL/cl_layer.h REQUIRED)
include_directories(SYSTEM "${OPENCL_INCLUDE_DIR}")

# The shared jemalloc would pull in the system's libstdc++, which shadows the newer one that some
# drivers bundle. So would libgcc_s. Measured processes get both statically.
find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a)
find_path(JEMALLOC_INCLUDE_DIR jemalloc/jemalloc.h)
if(NOT JEMALLOC_ARCHIVE OR NOT JEMALLOC_INCLUDE_DIR)
  message(FATAL_ERROR [[
clleak needs a static jemalloc, libjemalloc_pic.a, with its header. On Debian and Ubuntu, install libjemalloc-dev. Fedora and its relatives ship none. There, unpack the source of jemalloc 5.3 and run this in it:
  ./configure --prefix="$HOME/.local" --disable-cxx
  make install_include install_lib_static
Then run cmake again with -DCMAKE_PREFIX_PATH="$HOME/.local". Or use the archive that scripts/package makes, which needs no build.]])
endif()
add_library(static_jemalloc INTERFACE)
target_include_directories(static_jemalloc SYSTEM INTERFACE "${JEMALLOC_INCLUDE_DIR}")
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
