#include "analysis/explain/frames.h"

#include <fnmatch.h>

static const char *const runtime_modules[] = {
    "vgpreload_*", "libc.so*",  "libc-2*", "libpthread*", "libdl.so*", "libdl-2*", "libstdc++*",
    "libc++*",     "libgcc_s*", "ld-2*",   "ld-linux*",   "ld-musl*",  "ld64.so*", NULL};

/* With debug information valgrind gives the source file in place of the module. */
static const char *const runtime_sources[] = {"vg_replace_*",
                                              "strdup.c:*",
                                              "strndup.c:*",
                                              "allocatestack.c:*",
                                              "pthread_create.c:*",
                                              "pthread_once.*",
                                              "clone.S:*",
                                              "clone3.S:*",
                                              "dlopen.c:*",
                                              "dlerror.c:*",
                                              "new_allocator.h:*",
                                              "alloc_traits.h:*",
                                              "stl_*",
                                              "basic_string.*",
                                              "vector.tcc:*",
                                              "new_op*",
                                              "tls_get_addr.S:*",
                                              "dl-*",
                                              "do-rel.h:*",
                                              "rtld*",
                                              NULL};

static const char *const linker_names[] = {"ld-2*", "ld-linux*",  "ld-musl*", "ld64.so*",
                                           "dl-*",  "do-rel.h:*", "rtld*",    NULL};

static const char *const initialisers[] = {
    "pthread_once*",
    "__pthread_once*",
    "call_once",
    "g_once_impl",
    "std::sync::once::Once::call*",
    "std::sys*::once::*::Once::call*",
    "llvm::ManagedStaticBase::RegisterManagedStatic*",
    "call_init*",
    "_dl_init*",
    "__libc_csu_init",
    "_GLOBAL__sub_I_*",
    "__static_initialization_and_destruction_*",
    NULL,
};

static const char *const bottoms[] = {"main",   "(below main)", "_start",   "start_thread", "clone",
                                      "clone3", "__clone",      "__clone3", "thread_start", NULL};

const KnownDriver known_drivers[] = {
    {"libpocl*", "PoCL"},
    {"libRusticlOpenCL*", "Mesa rusticl"},
    {"libMesaOpenCL*", "Mesa Clover"},
    {"libnvidia-opencl*", "NVIDIA"},
    {"libamdocl*", "AMD"},
    {"libigdrcl*", "Intel GPU"},
    {"libintelocl*", "Intel CPU"},
    {"libcl.so*", "Beignet"},
    {"lib*[mM]ali[.-]*", "Arm Mali"},
    {"libPVROCL*", "PowerVR"},
    {"liboclgrind*", "Oclgrind"},
    {NULL, NULL},
};

/* A log has a million frames, and nearly all differ from a pattern in the first letter. */
static bool matches(const char *text, const char *pattern)
{
    return text && *pattern == *text && fnmatch(pattern, text, 0) == 0;
}

static bool listed(const char *text, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (matches(text, *patterns))
            return true;
    return false;
}

bool module_is_runtime(const char *module)
{
    return listed(module, runtime_modules);
}

bool frame_is_runtime(const LogFrame *frame)
{
    return module_is_runtime(frame->module) || listed(frame->source, runtime_sources);
}

guint frames_skip_runtime(const GArray *frames, guint index)
{
    while (index < frames->len && frame_is_runtime(frame_at(frames, index)))
        index++;
    return index;
}

bool frame_is_dynamic_linker(const LogFrame *frame)
{
    return listed(frame->module, linker_names) || listed(frame->source, linker_names);
}

bool frame_is_allocator(const LogFrame *frame)
{
    static const char *const names[] = {"*alloc*", "*memalign*", "*str*dup*", "operator new*"};
    for (size_t i = 0; frame->function && i < G_N_ELEMENTS(names); i++)
        if (fnmatch(names[i], frame->function, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool frame_is_loader(const LogFrame *frame)
{
    return matches(frame->module, "libOpenCL.so*") || matches(frame->source, "ocl_icd_loader*");
}

bool frame_is_initialiser(const LogFrame *frame)
{
    return listed(frame->function, initialisers);
}

bool frame_is_bottom(const LogFrame *frame)
{
    return listed(frame->function, bottoms);
}

const char *module_driver(const char *module)
{
    for (const KnownDriver *known = known_drivers; known->name; known++)
        if (matches(module, known->module))
            return known->name;
    return NULL;
}

char *frame_words(const LogFrame *frame)
{
    if (frame->source)
        return g_strdup(frame->source);
    if (frame->function && frame->module)
        return g_strdup_printf("%s in %s", frame->function, frame->module);
    return g_strdup(frame->module ? frame->module : frame->function ? frame->function : "???");
}
