# What a worker and a watched program share, and the worker's ledger.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
set(ledger_sources heap.c ledger.c)
list(REMOVE_ITEM sources ${ledger_sources})
add_library(clleak_recorder OBJECT ${sources})
add_library(clleak_ledger OBJECT ${ledger_sources})
set_target_properties(clleak_recorder clleak_ledger PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_options(clleak_recorder PRIVATE -fno-builtin-malloc -fno-builtin-calloc)
target_link_libraries(clleak_recorder PUBLIC clleak_probe static_jemalloc target_sanitizers)
target_link_libraries(clleak_ledger PRIVATE target_sanitizers)
# malloc.c's malloc comes before jemalloc's, and so replaces it.
target_link_options(clleak_recorder INTERFACE -Wl,--allow-multiple-definition)
