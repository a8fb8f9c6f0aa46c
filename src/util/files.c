#include "util/util.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

char *installed_path(const char *relative)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", self);
    return g_build_filename(prefix, relative, NULL);
}

static bool fail_too_large(const char *path, size_t limit, GError **error)
{
    return fail(error, STATUS_BAD_INPUT, "%s is larger than the limit of %zu MiB", path,
                limit >> 20);
}

static bool check_readable(const char *path, size_t limit, GError **error)
{
    struct stat info;
    if (stat(path, &info) != 0 || access(path, R_OK) != 0)
        return fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(info.st_mode))
        return fail(error, STATUS_BAD_INPUT, "%s is not a regular file", path);
    return (guint64)info.st_size <= limit || fail_too_large(path, limit, error);
}

char *read_file(const char *path, size_t limit, size_t *size, GError **error)
{
    char *data = NULL;
    g_autoptr(GError) cause = NULL;
    if (check_readable(path, limit, error) && !g_file_get_contents(path, &data, size, &cause))
        fail(error, STATUS_BAD_INPUT, "%s", cause->message);
    return data;
}

char *read_system_file(const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    char *content;
    return g_file_get_contents(text, &content, NULL, NULL) ? content : NULL;
}

GBytes *map_file(const char *path, size_t limit, GError **error)
{
    g_autoptr(GMappedFile) file =
        check_readable(path, limit, error) ? g_mapped_file_new(path, FALSE, error) : NULL;
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

GBytes *read_input(const char *path, size_t limit, GError **error)
{
    struct stat info;
    const bool is_standard = g_str_equal(path, "-");
    if (!is_standard && (stat(path, &info) != 0 || !S_ISFIFO(info.st_mode)))
        return map_file(path, limit, error);
    FILE *pipe = is_standard ? stdin : fopen(path, "re");
    GString *text = g_string_new(NULL);
    char block[BUFSIZ];
    for (size_t size; pipe && text->len <= limit && (size = fread(block, 1, sizeof block, pipe));)
        g_string_append_len(text, block, (gssize)size);
    const bool is_whole =
        pipe && !ferror(pipe)
            ? text->len <= limit || fail_too_large(path, limit, error)
            : fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    if (pipe && !is_standard)
        fclose(pipe);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    return is_whole ? g_steal_pointer(&bytes) : NULL;
}

bool ensure_dir(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(error, STATUS_UNABLE, "cannot create %s: %s", path, g_strerror(errno));
}

bool write_file(const char *path, const char *data, gssize size, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    return ensure_dir(dir, error) && g_file_set_contents(path, data, size, error);
}

bool make_new_dir(const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = list_dir(path);
    if (names->len > 0 || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, STATUS_BAD_INPUT, "%s already exists, and is never overwritten", path);
    return ensure_dir(path, error);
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

void remove_output(const char *dir, bool existed)
{
    /* The name "." follows a link, and cannot itself be removed. */
    g_autofree char *inside = g_build_filename(dir, ".", NULL);
    remove_tree(inside);
    if (!existed)
        remove(dir);
}
