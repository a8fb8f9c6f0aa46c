#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

char *installed_path(const char *relative)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", self);
    return g_build_filename(prefix, relative, NULL);
}

char *read_file(const char *path, size_t limit, size_t *size, GError **error)
{
    struct stat info;
    char *data = NULL;
    g_autoptr(GError) cause = NULL;
    if (stat(path, &info) != 0)
        fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    else if (!S_ISREG(info.st_mode))
        fail(error, STATUS_BAD_INPUT, "%s is not a regular file", path);
    else if ((guint64)info.st_size > limit)
        fail(error, STATUS_BAD_INPUT, "%s is larger than the limit of %zu MiB", path, limit >> 20);
    else if (!g_file_get_contents(path, &data, size, &cause))
        fail(error, STATUS_BAD_INPUT, "%s", cause->message);
    return data;
}

static bool make_dir(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(error, STATUS_UNABLE, "cannot create %s: %s", path, g_strerror(errno));
}

bool write_file(const char *path, const char *data, gssize size, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    return make_dir(dir, error) && g_file_set_contents(path, data, size, error);
}

bool make_new_dir(const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = list_dir(path);
    if (names->len > 0 || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, STATUS_BAD_INPUT, "%s already exists, and is never overwritten", path);
    return make_dir(path, error);
}

char *make_temp_dir(GError **error)
{
    g_autofree char *dir = g_dir_make_tmp("clleak-XXXXXX", error);
    return dir ? g_canonicalize_filename(dir, NULL) : NULL;
}

GPtrArray *list_dir(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    text_sort(names);
    return names;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position)
{
    return remove(path);
}

bool remove_tree(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}
