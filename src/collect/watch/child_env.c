#include "collect/watch/parts.h"

#include "protocol/call_log.h"
#include "protocol/record.h"
#include "util/util.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static void set(ChildEnv *child_env, const char *variable, const char *value)
{
    child_env->env = value ? g_environ_setenv(child_env->env, variable, value, TRUE)
                           : g_environ_unsetenv(child_env->env, variable);
}

/* The preload adds a setting with this prefix to each environment that the command makes up. */
#define KEEP_PREFIX "CLLEAK_KEEP_"

static void keep(ChildEnv *child_env, const char *variable, const char *value)
{
    g_autofree char *kept = g_strconcat(KEEP_PREFIX, variable, NULL);
    set(child_env, kept, value);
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
    g_autofree char *kept = g_strconcat(KEEP_PREFIX, variable, NULL);
    append(child_env, variable, strpbrk(path, " :") ? alias : path);
    append(child_env, kept, strpbrk(path, " :") ? alias : path);
    return true;
}

/* An allocator that the user preloads has to lie beneath ours, or it would hide the heap. */
static void put_allocator_last(ChildEnv *child_env)
{
    g_autoptr(GRegex) regex =
        g_regex_new("([^ :]*lib(?:je|tc|mi)malloc[^ :/]*)[ :](.*)", G_REGEX_RAW, 0, NULL);
    const char *list = g_environ_getenv(child_env->env, "LD_PRELOAD");
    g_autofree char *sorted = g_regex_replace(regex, list, -1, 0, "\\2:\\1", 0, NULL);
    set(child_env, "LD_PRELOAD", sorted);
}

/* The driver's programs come last on PATH, since its prefix may hold a Python, say, of its own. */
static void choose_driver(ChildEnv *child_env, const Location *location)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                            "OCL_ICD_DEFAULT_PLATFORM"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        set(child_env, variables[i], g_environ_getenv(child_env->sandbox->env, variables[i]));
    keep(child_env, variables[0], g_environ_getenv(child_env->env, variables[0]));
    g_autofree char *bin =
        location->prefix ? g_build_filename(location->prefix, "bin", NULL) : NULL;
    if (bin)
        append(child_env, "PATH", bin);
}

/* For a vendor's own libOpenCL.so. */
static bool replace_loader(ChildEnv *child_env, const Location *location, GError **error)
{
    static const char *const names[] = {"libOpenCL.so", "libOpenCL.so.1"};
    const char *dir = child_env->sandbox->dir;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *link = g_build_filename(dir, names[i], NULL);
        if (symlink(location->library, link) != 0)
            return fail(error, STATUS_UNABLE, "cannot write %s: %s", link, g_strerror(errno));
    }
    g_autofree char *path =
        g_strjoin(":", dir, g_environ_getenv(child_env->env, "LD_LIBRARY_PATH"), NULL);
    set(child_env, "LD_LIBRARY_PATH", path);
    keep(child_env, "LD_LIBRARY_PATH", dir);
    return true;
}

/* Root's program may go on as another user. So anyone may write there who knows the name, which
 * only the program's environment holds. */
static bool make_records_dir(ChildEnv *child_env, GError **error)
{
    guint64 secret[2];
    if (getentropy(secret, sizeof secret) != 0)
        return fail(error, STATUS_UNABLE, "cannot get random bytes: %s", g_strerror(errno));
    const char *dir = child_env->sandbox->dir;
    child_env->records = g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64, dir, secret[0], secret[1]);
    g_autofree char *list = g_build_filename(child_env->records, UNRECORDED_FILE, NULL);
    static const char empty[sizeof(Unrecorded)];
    if (!write_file(list, empty, sizeof empty, error))
        return false;
    return geteuid() != 0 ||
           (chmod(list, 0666) == 0 && chmod(child_env->records, 0733) == 0 &&
            chmod(dir, 0711) == 0) ||
           fail(error, STATUS_UNABLE, "cannot prepare %s: %s", dir, g_strerror(errno));
}

static char *device_bits(const Driver *driver)
{
    guint64 bits = 0;
    for (guint i = 0; i < driver->devices->len; i++) {
        const Device *device = driver->devices->pdata[i];
        bits |= device->index < MOST_WATCHED_DEVICES ? (guint64)1 << device->index : 0;
    }
    return g_strdup_printf("%" G_GINT64_MODIFIER "x", bits);
}

ChildEnv *child_env_new(const FoundDriver *driver, const Options *options, CallId per,
                        GError **error)
{
    g_autoptr(ChildEnv) child_env = g_new0(ChildEnv, 1);
    child_env->descriptors = g_array_new(FALSE, FALSE, sizeof(int));
    child_env->env = environment_with(options->env);
    child_env->sandbox = sandbox_new(driver ? driver->location : NULL, options->env, error);
    if (!child_env->sandbox || !append_library(child_env, "LD_PRELOAD", PRELOAD_LIBRARY, error) ||
        !append_library(child_env, "LD_PRELOAD", FRONT_LIBRARY, error) ||
        !append_library(child_env, "OPENCL_LAYERS", LAYER_LIBRARY, error) ||
        !make_records_dir(child_env, error) ||
        (driver && driver->location->direct && !replace_loader(child_env, driver->location, error)))
        return NULL;
    put_allocator_last(child_env);
    if (driver)
        choose_driver(child_env, driver->location);
    set(child_env, WATCH_DIR_VARIABLE, child_env->records);
    g_autofree char *devices = driver && options->devices ? device_bits(driver->driver) : NULL;
    set(child_env, DEVICES_VARIABLE, devices);
    set(child_env, PER_VARIABLE, call_names[per]);
    set(child_env, NO_STACKS_VARIABLE, options->no_stacks ? "1" : NULL);
    /* Python's own allocator would hide its objects from the heap. */
    child_env->env = g_environ_setenv(child_env->env, "PYTHONMALLOC", "malloc", FALSE);
    static const char *const passed_on[] = {WATCH_DIR_VARIABLE, DEVICES_VARIABLE,  PER_VARIABLE,
                                            NO_STACKS_VARIABLE, CALL_LOG_VARIABLE, "PYTHONMALLOC"};
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        keep(child_env, passed_on[i], g_environ_getenv(child_env->env, passed_on[i]));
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
    g_free(child_env->records);
    sandbox_free(child_env->sandbox);
    g_free(child_env);
}

const char *child_env_explain_silence(const ChildEnv *child_env)
{
    g_autofree char *path = g_build_filename(child_env->records, IDLE_LOADER_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS)
               ? "the program loaded an OpenCL loader but made no OpenCL call, or found no driver, "
                 "so no kernel ran"
               : "the program never called OpenCL, so no kernel ran";
}
