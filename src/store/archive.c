#include "store/store.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DELTA_COLUMNS = 256 };
static const char PACKED[] = ".bz2", PACKED_SAMPLES[] = ".delta.bz2";

static void add_members(GStrvBuilder *members, const char *root, const char *folder)
{
    g_autofree char *dir = g_build_filename(root, folder, NULL);
    g_autoptr(GPtrArray) names = list_dir(dir);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *member = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *path = g_build_filename(root, member, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_members(members, root, member);
        else
            g_strv_builder_add(members, member);
    }
}

char **archive_members(const char *dir)
{
    g_autoptr(GStrvBuilder) members = g_strv_builder_new();
    add_members(members, dir, "");
    return g_strv_builder_end(members);
}

static bool add_entry(struct archive *archive, const char *name, GBytes *content)
{
    const la_ssize_t size = g_bytes_get_size(content);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, time(NULL), 0);
    const bool begun = archive_write_header(archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return begun && archive_write_data(archive, g_bytes_get_data(content, NULL), size) == size;
}

static la_ssize_t append_block(G_GNUC_UNUSED struct archive *archive, void *output,
                               const void *block, size_t size)
{
    g_string_append_len(output, block, (gssize)size);
    return (la_ssize_t)size;
}

static bool open_in_memory(struct archive *archive, GString *output)
{
    return archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
           archive_write_open(archive, output, NULL, append_block, NULL) == ARCHIVE_OK;
}

/* Frees the archive. The file appears only once all of it is on the disk. */
static bool save(struct archive *archive, bool is_filled, const GString *output, const char *path,
                 GError **error)
{
    const bool is_whole =
        (is_filled && archive_write_close(archive) == ARCHIVE_OK) ||
        fail(error, STATUS_UNABLE, "cannot write %s: %s", path, archive_error_string(archive));
    archive_write_free(archive);
    return is_whole &&
           g_file_set_contents_full(path, output->str, (gssize)output->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, error);
}

bool archive_directory(const char *path, const char *dir, const char *top, GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    bool ok = archive_write_set_format_pax_restricted(archive) == ARCHIVE_OK &&
              archive_write_add_filter_gzip(archive) >= ARCHIVE_WARN &&
              open_in_memory(archive, output);
    g_auto(GStrv) members = archive_members(dir);
    for (guint i = 0; ok && members[i]; i++) {
        g_autofree char *file = g_build_filename(dir, members[i], NULL);
        g_autofree char *name = g_build_filename(top, members[i], NULL);
        g_autoptr(GBytes) content = map_file(file, G_MAXSIZE, NULL);
        if (!content)
            archive_set_error(archive, EIO, "%s cannot be read", file);
        ok = content && add_entry(archive, name, content);
    }
    return save(archive, ok, output, path, error);
}

/* Below the header, replaces each whole number by its difference from the last one in its column,
 * or with `undoes` the other way round. Samples then compress two to four times as well. It stops
 * once the text is longer than `limit`. */
static GBytes *code_differences(GBytes *table, bool undoes, size_t limit)
{
    const size_t size = g_bytes_get_size(table);
    g_autofree char *text = g_strndup(size ? g_bytes_get_data(table, NULL) : "", size);
    const char *cell = text + strcspn(text, "\n");
    GString *coded = g_string_new_len(text, cell - text);
    guint64 levels[MOST_DELTA_COLUMNS] = {0};
    for (guint column = 0; *cell && coded->len <= limit;) {
        column = *cell == '\n' ? 0 : (column + 1) % MOST_DELTA_COLUMNS;
        g_string_append_c(coded, *cell++);
        const size_t length = strcspn(cell, ",\n");
        if (length > 0 && strspn(cell, "-" G_CSET_DIGITS) == length) {
            const guint64 number = (guint64)strtoll(cell, NULL, 10), last = levels[column];
            levels[column] = undoes ? last + number : number;
            char digits[32];
            snprintf(digits, sizeof digits, "%lld",
                     (long long)(undoes ? last + number : number - last));
            g_string_append(coded, digits);
        } else {
            g_string_append_len(coded, cell, (gssize)length);
        }
        cell += length;
    }
    return g_string_free_to_bytes(coded);
}

char *archive_packed_name(const char *path)
{
    return g_strconcat(path, g_str_has_suffix(path, ".csv") ? PACKED_SAMPLES : PACKED, NULL);
}

bool archive_is_packed(const char *path)
{
    return g_str_has_suffix(path, PACKED);
}

bool archive_pack(const char *path, GError **error)
{
    g_autofree char *packed = archive_packed_name(path);
    g_autoptr(GBytes) plain = map_file(path, LARGEST_SAMPLES, error);
    if (!plain)
        return false;
    g_autoptr(GBytes) content = g_str_has_suffix(packed, PACKED_SAMPLES)
                                    ? code_differences(plain, false, G_MAXSIZE)
                                    : g_bytes_ref(plain);
    g_autoptr(GString) output = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    const bool ok = archive_write_set_format_raw(archive) == ARCHIVE_OK &&
                    archive_write_add_filter_bzip2(archive) >= ARCHIVE_WARN &&
                    open_in_memory(archive, output) && add_entry(archive, "content", content);
    if (!save(archive, ok, output, packed, error))
        return false;
    /* A table that was edited by hand may not come back byte for byte, and then it stays plain. */
    g_autoptr(GBytes) again = archive_unpack(packed, LARGEST_SAMPLES, NULL);
    unlink(again && g_bytes_equal(again, plain) ? path : packed);
    return true;
}

GBytes *archive_unpack(const char *path, size_t limit, GError **error)
{
    g_autoptr(GBytes) packed = map_file(path, limit, error);
    if (!packed)
        return NULL;
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    GString *text = g_string_new(NULL);
    char block[BUFSIZ];
    la_ssize_t size = -1;
    if (archive_read_open_memory(archive, g_bytes_get_data(packed, NULL),
                                 g_bytes_get_size(packed)) == ARCHIVE_OK &&
        archive_read_next_header(archive, &entry) == ARCHIVE_OK &&
        archive_filter_code(archive, 0) == ARCHIVE_FILTER_BZIP2)
        while (text->len <= limit && (size = archive_read_data(archive, block, sizeof block)) > 0)
            g_string_append_len(text, block, size);
    archive_read_free(archive);
    g_autoptr(GBytes) content = g_string_free_to_bytes(text);
    g_autoptr(GBytes) plain = g_str_has_suffix(path, PACKED_SAMPLES)
                                  ? code_differences(content, true, limit)
                                  : g_bytes_ref(content);
    if (size == 0 && g_bytes_get_size(plain) <= limit)
        return g_steal_pointer(&plain);
    fail(error, STATUS_BAD_INPUT, "%s is damaged, or holds over %zu MiB", path, limit >> 20);
    return NULL;
}
