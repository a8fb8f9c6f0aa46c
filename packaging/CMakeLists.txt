# Debian's static libraries call functions that glibc 2.28 lacks. libarchive refers to all its formats
# and their libraries, and the linker has to drop those.
add_library(newer_glibc STATIC EXCLUDE_FROM_ALL newer_glibc.c)
if(CLLEAK_PORTABLE)
  target_link_libraries(clleak_util INTERFACE newer_glibc -Wl,--gc-sections,-u,close_range)
endif()

# The manual page takes its commands and options from --help, so the two cannot disagree.
set(manual "${PROJECT_BINARY_DIR}/share/man/man1/clleak.1")
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT "${manual}" VERBATIM DEPENDS clleak make-manual clleak.1.in
                     COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make-manual" $<TARGET_FILE:clleak>
                             "${manual}")
  add_custom_target(manual ALL DEPENDS "${manual}")
  install(FILES "${manual}" DESTINATION share/man/man1)
endif()

install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME clleak)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/clleak RENAME copyright)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/CHANGELOG.md"
        DESTINATION share/doc/clleak)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/scripts/examples"
        DESTINATION share/doc/clleak)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clleak authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader is opened at run time. Users' scenarios and tickets' reproducers are compiled.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1, \
ocl-icd-opencl-dev | opencl-dev, gcc | c-compiler, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, fonts-dejavu-core, \
pocl-opencl-icd | opencl-icd, g++")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It repeats OpenCL call patterns, samples memory after every iteration and
fits the curve. It compares driver versions, watches applications, explains
leak reports and writes tickets for vendors.")
include(CPack)
