#include "collect/watch/child_env.h"

#include "base/files.h"
#include "common/record.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_LOADER = 64 << 20 };

static void set(ChildEnv *child_env, const char *variable, const char *value)
{
    child_env->env = value ? g_environ_setenv(child_env->env, variable, value, TRUE)
                           : g_environ_unsetenv(child_env->env, variable);
}

static void append(ChildEnv *child_env, const char *variable, const char *item)
{
    const char *present = g_environ_getenv(child_env->env, variable);
    g_autofree char *list = present && *present ? g_strjoin(":", present, item, NULL) : NULL;
    set(child_env, variable, list ? list : item);
}

/* Last, so that the user's preloads still come first, and the user's layers lie beneath ours. The
 * lists have no way to quote a space or a colon, so such a path goes by a descriptor of ours. */
static bool append_library(ChildEnv *child_env, const char *variable, const char *library,
                           GError **error)
{
    g_autofree char *path = installed_path(library);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, STATUS_UNABLE, "cannot open %s: %s", path, g_strerror(errno));
    g_array_append_val(child_env->descriptors, fd);
    g_autofree char *alias = g_strdup_printf("/proc/%d/fd/%d", (int)getpid(), fd);
    append(child_env, variable, strpbrk(path, " :") ? alias : path);
    return true;
}

/* The driver's programs come last on PATH, since its prefix may hold a Python, say, of its own. */
static void choose_driver(ChildEnv *child_env, const Location *location)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                            "OCL_ICD_DEFAULT_PLATFORM"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        set(child_env, variables[i], g_environ_getenv(child_env->sandbox->env, variables[i]));
    g_autofree char *bin =
        location->prefix ? g_build_filename(location->prefix, "bin", NULL) : NULL;
    if (bin)
        append(child_env, "PATH", bin);
}

static char *device_bits(const Driver *driver)
{
    guint64 bits = 0;
    for (guint i = 0; i < driver->devices->len; i++) {
        const Device *device = driver->devices->pdata[i];
        bits |= device->index < MOST_DEVICES ? (guint64)1 << device->index : 0;
    }
    return g_strdup_printf("%" G_GINT64_MODIFIER "x", bits);
}

ChildEnv *child_env_new(const FoundDriver *driver, const Options *options, CallId per,
                        GError **error)
{
    if (driver && driver->location->direct) {
        fail(error, STATUS_UNABLE, "%s is used without a loader, and watch needs a loader's layers",
             driver->location->given);
        return NULL;
    }
    g_autoptr(ChildEnv) child_env = g_new0(ChildEnv, 1);
    child_env->descriptors = g_array_new(FALSE, FALSE, sizeof(int));
    child_env->env = environment_with(options->env);
    child_env->sandbox = sandbox_new(driver ? driver->location : NULL, options->env, error);
    if (!child_env->sandbox || !append_library(child_env, "LD_PRELOAD", PRELOAD_LIBRARY, error) ||
        !append_library(child_env, "OPENCL_LAYERS", LAYER_LIBRARY, error))
        return NULL;
    if (driver)
        choose_driver(child_env, driver->location);
    set(child_env, WATCH_DIR_VARIABLE, child_env->sandbox->dir);
    g_autofree char *devices = driver && options->devices ? device_bits(driver->driver) : NULL;
    set(child_env, DEVICES_VARIABLE, devices);
    set(child_env, PER_VARIABLE, call_names[per]);
    set(child_env, NO_STACKS_VARIABLE, options->no_stacks ? "1" : NULL);
    /* Python's own allocator would hide its objects from the heap. */
    child_env->env = g_environ_setenv(child_env->env, "PYTHONMALLOC", "malloc", FALSE);
    return g_steal_pointer(&child_env);
}

void child_env_free(ChildEnv *child_env)
{
    if (!child_env)
        return;
    for (guint i = 0; i < child_env->descriptors->len; i++)
        close(g_array_index(child_env->descriptors, int, i));
    g_array_unref(child_env->descriptors);
    g_strfreev(child_env->env);
    sandbox_free(child_env->sandbox);
    g_free(child_env);
}

bool child_env_lost_preload(const ChildEnv *child_env)
{
    g_autofree char *path = g_build_filename(child_env->sandbox->dir, UNOBSERVED_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool lacks_layers(const char *loader)
{
    size_t size;
    g_autofree char *bytes = read_file(loader, LARGEST_LOADER, &size, NULL);
    return bytes && !memmem(bytes, size, "OPENCL_LAYERS", strlen("OPENCL_LAYERS"));
}

char *child_env_explain_silence(const ChildEnv *child_env)
{
    if (child_env_lost_preload(child_env))
        return g_strdup(
            "the program calls OpenCL, but clleak's preload did not reach it: a wrapper "
            "must add to LD_PRELOAD, not replace it");
    g_autofree char *link = g_build_filename(child_env->sandbox->dir, IDLE_LOADER_FILE, NULL);
    g_autofree char *loader = g_file_read_link(link, NULL);
    if (loader && lacks_layers(loader))
        return g_strdup_printf(
            "the program's OpenCL loader, %s, has no layers, so its calls cannot "
            "be counted; put ocl-icd 2.3 or later, or the Khronos loader, first "
            "in LD_LIBRARY_PATH",
            loader);
    if (loader)
        return g_strdup("the program loaded an OpenCL loader but made no OpenCL call, or found no "
                        "driver, or had OPENCL_LAYERS replaced by a wrapper");
    return g_strdup("the program never called OpenCL through a loader with layers");
}
