#include "host/process.h"

#include "model/vendors.h"

#include <fcntl.h>
#include <unistd.h>

/* These variables are dropped, or what they load would be measured as part of the driver. */
static const char *const not_inherited[] = {"MALLOC_CONF", "OPENCL_LAYERS", "OPENCL_LAYER_PATH"};

static char **apply(char **env, char *const *settings)
{
    for (; settings && *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);
        if (parts[0] && parts[1])
            env = g_environ_setenv(env, parts[0], parts[1], TRUE);
    }
    return env;
}

char **environment_with(char *const *settings)
{
    return apply(g_get_environ(), settings);
}

/* Points the variable to a new folder in the sandbox's disk_dir. */
static bool redirect(Sandbox *sandbox, const char *variable, GError **error)
{
    g_autofree char *folder = g_ascii_strdown(variable, -1);
    g_autofree char *dir = g_build_filename(sandbox->disk_dir, folder, NULL);
    sandbox->env = g_environ_setenv(sandbox->env, variable, dir, TRUE);
    return make_new_dir(dir, error);
}

static bool redirect_files(Sandbox *sandbox, GError **error)
{
    for (const Vendor *vendor = vendors; vendor->name; vendor++)
        if (vendor->cache_variable && !redirect(sandbox, vendor->cache_variable, error))
            return false;
    return redirect(sandbox, "TMPDIR", error) && redirect(sandbox, "XDG_CACHE_HOME", error);
}

/* A directory with one .icd file, named with a final slash, is the one form that both ocl-icd and
 * the Khronos loader honour. The latter also loads all of OCL_ICD_FILENAMES. */
static bool choose_driver(Sandbox *sandbox, const FoundDriver *found, GError **error)
{
    g_autofree char *icd_dir = g_strconcat(sandbox->dir, "/vendors/", NULL);
    g_autofree char *icd = g_strconcat(icd_dir, "driver.icd", NULL);
    g_autofree char *line = g_strconcat(found->library, "\n", NULL);
    sandbox->env = g_environ_setenv(sandbox->env, "OCL_ICD_VENDORS", icd_dir, TRUE);
    sandbox->env = g_environ_unsetenv(sandbox->env, "OCL_ICD_FILENAMES");
    sandbox->env = g_environ_unsetenv(sandbox->env, "OCL_ICD_DEFAULT_PLATFORM");
    if (found->prefix) { /* for the linker that the driver runs */
        g_autofree char *bin = g_build_filename(found->prefix, "bin", NULL);
        g_autofree char *path = g_strjoin(":", bin, g_environ_getenv(sandbox->env, "PATH"), NULL);
        sandbox->env = g_environ_setenv(sandbox->env, "PATH", path, TRUE);
    }
    return write_file(icd, line, -1, error);
}

Sandbox *sandbox_new(const FoundDriver *found, char *const *settings, GError **error)
{
    char *dir = make_temp_dir(error);
    if (!dir)
        return NULL;
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->dir = dir;
    sandbox->descriptors = g_array_new(FALSE, FALSE, sizeof(int));
    sandbox->disk_dir = g_build_filename(dir, "disk", NULL);
    sandbox->env = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(not_inherited); i++)
        sandbox->env = g_environ_unsetenv(sandbox->env, not_inherited[i]);
    if (!redirect_files(sandbox, error))
        return NULL;
    sandbox->env = apply(sandbox->env, settings);
    return !found || choose_driver(sandbox, found, error) ? g_steal_pointer(&sandbox) : NULL;
}

char *sandbox_listable_path(Sandbox *sandbox, const char *library)
{
    const int file = strpbrk(library, " :") ? open(library, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return g_strdup(library);
    g_array_append_val(sandbox->descriptors, file);
    return g_strdup_printf("/proc/%d/fd/%d", (int)getpid(), file);
}

void sandbox_preload(Sandbox *sandbox, const char *const *libraries)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (; *libraries; libraries++) {
        g_autofree char *path = sandbox_listable_path(sandbox, *libraries);
        g_string_append_printf(list, "%s:", path);
    }
    const char *users = g_environ_getenv(sandbox->env, "LD_PRELOAD");
    if (users)
        g_string_append_printf(list, " %s", users);
    sandbox->env = g_environ_setenv(sandbox->env, "LD_PRELOAD", list->str, TRUE);
}

void sandbox_free(Sandbox *sandbox)
{
    remove_tree(sandbox->dir);
    for (guint i = 0; i < sandbox->descriptors->len; i++)
        close(g_array_index(sandbox->descriptors, int, i));
    g_array_unref(sandbox->descriptors);
    g_strfreev(sandbox->command);
    g_free(sandbox->directory);
    g_free(sandbox->dir);
    g_free(sandbox->disk_dir);
    g_strfreev(sandbox->env);
    g_free(sandbox);
}
