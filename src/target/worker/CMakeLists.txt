file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(clleak-worker ${sources})
target_link_libraries(clleak-worker PRIVATE clleak_recorder)
# Drivers must find malloc here, and the layer its observer.
target_link_options(clleak-worker PRIVATE -rdynamic)
clleak_place(clleak-worker lib/clleak)
