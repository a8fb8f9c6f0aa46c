#include "store/csv/csv.h"

#include "util/util.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <string.h>

enum { LARGEST_FILE_GIB = 2, MOST_COLUMNS = 256, MOST_VALUES = 20 * MOST_ITERATIONS };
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

/* The file is streamed, so that a long run's text never becomes resident. */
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
    /* Mapping it refuses a device, a pipe and a file that is too large. */
    g_autoptr(GBytes) checked = map_file(path, (size_t)LARGEST_FILE_GIB << 30, error);
    if (!checked)
        return NULL;
    FILE *file = fopen(path, "re");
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
