# What runs inside a measured process: plain libc.
file(GLOB protocol_sources CONFIGURE_DEPENDS protocol/*.c)
file(GLOB probe_sources CONFIGURE_DEPENDS target/probe/*.c)
add_library(clleak_protocol STATIC ${protocol_sources})
add_library(clleak_probe STATIC ${probe_sources})
target_link_libraries(clleak_probe PUBLIC clleak_protocol ${CMAKE_DL_LIBS} PRIVATE target_sanitizers)
set_target_properties(clleak_protocol clleak_probe PROPERTIES C_VISIBILITY_PRESET hidden)
add_subdirectory(target/recorder)
add_subdirectory(target/worker)
add_subdirectory(target/program)
add_subdirectory(target/layer)
add_subdirectory(target/preload)

# Of target, the other layers take only the readers of device memory.
add_library(clleak_target INTERFACE)
target_link_libraries(clleak_target INTERFACE clleak_probe)

# clleak itself, which never loads a driver: a library clleak_LAYER for each of the other layers.
include("${PROJECT_SOURCE_DIR}/cmake/layers.cmake")
list(REMOVE_ITEM layers protocol target)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${layer}/*.c)
  list(FILTER sources EXCLUDE REGEX "${not_compiled}")
  list(TRANSFORM ${layer}_USES PREPEND clleak_ OUTPUT_VARIABLE used)
  if(layer STREQUAL "cli")
    set(name clleak)
    add_executable(${name} ${sources})
  else()
    set(name clleak_${layer})
    add_library(${name} STATIC ${sources})
  endif()
  target_link_libraries(${name} PUBLIC ${used} ${${layer}_LINKS} sanitizers)
endforeach()
target_compile_definitions(clleak_util PUBLIC "CLLEAK_VERSION=\"${PROJECT_VERSION}\"")
clleak_place(clleak bin)

# Every library, for tests.
add_library(clleak_core INTERFACE)
target_link_libraries(clleak_core INTERFACE clleak_collect clleak_present)

# Text that clleak copies into its output: style sheets, the reproducer's main.
file(GLOB templates CONFIGURE_DEPENDS present/templates/* present/ticket/templates/*)
clleak_place_files(share/clleak/templates ${templates})

# Sources that a reproducer shares with the worker.
clleak_place_files(share/clleak/templates target/worker/quarantine.c
                   target/probe/device_sources.h
                   target/probe/device_nvml.c target/probe/device_drm.c target/probe/device.c)
