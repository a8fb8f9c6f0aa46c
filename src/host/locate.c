#include "host/drivers.h"

#include "host/process.h"

#include <string.h>

static const char VENDORS[] = "/etc/OpenCL/vendors";
enum { LARGEST_ICD = 1 << 20 };

static void entry_point_free(EntryPoint *entry)
{
    g_free(entry->call);
    g_free(entry->module);
    g_free(entry);
}

/* Takes `given`. */
static FoundDriver *found_new(char *given)
{
    FoundDriver *found = g_new0(FoundDriver, 1);
    found->driver = driver_new();
    found->driver->given = given;
    found->entry_points = g_ptr_array_new_with_free_func((GDestroyNotify)entry_point_free);
    return found;
}

static void found_free(FoundDriver *found)
{
    g_free(found->name);
    g_free(found->library);
    g_free(found->prefix);
    driver_free(found->driver);
    g_ptr_array_unref(found->entry_points);
    g_free(found->jemalloc_version);
    g_free(found);
}

/* PREFIX for PREFIX/etc/OpenCL/vendors/NAME.icd, other than the root. */
static char *prefix_of_icd(const char *icd)
{
    g_autofree char *dir = g_path_get_dirname(icd);
    const bool prefixed = g_str_has_suffix(dir, VENDORS) && strcmp(dir, VENDORS) != 0;
    return prefixed ? g_strndup(dir, strlen(dir) - strlen(VENDORS)) : NULL;
}

/* The nearest directory above the library that has a vendors directory of its own. */
static char *prefix_of_library(const char *library)
{
    char *dir = g_strdup(library);
    for (char *slash; (slash = strrchr(dir, '/')) && slash != dir;) {
        *slash = '\0';
        g_autofree char *vendors = g_strconcat(dir, VENDORS, NULL);
        if (g_file_test(vendors, G_FILE_TEST_IS_DIR))
            return dir;
    }
    g_free(dir);
    return NULL;
}

/* Left to the dynamic linker, a bare name in a prefix would find the system's copy instead. */
static char *find_in_prefix(const char *prefix, const char *name)
{
    g_autofree char *lib = g_build_filename(prefix, "lib", NULL);
    g_autoptr(GPtrArray) folders = list_dir(lib);
    g_ptr_array_insert(folders, 0, g_strdup("../lib64"));
    g_ptr_array_insert(folders, 0, g_strdup("."));
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(lib, folders->pdata[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_canonicalize_filename(path, NULL);
    }
    return g_strdup(name);
}

/* An .icd file that cannot be read, or is empty, names no library. */
static FoundDriver *from_icd(const char *path)
{
    FoundDriver *found = found_new(g_canonicalize_filename(path, NULL));
    found->prefix = prefix_of_icd(found->driver->given);
    g_autofree char *text = read_file(path, LARGEST_ICD, NULL, NULL);
    if (text)
        text[strcspn(g_strchug(text), "\r\n")] = '\0';
    const char *named = text ? g_strchomp(text) : "";
    const bool bare = *named && !strchr(named, '/');
    found->library = bare && found->prefix ? find_in_prefix(found->prefix, named) : g_strdup(named);
    return found;
}

static FoundDriver *from_file(const char *path)
{
    if (g_str_has_suffix(path, ".icd"))
        return from_icd(path);
    const bool bare = !strchr(path, '/') && !g_file_test(path, G_FILE_TEST_EXISTS);
    FoundDriver *found = found_new(bare ? g_strdup(path) : g_canonicalize_filename(path, NULL));
    found->library = g_strdup(found->driver->given);
    found->prefix = prefix_of_library(found->library);
    return found;
}

static void add_vendors(const char *dir, GPtrArray *drivers)
{
    g_autoptr(GPtrArray) names = list_dir(dir);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        if (g_str_has_suffix(path, ".icd"))
            g_ptr_array_add(drivers, from_icd(path));
    }
}

static bool add_path(const char *path, GPtrArray *drivers, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        const bool library_name = !strchr(path, '/') && strstr(path, ".so");
        if (!library_name && !g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, STATUS_UNABLE,
                        "the driver %s does not exist; --driver takes an .icd file, a library, a "
                        "vendors directory or an install prefix",
                        path);
        g_ptr_array_add(drivers, from_file(path));
        return true;
    }
    const guint before = drivers->len;
    g_autofree char *vendors = g_build_filename(path, VENDORS, NULL);
    add_vendors(g_file_test(vendors, G_FILE_TEST_IS_DIR) ? vendors : path, drivers);
    return drivers->len > before ||
           fail(error, STATUS_UNABLE, "no driver: neither %s nor %s holds an .icd file", path,
                vendors);
}

/* Adds a FoundDriver for each driver that "[NAME=]PATH" stands for. */
static bool locate_given(const char *argument, GPtrArray *drivers, GError **error)
{
    const char *equals = g_file_test(argument, G_FILE_TEST_EXISTS) ? NULL : strchr(argument, '=');
    const char *path = equals ? equals + 1 : argument;
    if (equals == argument || !*path)
        return fail(error, STATUS_BAD_INPUT, "--driver takes PATH or NAME=PATH, not \"%s\"",
                    argument);
    const guint first = drivers->len;
    if (!add_path(path, drivers, error))
        return false;
    for (guint i = first; i < drivers->len; i++) {
        FoundDriver *found = drivers->pdata[i];
        found->name = equals ? g_strndup(argument, (gsize)(equals - argument)) : NULL;
        found->optional = drivers->len - first > 1;
    }
    return true;
}

GPtrArray *locate_installed(char **env)
{
    GPtrArray *drivers = g_ptr_array_new_with_free_func((GDestroyNotify)found_free);
    const char *vendors = g_environ_getenv(env, "OCL_ICD_VENDORS");
    if (!vendors || !*vendors)
        vendors = g_environ_getenv(env, "OPENCL_VENDOR_PATH");
    if (!vendors || !*vendors)
        vendors = VENDORS;
    if (g_file_test(vendors, G_FILE_TEST_IS_DIR)) {
        add_vendors(vendors, drivers);
    } else if (vendors != VENDORS) { /* ocl-icd also takes one .icd file or library */
        g_autofree char *installed = g_build_filename(VENDORS, vendors, NULL);
        const bool is_installed = g_file_test(installed, G_FILE_TEST_IS_REGULAR);
        g_ptr_array_add(drivers, from_file(is_installed ? installed : vendors));
    }

    const char *filenames = g_environ_getenv(env, "OCL_ICD_FILENAMES");
    g_auto(GStrv) libraries = g_strsplit(filenames ? filenames : "", ":", -1);
    for (char **library = libraries; *library; library++)
        if (**library)
            g_ptr_array_add(drivers, from_file(*library));
    for (guint i = 0; i < drivers->len; i++)
        ((FoundDriver *)drivers->pdata[i])->optional = true;
    return drivers;
}

GPtrArray *locate_drivers(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = g_ptr_array_new_with_free_func((GDestroyNotify)found_free);
    for (char **given = options->drivers; given && *given; given++)
        if (!locate_given(*given, drivers, error))
            return NULL;
    g_auto(GStrv) env = environment_with(options->env);
    return options->drivers ? g_steal_pointer(&drivers) : locate_installed(env);
}
