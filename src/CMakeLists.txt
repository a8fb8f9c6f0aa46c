# What runs inside a measured process: plain libc.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.c)
file(GLOB probe_sources CONFIGURE_DEPENDS target/probe/*.c)
add_library(clleak_common STATIC ${common_sources})
add_library(clleak_probe STATIC ${probe_sources})
target_link_libraries(clleak_probe PUBLIC clleak_common ${CMAKE_DL_LIBS} PRIVATE target_sanitizers)
set_target_properties(clleak_common clleak_probe PROPERTIES C_VISIBILITY_PRESET hidden)
add_subdirectory(target/recorder)
add_subdirectory(target/worker)
add_subdirectory(target/layer)
add_subdirectory(target/preload)

# clleak itself, which never loads a driver.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS base/*.c model/*.c analysis/*.c store/*.c host/*.c
     collect/*.c present/*.c)
list(FILTER core_sources EXCLUDE REGEX /templates/)
add_library(clleak_core STATIC ${core_sources})
target_compile_definitions(clleak_core PUBLIC "CLLEAK_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(clleak_core PUBLIC clleak_common sanitizers PkgConfig::GLIB
                      PkgConfig::JANSSON PkgConfig::LIBDW PkgConfig::LIBARCHIVE "${CSV_LIBRARY}" m
                      stdc++) # for its demangler

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(clleak ${cli_sources})
target_link_libraries(clleak PRIVATE clleak_core)
clleak_place(clleak bin)

# Text that clleak copies into its output: style sheets, the reproducer's main.
file(GLOB templates CONFIGURE_DEPENDS present/templates/* present/ticket/templates/*)
clleak_place_files(share/clleak/templates ${templates})

# Sources that a reproducer shares with the worker.
clleak_place_files(share/clleak/templates target/worker/quarantine.c
                   target/probe/device_sources.h
                   target/probe/device_nvml.c target/probe/device_drm.c target/probe/device.c)
