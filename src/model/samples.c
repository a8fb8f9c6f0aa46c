#include "model/samples.h"

#include <math.h>

static void column_free(gpointer data)
{
    Column *column = data;
    g_free(column->name);
    g_array_unref(column->values);
    g_free(column);
}

Samples *samples_new(void)
{
    Samples *samples = g_new(Samples, 1);
    samples->iterations = g_array_new(FALSE, FALSE, sizeof(double));
    samples->columns = g_ptr_array_new_with_free_func(column_free);
    return samples;
}

void samples_free(Samples *samples)
{
    if (!samples)
        return;
    g_array_unref(samples->iterations);
    g_ptr_array_unref(samples->columns);
    g_free(samples);
}

Column *samples_share_column(Samples *samples, const char *name, Unit unit, GArray *values)
{
    Column *column = g_new(Column, 1);
    *column = (Column){g_strdup(name), unit, g_array_ref(values), false};
    g_ptr_array_add(samples->columns, column);
    return column;
}

void samples_add_column(Samples *samples, const char *name, Unit unit)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    samples_share_column(samples, name, unit, values);
}

void samples_add_row(Samples *samples, double iteration, const double *values)
{
    g_array_append_val(samples->iterations, iteration);
    for (guint i = 0; i < samples->columns->len; i++) {
        Column *column = samples->columns->pdata[i];
        g_array_append_val(column->values, values[i]);
    }
}

const Column *samples_column(const Samples *samples, const char *name)
{
    return FIND_BY(samples->columns, Column, name, name);
}

Sampled samples_series(const Samples *samples, const Column *column)
{
    const size_t rows = samples->iterations->len;
    const double *x = (const double *)samples->iterations->data;
    const double *y = (const double *)column->values->data;
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        count += !isnan(y[row]);
    if (count == rows || count == 0)
        return (Sampled){{x, y, count}, NULL};

    double *owned = g_new(double, 2 * count);
    for (size_t row = 0, kept = 0; row < rows; row++) {
        if (isnan(y[row]))
            continue;
        owned[kept] = x[row];
        owned[count + kept++] = y[row];
    }
    return (Sampled){{owned, owned + count, count}, owned};
}

void sampled_clear(Sampled *sampled)
{
    g_clear_pointer(&sampled->owned, g_free);
}
