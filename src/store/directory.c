/* Where things lie in a run directory, and that they lie nowhere else. */
#include "store/store.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *store_create_in(const char *parent, GError **error)
{
    g_autofree char *time = text_now("%Y-%m-%dT%H-%M-%SZ");
    int cause = g_mkdir_with_parents(parent, 0777) == 0 ? EEXIST : errno;
    /* mkdir decides between runs that start in the same second. */
    for (unsigned attempt = 1; cause == EEXIST; attempt++) {
        char *dir = attempt == 1 ? g_build_filename(parent, time, NULL)
                                 : g_strdup_printf("%s/%s-%u", parent, time, attempt);
        if (mkdir(dir, 0777) == 0)
            return dir;
        cause = errno;
        g_free(dir);
    }
    fail(error, STATUS_UNABLE, "cannot create a run directory in %s: %s", parent,
         g_strerror(cause));
    return NULL;
}

char *store_create(const char *path, GError **error)
{
    if (!path)
        return store_create_in("results", error);
    return make_new_dir(path, error) ? g_strdup(path) : NULL;
}

char *store_path(const Run *run, const char *relative, GError **error)
{
    g_autofree char *joined = g_build_filename(run->dir, relative, NULL);
    g_autofree char *root = realpath(run->dir, NULL);
    g_autofree char *real = root ? realpath(joined, NULL) : NULL;
    if (!real) {
        fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", joined, g_strerror(errno));
        return NULL;
    }
    const size_t length = strlen(root);
    if (strncmp(real, root, length) != 0 || (real[length] != '/' && real[length] != '\0')) {
        fail(error, STATUS_BAD_INPUT, "%s points outside the run directory", joined);
        return NULL;
    }
    return g_steal_pointer(&real);
}

/* As store_path, for a file that may have been packed. Where both are there, a kill came between
 * writing the one and removing the other. */
static char *plain_or_packed(const Run *run, const char *relative, GError **error)
{
    g_autofree char *plain = g_build_filename(run->dir, relative, NULL);
    g_autofree char *name = archive_packed_name(relative);
    char *packed = g_file_test(plain, G_FILE_TEST_EXISTS) ? NULL : store_path(run, name, NULL);
    return packed ? packed : store_path(run, relative, error);
}

char *store_read_text(const Run *run, const char *relative, size_t limit, GError **error)
{
    g_autofree char *path = plain_or_packed(run, relative, error);
    g_autoptr(GBytes) bytes =
        path ? (archive_is_packed(path) ? archive_unpack : map_file)(path, limit, error) : NULL;
    gsize size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return bytes ? g_utf8_make_valid(size ? text : "", (gssize)size) : NULL;
}

static bool has_samples(const Result *result, GError **error)
{
    return result->samples || fail(error, STATUS_BAD_INPUT, "%s has no samples", result->scenario);
}

Samples *store_load_samples(const Run *run, const Result *result, GError **error)
{
    if (!has_samples(result, error))
        return NULL;
    g_autofree char *path = plain_or_packed(run, result->samples, error);
    g_autoptr(Samples) samples = path ? csv_read_samples(path, error) : NULL;
    if (!samples)
        return NULL;
    /* The result keeps each column's unit, and all that a log's headings said of it. */
    for (guint i = 0; i < samples->columns->len; i++) {
        Column *column = samples->columns->pdata[i];
        const Metric *metric = result_metric(result, column->name);
        column->unit = metric ? metric->unit : column->unit;
        if (result->kind == RESULT_LOG)
            column->informational = metric && metric->informational;
    }
    const GArray *rows = samples->iterations;
    if (rows->len > 0 &&
        ceil(g_array_index(rows, double, rows->len - 1)) >= (double)result->iterations)
        return g_steal_pointer(&samples);
    fail(error, STATUS_BAD_INPUT, "%s is cut off: the run has %" G_GUINT64_FORMAT " iterations",
         path, result->iterations);
    return NULL;
}

char *store_plot_path(const Run *run, const Result *result, const char *extension, GError **error)
{
    if (!has_samples(result, error))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(result->samples);
    g_autofree char *dir = store_path(run, parent, error);
    g_autofree char *name = g_path_get_basename(result->samples);
    if (g_str_has_suffix(name, ".csv"))
        name[strlen(name) - strlen(".csv")] = '\0';
    return dir ? g_strdup_printf("%s/%s.%s", dir, name, extension) : NULL;
}

static bool stem_is_taken(const void *run_result, const char *stem)
{
    const RunResult *entry = run_result;
    g_autofree char *samples = g_strconcat(stem, ".csv", NULL);
    const Result *user = FIND_BY(entry->run->results, Result, samples, samples);
    return user && user != entry->result;
}

static void append_part(GString *stem, char separator, const char *text)
{
    g_autofree char *part = text_file_name(text);
    g_string_append_printf(stem, "%c%s", separator, part);
}

char *store_stem(const Run *run, const Result *result)
{
    g_autofree char *folder = text_file_name(result->driver               ? result->driver
                                             : result->kind == RESULT_LOG ? "logs"
                                                                          : "driver");
    g_autoptr(GString) stem = g_string_new(folder);
    if (strcmp(folder, "run.json") == 0 || strcmp(folder, "report.html") == 0)
        g_string_append_c(stem, '_');
    append_part(stem, '/', result->scenario);
    if (result->variant)
        append_part(stem, '.', result->variant);
    const Device *device = run_device(run, result);
    if (device && run_driver(run, result)->devices->len > 1)
        g_string_append_printf(stem, ".device-%" G_GUINT64_FORMAT, device->index);
    return text_unique(stem->str, "-", stem_is_taken, &(RunResult){run, result});
}
