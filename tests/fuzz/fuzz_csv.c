#include "collect/memory_log.h"
#include "fuzz/fuzz.h"
#include "present/words.h"
#include "store/store.h"
#include "util/util.h"

#include <math.h>

static void check_table(const Samples *samples)
{
    const double *at = (const double *)samples->iterations->data;
    for (guint row = 0; row < samples->iterations->len; row++)
        g_assert(isfinite(at[row]) && at[row] > (row ? at[row - 1] : -1));
    for (guint i = 0; i < samples->columns->len; i++) {
        const Column *column = samples->columns->pdata[i];
        g_assert(*column->name && g_utf8_validate(column->name, -1, NULL));
        g_assert(samples_column(samples, column->name) == column);
        g_assert(column->values->len == samples->iterations->len);
        for (guint row = 0; row < column->values->len; row++)
            g_assert(!isinf(g_array_index(column->values, double, row)));
    }
}

/* Whatever the readers let through must also be safe to fit. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    samples_free(csv_read_samples(fuzz_file(data, size), NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) log = g_bytes_new_static(data, size);
    g_autoptr(Run) run = run_new();
    g_autoptr(GPtrArray) tables = memory_log_add(run, "log", log, &(LogOptions){0}, &error);
    g_assert(tables ? !error : error->code == STATUS_BAD_INPUT);
    g_auto(GStrv) clauses = tables ? words_log_reading(tables) : NULL;
    for (guint i = 0; clauses && i < tables->len; i++) {
        const GPtrArray *series = ((const LogTable *)tables->pdata[i])->series;
        for (guint k = 0; k < series->len; k++)
            check_table(((const LogSeries *)series->pdata[k])->samples);
    }
    return 0;
}
