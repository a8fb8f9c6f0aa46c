#include "collect/explore/explore.h"

#include "store/store.h"

#include <glib/gstdio.h>

enum { LARGEST_SOURCE = 64 << 20 };

static char *path_of(const char *dir, const char *name)
{
    return g_strdup_printf("%s/" NIGHTS_FOUND "/%s.c", dir, name);
}

char **found_paths(const char *dir)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_autofree char *folder = g_build_filename(dir, NIGHTS_FOUND, NULL);
    g_autoptr(GPtrArray) names = list_dir(folder);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (g_str_has_suffix(path, ".c"))
            g_strv_builder_add(all, path);
    }
    return g_strv_builder_end(all);
}

static bool is_found(const void *dir, const char *name)
{
    g_autofree char *path = path_of(dir, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char **found_store(const char *dir, const Run *search, GError **error)
{
    g_autoptr(GStrvBuilder) finds = g_strv_builder_new();
    g_autoptr(GHashTable) stored = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < search->results->len; i++) {
        const Result *result = search->results->pdata[i];
        if (!g_hash_table_add(stored, result->scenario))
            continue;
        g_autofree char *stem = g_strconcat("found-", result->scenario, NULL);
        g_autofree char *name = text_unique(stem, "-", is_found, dir);
        g_strv_builder_add(finds, name);
        g_autofree char *from = g_build_filename(search->dir, result->source, NULL);
        g_autofree char *to = path_of(dir, name);
        g_autofree char *text = read_file(from, LARGEST_SOURCE, NULL, error);
        if (!text || !write_file(to, text, -1, error))
            return NULL;
    }
    return g_strv_builder_end(finds);
}

char **found_keep_new(const char *dir, Run *night, char *const *finds)
{
    keep_distinct(night, finds);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (; *finds; finds++) {
        g_autofree char *path = path_of(dir, *finds);
        if (shows_fault(night, *finds))
            g_strv_builder_add(kept, *finds);
        else
            g_unlink(path);
    }
    return g_strv_builder_end(kept);
}
