file(GLOB scenarios CONFIGURE_DEPENDS *.c)
file(GLOB kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl")

clleak_place_files(include/clleak "${PROJECT_SOURCE_DIR}/include/clleak/scenario.h"
                   "${PROJECT_SOURCE_DIR}/include/clleak/marks.h")
clleak_place_files(share/clleak/scenarios ${scenarios})
clleak_place_files(share/clleak/kernels ${kernels})

# kernels/NAME.cl becomes `const char NAME_cl[]`; a module links the ones it declares.
add_library(kernels STATIC)
foreach(kernel IN LISTS kernels)
  get_filename_component(name "${kernel}" NAME_WE)
  file(READ "${kernel}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  file(CONFIGURE OUTPUT "${name}_cl.c" CONTENT "const char @name@_cl[] = \"@text@\";\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${kernel}")
  target_sources(kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}_cl.c")
endforeach()

# A module leaves its cl* symbols to the loader that the worker has opened. They bind lazily, so a
# loader that lacks a newer call can still run the scenarios that do not make it.
foreach(scenario IN LISTS scenarios)
  get_filename_component(name "${scenario}" NAME_WE)
  add_library(scenario-${name} MODULE "${scenario}")
  set_target_properties(scenario-${name} PROPERTIES PREFIX "" OUTPUT_NAME "${name}")
  target_link_libraries(scenario-${name} PRIVATE kernels m Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(scenario-${name} PRIVATE -Wl,-z,lazy -Wl,--as-needed)
  clleak_place(scenario-${name} lib/clleak/scenarios)
endforeach()
