file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(clleak-worker ${sources})
target_link_libraries(clleak-worker PRIVATE clleak_probe static_jemalloc)
# Drivers must find jemalloc's malloc here. The worker has a free of its own, in guard.c, which
# takes the place of jemalloc's because it comes first.
target_link_options(clleak-worker PRIVATE -rdynamic -Wl,--allow-multiple-definition)
clleak_place(clleak-worker lib/clleak)
