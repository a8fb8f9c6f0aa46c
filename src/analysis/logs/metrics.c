#include "analysis/logs/logs.h"

#include "analysis/fit/fit.h"

#include <math.h>

/* The page cache takes free memory, and gives it back on demand. */
static double level_of(const LogTable *table, const LogColumn *column, guint row)
{
    double level = log_value(column, row);
    for (guint i = 0; column->role == COLUMN_FREE_MEMORY && i < table->columns->len; i++) {
        const LogColumn *cache = table->columns->pdata[i];
        if (cache->role == COLUMN_CACHE && !cache->labels && cache->unit == column->unit)
            level += log_value(cache, row);
    }
    return level;
}

static GArray *levels_of(const LogTable *table, const LogColumn *column, Life life)
{
    GArray *levels = g_array_sized_new(FALSE, FALSE, sizeof(double), life.count);
    for (guint i = 0; i < life.count; i++)
        g_array_append_vals(levels, &(double){level_of(table, column, life.rows[i])}, 1);
    return levels;
}

/* How far each level is below the highest. */
static GArray *falls_of(const GArray *levels)
{
    GArray *falls = g_array_sized_new(FALSE, FALSE, sizeof(double), levels->len);
    double most = 0;
    for (guint i = 0; i < levels->len; i++)
        most = fmax(most, g_array_index(levels, double, i));
    for (guint i = 0; i < levels->len; i++)
        g_array_append_vals(falls, &(double){most - g_array_index(levels, double, i)}, 1);
    return falls;
}

/* Whether it would be a leak, if it were free memory. */
static bool falls_steadily(const Samples *samples, const GArray *levels)
{
    if (!(g_array_index(levels, double, levels->len / 2) < g_array_index(levels, double, 0)))
        return false;
    g_autoptr(GArray) falls = falls_of(levels);
    g_auto(Sampled) sampled = samples_series(samples, &(Column){.values = falls});
    return fit_by_floor(series_before_cleanup(sampled.series)).fit.verdict == GROWTH_LEAK;
}

static bool has_column(const void *samples, const char *name)
{
    return samples_column(samples, name);
}

static Column *add_metric(Samples *samples, const LogColumn *column, GArray *levels, bool as_fall)
{
    g_autofree char *stem =
        g_strconcat(as_fall ? FALL_PREFIX : "", *column->name ? column->name : "value", NULL);
    g_autofree char *name = text_unique(stem, "_", has_column, samples);
    g_autoptr(GArray) values = as_fall ? falls_of(levels) : g_array_ref(levels);
    return samples_share_column(samples, name, column->unit, values);
}

/* A column that may be free memory, and falls, clears nothing. Nor does a constant beside it, which
 * may be its total. A CSV's columns stay as their headings have them. */
void life_add_metrics(const LogTable *table, LogReading *reading, Life life, Samples *samples)
{
    bool any_in_doubt = false;
    for (guint i = 0; i < reading->fitted->len; i++) {
        LogColumn *column = reading->fitted->pdata[i];
        g_autoptr(GArray) levels = levels_of(table, column, life);
        const bool counts = !g_ptr_array_find(reading->uncounted, column, NULL);
        const bool may_be_free = counts && reading->is_guess && column->role != COLUMN_RESOURCE &&
                                 falls_steadily(samples, levels);
        if (may_be_free && !g_ptr_array_find(reading->falling, column, NULL))
            g_ptr_array_add(reading->falling, column);
        const bool is_in_doubt = may_be_free && !table->is_csv;
        add_metric(samples, column, levels, is_in_doubt || column_role_falls(column->role))
            ->informational = !counts || is_in_doubt;
        any_in_doubt |= is_in_doubt;
    }
    for (guint i = 0; any_in_doubt && i < samples->columns->len; i++) {
        Column *metric = samples->columns->pdata[i];
        metric->informational |= log_values_are_constant(metric->values);
    }
}
