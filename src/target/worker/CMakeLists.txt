file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(worker_objects OBJECT ${sources})
set_target_properties(worker_objects PROPERTIES C_VISIBILITY_PRESET hidden)
clleak_add_recorder(worker_objects)
target_link_libraries(worker_objects PUBLIC static_jemalloc)
# The recorder's malloc comes before jemalloc's, and so replaces it.
target_link_options(worker_objects INTERFACE -Wl,--allow-multiple-definition)
# For own_mappings.c.
target_link_options(worker_objects INTERFACE -Wl,--wrap=mmap,--wrap=mmap64,--wrap=munmap)

add_executable(clleak-worker)
target_link_libraries(clleak-worker PRIVATE worker_objects clleak_recorder)
# Drivers must find malloc here, and the layer its observer.
target_link_options(clleak-worker PRIVATE -rdynamic)
clleak_place(clleak-worker lib/clleak)
