file(GLOB preload_sources CONFIGURE_DEPENDS *.c)
add_library(clleak-preload MODULE ${preload_sources})
set_target_properties(clleak-preload PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(clleak-preload PRIVATE clleak_recorder)
target_link_options(clleak-preload PRIVATE -Wl,-z,defs -Wl,-z,now
                    "-Wl,--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/replaceable.list")
clleak_place(clleak-preload lib/clleak)
