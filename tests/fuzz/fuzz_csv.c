#include "analysis/judge.h"
#include "fuzz/fuzz.h"
#include "store/csv/read.h"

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

/* Whatever the reader lets through must also be safe to fit. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_auto(LogNotes) notes = {0};
    g_autoptr(Samples) samples = csv_read_log(fuzz_file(data, size), &notes, &error);
    g_assert(samples ? !error : error->code == STATUS_BAD_INPUT);
    if (samples) {
        check_table(samples);
        g_autoptr(Result) result = result_new();
        judge(result, samples);
    }
    return 0;
}
