# The worker as a library, which is preloaded into a program. The front library defines its cl* calls.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clleak-program MODULE ${sources} ../preload/devices.c)
set_target_properties(clleak-program PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(clleak-program PRIVATE worker_objects clleak_recorder)
target_link_options(clleak-program PRIVATE -Wl,-Bsymbolic-functions -Wl,-z,initfirst)
clleak_place(clleak-program lib/clleak)
