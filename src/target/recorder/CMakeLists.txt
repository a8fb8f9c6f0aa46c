# What a worker and a watched program share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clleak_recorder OBJECT ${sources})
set_target_properties(clleak_recorder PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_options(clleak_recorder PRIVATE -fno-builtin-malloc -fno-builtin-calloc)
target_link_libraries(clleak_recorder PUBLIC clleak_probe Threads::Threads target_sanitizers)
# The shared libgcc_s could shadow a newer one that a driver bundles.
target_link_options(clleak_recorder INTERFACE -static-libgcc)
