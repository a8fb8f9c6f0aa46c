#include "store/store.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 256, MOST_VALUES = 20 * MOST_ITERATIONS };
enum { LONGEST_CELL = 64 * 1024 };

typedef struct {
    GPtrArray *names;
    GPtrArray *columns; /* a GArray of double for each name */
    guint line;         /* from 1, which is the header */
    guint cells;        /* in that line so far */
    char *problem;
} SampleReader;

static char *take_name(SampleReader *reader, const char *name)
{
    if (reader->names->len > MOST_COLUMNS)
        return g_strdup_printf("more columns than the limit of %d", MOST_COLUMNS);
    if (!*name || !g_utf8_validate(name, -1, NULL) ||
        g_ptr_array_find_with_equal_func(reader->names, name, g_str_equal, NULL))
        return g_strdup("the header needs a name of its own for each column");
    g_ptr_array_add(reader->names, g_strdup(name));
    g_ptr_array_add(reader->columns, g_array_new(FALSE, FALSE, sizeof(double)));
    return NULL;
}

static char *take_value(const SampleReader *reader, const char *text)
{
    if (reader->cells >= reader->names->len)
        return g_strdup_printf("more cells than the %u headings", reader->names->len);
    GArray *values = reader->columns->pdata[reader->cells];
    char *end = NULL;
    const double value = *text ? g_ascii_strtod(text, &end) : NAN;
    if (end && (*end || !(fabs(value) < 0x1p128)))
        return g_strdup_printf("\"%.40s\" in column \"%.40s\" is not a number", text,
                               (const char *)reader->names->pdata[reader->cells]);
    if (reader->cells == 0 &&
        !(value > (values->len ? g_array_index(values, double, values->len - 1) : -1)))
        return g_strdup_printf("iteration %.15g is out of order", value);
    if (values->len > MOST_ITERATIONS || (size_t)values->len * reader->names->len > MOST_VALUES)
        return g_strdup_printf("beyond the limit of %d million rows or %d million values",
                               MOST_ITERATIONS / 1000000, MOST_VALUES / 1000000);
    g_array_append_val(values, value);
    return NULL;
}

static void take_cell(void *text, size_t size, void *sample_reader)
{
    SampleReader *reader = sample_reader;
    const char *cell = size ? text : "";
    if (!reader->problem && strlen(cell) != size)
        reader->problem = g_strdup("a cell holds a NUL byte");
    if (!reader->problem)
        reader->problem = reader->line == 1 ? take_name(reader, cell) : take_value(reader, cell);
    reader->cells++;
}

static void end_row(G_GNUC_UNUSED int terminator, void *sample_reader)
{
    SampleReader *reader = sample_reader;
    if (!reader->problem && reader->cells < reader->names->len)
        reader->problem = g_strdup_printf("the row is cut off after %u of %u cells", reader->cells,
                                          reader->names->len);
    reader->line += !reader->problem;
    reader->cells = 0;
}

/* A plain file is streamed, so that a long run's text never becomes resident. */
static void read_file_into(FILE *file, SampleReader *reader)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    char block[BUFSIZ];
    bool is_csv = true;
    for (size_t size; is_csv && !reader->problem && (size = fread(block, 1, sizeof block, file));)
        is_csv = csv_parse(&parser, block, size, take_cell, end_row, reader) == size &&
                 csv_get_buffer_size(&parser) <= LONGEST_CELL;
    const bool is_too_long = csv_get_buffer_size(&parser) > LONGEST_CELL;
    is_csv = is_csv && csv_fini(&parser, take_cell, end_row, reader) == 0 && !ferror(file);
    csv_free(&parser);
    if (!reader->problem && is_too_long)
        reader->problem = g_strdup_printf("longer than the limit of %d KiB", LONGEST_CELL / 1024);
    if (!reader->problem && (!is_csv || reader->names->len == 0))
        reader->problem = g_strdup("the file is empty or damaged");
}

static bool was_sampled(const GArray *values)
{
    for (guint row = 0; row < values->len; row++)
        if (!isnan(g_array_index(values, double, row)))
            return true;
    return false;
}

static Samples *samples_of(const SampleReader *reader)
{
    Samples *samples = samples_new();
    g_array_unref(samples->iterations);
    samples->iterations = g_array_ref(reader->columns->pdata[0]);
    for (guint i = 1; i < reader->names->len; i++) {
        const MetricInfo *info = metric_info(reader->names->pdata[i]);
        if (was_sampled(reader->columns->pdata[i]) && (!info || info->fitted))
            samples_share_column(samples, reader->names->pdata[i], info ? info->unit : UNIT_UNKNOWN,
                                 reader->columns->pdata[i]);
    }
    return samples;
}

Samples *csv_read_samples(const char *path, GError **error)
{
    /* Mapping a plain file refuses a device, a pipe and one that is too large. */
    const bool is_packed = archive_is_packed(path);
    g_autoptr(GBytes) text = (is_packed ? archive_unpack : map_file)(path, LARGEST_SAMPLES, error);
    if (!text)
        return NULL;
    FILE *file = is_packed
                     ? fmemopen((void *)g_bytes_get_data(text, NULL), g_bytes_get_size(text), "r")
                     : fopen(path, "re");
    if (!file) {
        fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    SampleReader reader = {names, columns, .line = 1};
    read_file_into(file, &reader);
    fclose(file);
    if (!reader.problem)
        return samples_of(&reader);
    fail(error, STATUS_BAD_INPUT, "%s: line %u: %s", path, reader.line, reader.problem);
    g_free(reader.problem);
    return NULL;
}

struct CsvWriter {
    FILE *file;
    char *path;
    size_t count;
    int cause; /* errno of the first write that failed */
};

static void end_line(CsvWriter *writer)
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
    end_line(writer);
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
    end_line(writer);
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
        end_line(writer);
    }
    return writer && csv_writer_close(writer, error);
}
