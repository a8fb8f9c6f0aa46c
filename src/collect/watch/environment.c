#include "collect/watch/parts.h"

#include "protocol/call_log.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static void set(Sandbox *sandbox, const char *variable, const char *value)
{
    sandbox->env = value ? g_environ_setenv(sandbox->env, variable, value, TRUE)
                         : g_environ_unsetenv(sandbox->env, variable);
}

/* The preloaded library adds what is kept to each environment that the command makes up. */
static void keep(Sandbox *sandbox, const char *variable, const char *value)
{
    g_autofree char *kept = g_strconcat(KEEP_PREFIX, variable, NULL);
    set(sandbox, kept, value);
}

static void append(Sandbox *sandbox, const char *variable, const char *item)
{
    const char *present = g_environ_getenv(sandbox->env, variable);
    g_autofree char *list = present && *present ? g_strjoin(":", present, item, NULL) : NULL;
    set(sandbox, variable, list ? list : item);
}

/* A library comes last, so that the user's preloads still come first, and the user's layers lie
 * beneath ours. */
static bool append_library(Sandbox *sandbox, const char *variable, const char *library,
                           GError **error)
{
    g_autofree char *path = installed_path(library);
    if (access(path, R_OK) != 0)
        return fail(error, STATUS_UNABLE, "cannot open %s: %s", path, g_strerror(errno));
    g_autofree char *item = sandbox_listable_path(sandbox, path);
    g_autofree char *kept = g_strconcat(KEEP_PREFIX, variable, NULL);
    append(sandbox, variable, item);
    append(sandbox, kept, item);
    return true;
}

/* An allocator that the user preloads has to lie beneath ours, or it would hide the heap. Its
 * operator new goes past malloc, so that of the C++ library has to come before it. */
static void put_allocator_last(Sandbox *sandbox)
{
    g_autoptr(GRegex) regex =
        g_regex_new("([^ :]*lib(?:je|tc|mi)malloc[^ :/]*)[ :](.*)", G_REGEX_RAW, 0, NULL);
    const char *list = g_environ_getenv(sandbox->env, "LD_PRELOAD");
    g_autofree char *sorted =
        g_regex_replace(regex, list, -1, 0, "\\2:libstdc++.so.6:\\1", 0, NULL);
    set(sandbox, "LD_PRELOAD", sorted);
}

/* `isolated` is the environment that a worker would get. The driver's programs come last on PATH,
 * since its prefix may hold a Python, say, of its own. */
static void choose_driver(Sandbox *sandbox, const FoundDriver *found, char **isolated)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                            "OCL_ICD_DEFAULT_PLATFORM"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        set(sandbox, variables[i], g_environ_getenv(isolated, variables[i]));
    keep(sandbox, variables[0], g_environ_getenv(sandbox->env, variables[0]));
    g_autofree char *bin = found->prefix ? g_build_filename(found->prefix, "bin", NULL) : NULL;
    if (bin)
        append(sandbox, "PATH", bin);
}

/* For a vendor's own libOpenCL.so. */
static bool replace_loader(Sandbox *sandbox, const FoundDriver *found, GError **error)
{
    static const char *const names[] = {"libOpenCL.so", "libOpenCL.so.1"};
    const char *dir = sandbox->dir;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *link = g_build_filename(dir, names[i], NULL);
        if (symlink(found->library, link) != 0)
            return fail(error, STATUS_UNABLE, "cannot write %s: %s", link, g_strerror(errno));
    }
    g_autofree char *path =
        g_strjoin(":", dir, g_environ_getenv(sandbox->env, "LD_LIBRARY_PATH"), NULL);
    set(sandbox, "LD_LIBRARY_PATH", path);
    keep(sandbox, "LD_LIBRARY_PATH", dir);
    return true;
}

/* Root's program may go on as another user. So anyone may write there who knows the name, which
 * only the program's environment holds. */
static bool make_records_dir(Sandbox *sandbox, GError **error)
{
    guint64 secret[2];
    if (getentropy(secret, sizeof secret) != 0)
        return fail(error, STATUS_UNABLE, "cannot get random bytes: %s", g_strerror(errno));
    const char *dir = sandbox->dir;
    g_autofree char *records =
        g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64, dir, secret[0], secret[1]);
    set(sandbox, WATCH_DIR_VARIABLE, records);
    g_autofree char *list = g_build_filename(records, UNRECORDED_FILE, NULL);
    static const char empty[sizeof(Unrecorded)];
    if (!write_file(list, empty, sizeof empty, error))
        return false;
    return geteuid() != 0 ||
           (chmod(list, 0666) == 0 && chmod(records, 0733) == 0 && chmod(dir, 0711) == 0) ||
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

Sandbox *environment_prepare(const WatchOrder *order, const FoundDriver *driver, GError **error)
{
    const Options *options = order->options;
    g_autoptr(Sandbox) sandbox = sandbox_new(driver, options->env, error);
    if (!sandbox)
        return NULL;
    g_auto(GStrv) isolated = sandbox->env;
    sandbox->env = environment_with(options->env);
    if (!append_library(sandbox, "LD_PRELOAD", PRELOAD_LIBRARY, error) ||
        !append_library(sandbox, "LD_PRELOAD", FRONT_LIBRARY, error) ||
        !append_library(sandbox, "OPENCL_LAYERS", LAYER_LIBRARY, error) ||
        !make_records_dir(sandbox, error) ||
        (driver && driver->direct && !replace_loader(sandbox, driver, error)))
        return NULL;
    put_allocator_last(sandbox);
    if (driver)
        choose_driver(sandbox, driver, isolated);
    g_autofree char *devices = driver && options->devices ? device_bits(driver->driver) : NULL;
    set(sandbox, DEVICES_VARIABLE, devices);
    set(sandbox, PER_VARIABLE, call_names[order->per]);
    set(sandbox, NO_STACKS_VARIABLE, options->no_stacks ? "1" : NULL);
    /* Python's own allocator would hide its objects from the heap. */
    sandbox->env = g_environ_setenv(sandbox->env, "PYTHONMALLOC", "malloc", FALSE);
    static const char *const passed_on[] = {WATCH_DIR_VARIABLE, DEVICES_VARIABLE,  PER_VARIABLE,
                                            NO_STACKS_VARIABLE, CALL_LOG_VARIABLE, "PYTHONMALLOC"};
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        keep(sandbox, passed_on[i], g_environ_getenv(sandbox->env, passed_on[i]));
    return g_steal_pointer(&sandbox);
}
