#include "host/drivers.h"

#include "host/process.h"

#include <string.h>

static const char VENDORS[] = "/etc/OpenCL/vendors";
enum { LARGEST_ICD = 1 << 20 };

void location_free(Location *location)
{
    if (!location)
        return;
    g_free(location->name);
    g_free(location->given);
    g_free(location->library);
    g_free(location->prefix);
    g_free(location);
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
static Location *from_icd(const char *path)
{
    Location *location = g_new0(Location, 1);
    location->given = g_canonicalize_filename(path, NULL);
    location->prefix = prefix_of_icd(location->given);
    g_autofree char *text = read_file(path, LARGEST_ICD, NULL, NULL);
    if (text)
        text[strcspn(g_strchug(text), "\r\n")] = '\0';
    const char *named = text ? g_strchomp(text) : "";
    const bool bare = *named && !strchr(named, '/');
    location->library =
        bare && location->prefix ? find_in_prefix(location->prefix, named) : g_strdup(named);
    return location;
}

static Location *from_file(const char *path)
{
    if (g_str_has_suffix(path, ".icd"))
        return from_icd(path);
    Location *location = g_new0(Location, 1);
    const bool bare = !strchr(path, '/') && !g_file_test(path, G_FILE_TEST_EXISTS);
    location->given = bare ? g_strdup(path) : g_canonicalize_filename(path, NULL);
    location->library = g_strdup(location->given);
    location->prefix = prefix_of_library(location->library);
    return location;
}

static void add_vendors(const char *dir, GPtrArray *locations)
{
    g_autoptr(GPtrArray) names = list_dir(dir);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        if (g_str_has_suffix(path, ".icd"))
            g_ptr_array_add(locations, from_icd(path));
    }
}

static bool add_path(const char *path, GPtrArray *locations, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        const bool library_name = !strchr(path, '/') && strstr(path, ".so");
        if (!library_name && !g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, STATUS_UNABLE,
                        "the driver %s does not exist; --driver takes an .icd file, a library, a "
                        "vendors directory or an install prefix",
                        path);
        g_ptr_array_add(locations, from_file(path));
        return true;
    }
    const guint before = locations->len;
    g_autofree char *vendors = g_build_filename(path, VENDORS, NULL);
    add_vendors(g_file_test(vendors, G_FILE_TEST_IS_DIR) ? vendors : path, locations);
    return locations->len > before ||
           fail(error, STATUS_UNABLE, "no driver: neither %s nor %s holds an .icd file", path,
                vendors);
}

/* Adds a Location for each driver that "[NAME=]PATH" stands for. */
static bool locate_given(const char *argument, GPtrArray *locations, GError **error)
{
    const char *equals = g_file_test(argument, G_FILE_TEST_EXISTS) ? NULL : strchr(argument, '=');
    const char *path = equals ? equals + 1 : argument;
    if (equals == argument || !*path)
        return fail(error, STATUS_BAD_INPUT, "--driver takes PATH or NAME=PATH, not \"%s\"",
                    argument);
    const guint first = locations->len;
    if (!add_path(path, locations, error))
        return false;
    for (guint i = first; i < locations->len; i++) {
        Location *location = locations->pdata[i];
        location->name = equals ? g_strndup(argument, (gsize)(equals - argument)) : NULL;
        location->optional = locations->len - first > 1;
    }
    return true;
}

void locate_installed(char **env, GPtrArray *locations)
{
    const guint first = locations->len;
    const char *vendors = g_environ_getenv(env, "OCL_ICD_VENDORS");
    if (!vendors || !*vendors)
        vendors = g_environ_getenv(env, "OPENCL_VENDOR_PATH");
    if (!vendors || !*vendors)
        vendors = VENDORS;
    if (g_file_test(vendors, G_FILE_TEST_IS_DIR)) {
        add_vendors(vendors, locations);
    } else if (vendors != VENDORS) { /* ocl-icd also takes one .icd file or library */
        g_autofree char *installed = g_build_filename(VENDORS, vendors, NULL);
        const bool is_installed = g_file_test(installed, G_FILE_TEST_IS_REGULAR);
        g_ptr_array_add(locations, from_file(is_installed ? installed : vendors));
    }

    const char *filenames = g_environ_getenv(env, "OCL_ICD_FILENAMES");
    g_auto(GStrv) libraries = g_strsplit(filenames ? filenames : "", ":", -1);
    for (char **library = libraries; *library; library++)
        if (**library)
            g_ptr_array_add(locations, from_file(*library));
    for (guint i = first; i < locations->len; i++)
        ((Location *)locations->pdata[i])->optional = true;
}

GPtrArray *locate_drivers(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) locations = g_ptr_array_new_with_free_func((GDestroyNotify)location_free);
    for (char **given = options->drivers; given && *given; given++)
        if (!locate_given(*given, locations, error))
            return NULL;
    if (!options->drivers) {
        g_auto(GStrv) env = environment_with(options->env);
        locate_installed(env, locations);
    }
    return g_steal_pointer(&locations);
}
