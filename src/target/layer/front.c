#include "target/layer/front.h"

#include "target/layer/layer.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

typedef void *SymbolLookup(void *library, const char *name);

static _Atomic(void *) opened;

/* The C library's own dlsym. */
static SymbolLookup *real_dlsym(void)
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

/* The look-ups come before the lock, since a library's constructor may call OpenCL. */
bool clleak_front_open(void *loader)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (opened)
        return opened == loader;
    Dispatch target = {0};
    for (CallId id = (CallId)FIRST_CALL; id < CALL_IDS; id++)
        if (call_dispatch_index(id) >= 0)
            target.entries[call_dispatch_index(id)] =
                (Function)real_dlsym()(loader, call_names[id]);
    dlerror(); /* an older loader lacks some */
    pthread_mutex_lock(&lock);
    if (!opened) {
        layer_start(&target);
        opened = loader;
    }
    pthread_mutex_unlock(&lock);
    return opened == loader;
}

/* A handle of the library that holds the address, which then stays loaded. NULL without one. */
static void *library_at(const void *address)
{
    Dl_info module;
    return address && dladdr(address, &module)
               ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
               : NULL;
}

static int find_loader(struct dl_phdr_info *module, __attribute__((unused)) size_t size, void *path)
{
    if (path_is_loader(module->dlpi_name))
        *(const char **)path = module->dlpi_name;
    return *(const char **)path != NULL;
}

/* The loader that the program links comes next among the global symbols. That of a plug-in, such as
 * a Python module, is among the plug-in's own libraries. */
static void open_for(const void *caller)
{
    const void *function = real_dlsym()(RTLD_NEXT, "clGetPlatformIDs");
    void *plug_in = function ? NULL : library_at(caller);
    function = plug_in ? real_dlsym()(plug_in, "clGetPlatformIDs") : function;
    const char *path = NULL;
    if (!function)
        dl_iterate_phdr(find_loader, &path);
    void *loader = function ? library_at(function)
                            : dlopen(path ? path : "libOpenCL.so.1", RTLD_LAZY | RTLD_NODELETE);
    if (loader)
        clleak_front_open(loader);
}

/* Gives the wrappers to a program that loads its loader with dlopen. A loader looks up its drivers'
 * functions by the same names. */
__attribute__((noinline)) static void *look_up_call(void *library, const char *name)
{
    void *function = real_dlsym()(library, name);
    const CallId id = call_by_name(name);
    Dl_info module;
    if (!function || call_dispatch_index(id) < 0 || id == CALL_clGetPlatformIDs ||
        !dladdr(function, &module) || !path_is_loader(module.dli_fname))
        return function;
    if (clleak_front_open(library_at(function)))
        return (void *)layer_wrapper(id);
    layer_gap(GAP_LOADER, NULL);
    return function;
}

/* What RTLD_NEXT and RTLD_DEFAULT mean depends on the return address, so the real one has to be
 * reached by a tail call. CMakeLists.txt sees to that. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *dlsym(void *library, const char *name)
{
    if (library != RTLD_NEXT && library != RTLD_DEFAULT && strncmp(name, "cl", 2) == 0)
        return look_up_call(library, name);
    return real_dlsym()(library, name);
}

/* It counts nothing, and is the symbol by which the real loader is found. */
__attribute__((visibility("hidden"))) __typeof__(clGetPlatformIDs) clGetPlatformIDs;

/* The headers declare most of these, so the compiler checks the table's types against theirs. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CALL(name, Type, report, row, parameters, arguments)                                       \
    Type CL_API_CALL name parameters;                                                              \
    Type CL_API_CALL name parameters                                                               \
    {                                                                                              \
        if (!opened)                                                                               \
            open_for(__builtin_return_address(0));                                                 \
        return ((Type(*) parameters)layer_wrapper(CALL_##name))arguments;                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define LOADER_CALLS
#include "protocol/calls.def"
