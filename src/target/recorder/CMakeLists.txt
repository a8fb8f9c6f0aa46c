file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clleak_recorder OBJECT ${sources})
set_target_properties(clleak_recorder PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_options(clleak_recorder PRIVATE -fno-builtin-malloc -fno-builtin-calloc)
target_link_libraries(clleak_recorder PUBLIC clleak_probe static_jemalloc target_sanitizers)
# heap.c's malloc comes before jemalloc's, and so replaces it.
target_link_options(clleak_recorder INTERFACE -Wl,--allow-multiple-definition)
