#include "store/csv/csv.h"

#include "protocol/metric.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

struct CsvWriter {
    FILE *file;
    char *path;
    size_t count;
    int cause; /* errno of the first write that failed */
};

static void end_row(CsvWriter *writer)
{
    fputc('\n', writer->file);
    if (!writer->cause && ferror(writer->file))
        writer->cause = errno ? errno : EIO;
}

CsvWriter *csv_writer_open(const char *path, const char *const *columns, size_t count,
                           GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    FILE *file = g_mkdir_with_parents(dir, 0777) == 0 ? fopen(path, "we") : NULL;
    if (!file) {
        fail(error, STATUS_UNABLE, "cannot write %s: %s", path, g_strerror(errno));
        return NULL;
    }
    CsvWriter *writer = g_new(CsvWriter, 1);
    *writer = (CsvWriter){file, g_strdup(path), count, 0};
    fputs("iteration", file);
    for (size_t i = 0; i < count; i++) {
        fputc(',', file);
        if (strpbrk(columns[i], ",;\t\"\r\n"))
            csv_fwrite(file, columns[i], strlen(columns[i]));
        else
            fputs(columns[i], file);
    }
    end_row(writer);
    return writer;
}

void csv_writer_add(CsvWriter *writer, double iteration, const int64_t *values)
{
    fprintf(writer->file, "%.15g", iteration);
    for (size_t i = 0; i < writer->count; i++) {
        if (values[i] == NOT_SAMPLED)
            fputc(',', writer->file);
        else
            fprintf(writer->file, ",%" PRId64, values[i]);
    }
    end_row(writer);
}

bool csv_writer_close(CsvWriter *writer, GError **error)
{
    if (fclose(writer->file) != 0 && !writer->cause)
        writer->cause = errno;
    const bool written = !writer->cause || fail(error, STATUS_UNABLE, "cannot write %s: %s",
                                                writer->path, g_strerror(writer->cause));
    g_free(writer->path);
    g_free(writer);
    return written;
}

bool csv_write_samples(const char *path, const Samples *samples, GError **error)
{
    const guint count = samples->columns->len;
    const Column *const *columns = (const Column *const *)samples->columns->pdata;
    g_autofree const char **names = g_new(const char *, count);
    for (guint i = 0; i < count; i++)
        names[i] = columns[i]->name;
    CsvWriter *writer = csv_writer_open(path, names, count, error);
    for (guint row = 0; writer && row < samples->iterations->len; row++) {
        fprintf(writer->file, "%.15g", g_array_index(samples->iterations, double, row));
        for (guint i = 0; i < count; i++) {
            const double value = g_array_index(columns[i]->values, double, row);
            fputc(',', writer->file);
            if (isfinite(value))
                fprintf(writer->file, "%.15g", value);
        }
        end_row(writer);
    }
    return writer && csv_writer_close(writer, error);
}
