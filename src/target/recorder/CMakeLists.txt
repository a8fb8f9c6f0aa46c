# What a worker and a watched program share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(malloc|blocks|heap_sites|last_work)\\.c$")
add_library(clleak_recorder OBJECT ${sources})
set_target_properties(clleak_recorder PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(clleak_recorder PUBLIC clleak_probe Threads::Threads target_sanitizers)
# The shared libgcc_s could shadow a newer one that a driver bundles.
target_link_options(clleak_recorder INTERFACE -static-libgcc)

# The path of malloc is compiled as one unit with the target's allocator.c, so that it is inlined.
function(clleak_add_recorder target)
  set(path malloc.c blocks.c heap_sites.c last_work.c)
  list(TRANSFORM path PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  target_sources(${target} PRIVATE ${path})
  set_source_files_properties(allocator.c ${path} PROPERTIES UNITY_GROUP malloc)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE -fno-builtin-malloc -fno-builtin-calloc)
  target_link_libraries(${target} PRIVATE clleak_recorder)
endfunction()
