file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(clleak-worker ${sources})
clleak_add_recorder(clleak-worker)
target_link_libraries(clleak-worker PRIVATE static_jemalloc)
# The recorder's malloc comes before jemalloc's, and so replaces it.
target_link_options(clleak-worker PRIVATE -Wl,--allow-multiple-definition)
# Drivers must find malloc here, and the layer its observer.
target_link_options(clleak-worker PRIVATE -rdynamic)
# For own_mappings.c.
target_link_options(clleak-worker PRIVATE -Wl,--wrap=mmap,--wrap=mmap64,--wrap=munmap)
clleak_place(clleak-worker lib/clleak)
