#include "target/layer/front.h"

#include "target/layer/tally.h"
#include "target/layer/wrappers.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

static _Atomic(void *) opened;

/* The look-ups come before the lock, since a library's constructor may call OpenCL. */
bool clleak_front_open(void *loader)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (opened)
        return opened == loader;
    cl_icd_dispatch target = {0};
#define CALL(name, ...) target.name = (__typeof__(target.name))front_real_dlsym()(loader, #name);
#include "common/calls.def"
#undef CALL
    dlerror(); /* an older loader lacks some */
    pthread_mutex_lock(&lock);
    if (!opened) {
        beneath = target;
        tally_start(&beneath);
        opened = loader;
    }
    pthread_mutex_unlock(&lock);
    return opened == loader;
}

void *front_library_at(const void *address)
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
    const void *function = front_real_dlsym()(RTLD_NEXT, "clGetPlatformIDs");
    void *plug_in = function ? NULL : front_library_at(caller);
    function = plug_in ? front_real_dlsym()(plug_in, "clGetPlatformIDs") : function;
    const char *path = NULL;
    if (!function)
        dl_iterate_phdr(find_loader, &path);
    void *loader = function ? front_library_at(function)
                            : dlopen(path ? path : "libOpenCL.so.1", RTLD_LAZY | RTLD_NODELETE);
    if (loader)
        clleak_front_open(loader);
}

/* It counts nothing, and is the symbol by which the real loader is found. */
__attribute__((visibility("hidden"))) __typeof__(clGetPlatformIDs) clGetPlatformIDs;

#define CALL(name, Type, report, effect, parameters, arguments)                                    \
    Type CL_API_CALL name parameters;                                                              \
    Type CL_API_CALL name parameters                                                               \
    {                                                                                              \
        if (!opened)                                                                               \
            open_for(__builtin_return_address(0));                                                 \
        return wrappers.name arguments;                                                            \
    }
#include "common/calls.def"
