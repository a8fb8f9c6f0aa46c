#include "store/store.h"

#include "util/util.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void add_members(GPtrArray *members, const char *root, const char *folder)
{
    g_autofree char *dir = g_build_filename(root, folder, NULL);
    g_autoptr(GPtrArray) names = list_dir(dir);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *member = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *path = g_build_filename(root, member, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_members(members, root, member);
        else
            g_ptr_array_add(members, g_steal_pointer(&member));
    }
}

GPtrArray *tarball_members(const char *dir)
{
    GPtrArray *members = g_ptr_array_new_with_free_func(g_free);
    add_members(members, dir, "");
    return members;
}

static bool pack_file(struct archive *archive, const char *path, const char *name)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (!file) {
        archive_set_error(archive, EIO, "%s", cause->message);
        return false;
    }
    const la_ssize_t size = g_mapped_file_get_length(file);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, time(NULL), 0);
    const bool begun = archive_write_header(archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return begun && archive_write_data(archive, g_mapped_file_get_contents(file), size) == size;
}

static bool pack(struct archive *archive, int fd, const char *dir, const char *top)
{
    bool ok = archive_write_set_format_pax_restricted(archive) == ARCHIVE_OK &&
              archive_write_add_filter_gzip(archive) >= ARCHIVE_WARN &&
              archive_write_open_fd(archive, fd) == ARCHIVE_OK;
    g_autoptr(GPtrArray) members = tarball_members(dir);
    for (guint i = 0; ok && i < members->len; i++) {
        g_autofree char *path = g_build_filename(dir, members->pdata[i], NULL);
        g_autofree char *name = g_build_filename(top, members->pdata[i], NULL);
        ok = pack_file(archive, path, name);
    }
    return ok && archive_write_close(archive) == ARCHIVE_OK;
}

bool tarball_write(const char *path, const char *dir, const char *top, GError **error)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail(error, STATUS_UNABLE, "cannot create %s: %s", path, g_strerror(errno));
    struct archive *archive = archive_write_new();
    const bool ok = pack(archive, fd, dir, top) || fail(error, STATUS_UNABLE, "cannot write %s: %s",
                                                        path, archive_error_string(archive));
    archive_write_free(archive);
    close(fd);
    if (!ok)
        unlink(path);
    return ok;
}
