/* Gives the wrappers to a program that loads its loader with dlopen. */
#include "target/layer/front.h"
#include "target/layer/tally.h"
#include "target/layer/wrappers.h"

#include <dlfcn.h>
#include <string.h>

SymbolLookup *front_real_dlsym(void)
{
    /* It has had the first since it moved into libc. The others are those of libdl. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27",
                                           "GLIBC_2.2",  "GLIBC_2.4",   "GLIBC_2.0"};
    static _Atomic(SymbolLookup *) real;
    enum { VERSIONS = sizeof versions / sizeof *versions };
    /* It comes next, unless the C library itself was preloaded. */
    for (size_t i = 0; !real && i < 2 * (size_t)VERSIONS; i++)
        real = (SymbolLookup *)dlvsym(i < VERSIONS ? RTLD_NEXT : RTLD_DEFAULT, "dlsym",
                                      versions[i % VERSIONS]);
    return real;
}

/* A loader looks up its drivers' functions by the same names. */
__attribute__((noinline)) static void *look_up_call(void *library, const char *name)
{
    void *function = front_real_dlsym()(library, name);
    const CallId id = call_by_name(name);
    Dl_info module;
    if (!function || !wrapper_of(id) || id == CALL_clGetPlatformIDs || !dladdr(function, &module) ||
        !path_is_loader(module.dli_fname))
        return function;
    if (clleak_front_open(front_library_at(function)))
        return (void *)wrapper_of(id);
    tally_gap(GAP_LOADER, NULL);
    return function;
}

/* What RTLD_NEXT and RTLD_DEFAULT mean depends on the return address, so the real one has to be
 * reached by a tail call. CMakeLists.txt sees to that. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *dlsym(void *library, const char *name)
{
    if (library != RTLD_NEXT && library != RTLD_DEFAULT && strncmp(name, "cl", 2) == 0)
        return look_up_call(library, name);
    return front_real_dlsym()(library, name);
}
