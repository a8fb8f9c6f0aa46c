/* Cuts the rows of one thing where it was restarted, and makes a series of each life. */
#include "analysis/memory_log/series.h"

#include "analysis/fit/fit.h"

#include <math.h>

enum {
    MOST_SERIES = 10000,
    SHORTEST_LIFE = 4, /* in rows, on average; what goes back more often is not sorted */
    OUTAGE = 5,        /* a gap of so many times each of the last few */
};

static bool leaks_in_first(const Samples *samples, GArray *values, size_t count)
{
    g_auto(Sampled) sampled = samples_series(samples, &(Column){.values = values});
    sampled.series.count = MIN(sampled.series.count, count);
    return fit_by_floor(series_before_cleanup(sampled.series)).fit.verdict == GROWTH_LEAK;
}

/* Where no axis shows a restart, a leak that ends in the one deep fall may be a run of its own. */
static bool may_be_pasted(const Samples *samples, GArray *values)
{
    const double *levels = (const double *)values->data;
    double deepest = 0, next = 0;
    guint at = 0;
    for (guint i = 1; i < values->len; i++) {
        const double fall = fmax(levels[i - 1] - levels[i], 0);
        at = fall > deepest ? i : at;
        next = fmax(next, fmin(fall, deepest));
        deepest = fmax(deepest, fall);
    }
    return deepest > 2 * next && deepest > (levels[at - 1] - levels[0]) / 2 &&
           leaks_in_first(samples, values, at);
}

/* The column's values, or how far each is below the highest. The page cache takes free memory, and
 * gives it back on demand. */
static GArray *values_of(const LogTable *table, const LogColumn *column, const GArray *rows,
                         bool as_fall)
{
    GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(double), rows->len);
    double most = 0;
    for (guint i = 0; i < rows->len; i++) {
        double level = log_value(column, row_at(rows, i));
        for (const LogColumn *cache = table->columns;
             column->role == COLUMN_FREE_MEMORY && cache->title; cache++)
            if (cache->role == COLUMN_CACHE && cache->unit == column->unit)
                level += log_value(cache, row_at(rows, i));
        g_array_append_val(values, level);
        most = fmax(most, level);
    }
    for (guint i = 0; as_fall && i < rows->len; i++)
        g_array_index(values, double, i) = most - g_array_index(values, double, i);
    return values;
}

/* What is only guessed to be memory in use, and falls steadily, may be free memory. */
static Column *add_metric(const LogTable *table, const LogColumn *column, const GArray *rows,
                          Samples *samples)
{
    const guint half = rows->len / 2;
    g_autoptr(GArray) falls = column->use == USE_GUESSED && step_to(column, rows, half, half) < 0
                                  ? values_of(table, column, rows, true)
                                  : NULL;
    const bool may_be_free = falls && leaks_in_first(samples, falls, rows->len);
    const bool as_fall = may_be_free || column_role_is_free(column->role);
    g_autoptr(GString) name = g_string_new(as_fall ? FALL_PREFIX : "");
    const size_t stem = g_string_append(name, *column->name ? column->name : "value")->len;
    for (unsigned twin = 2; samples_column(samples, name->str); twin++)
        g_string_append_printf(g_string_truncate(name, stem), "_%u", twin);
    g_autoptr(GArray) values = values_of(table, column, rows, as_fall);
    Column *metric = samples_share_column(samples, name->str, column->unit, values);
    metric->informational = column->use == USE_UNCOUNTED || may_be_free;
    return metric;
}

/* A clock may be too coarse to tell all rows apart. A time in no known unit is of no use. */
static void set_axis(const LogTable *table, const GArray *rows, LogSeries *series)
{
    const guint last = rows->len - 1;
    bool is_coarse = false;
    for (const LogColumn *column = table->columns; column->title; column++) {
        const Steps steps = axis_steps(column, rows);
        const double start = log_value(column, row_at(rows, 0));
        const bool serves =
            column->role == COLUMN_TIME
                ? column->seconds > 0 && steps.up > 0 && steps.up + steps.level == last
                : is_axis(column) && steps.up == last && start >= 0 &&
                      start + steps.distance <= 0x1p53;
        if (serves && column->role == COLUMN_TIME && isnan(series->seconds))
            series->seconds = column->seconds * step_to(column, rows, last, last);
        if (serves && (!series->axis || column->role > series->axis->role)) {
            series->axis = column;
            is_coarse = steps.level > 0;
        }
    }
    const LogColumn *axis = series->axis;
    for (guint i = 0; i <= last; i++) {
        const double at = !axis                       ? i
                          : axis->role != COLUMN_TIME ? log_value(axis, row_at(rows, i))
                          : is_coarse                 ? series->seconds * i / last
                                                      : axis->seconds * step_to(axis, rows, i, i);
        g_array_append_val(series->samples->iterations, at);
    }
}

/* Such as ", pid 102, worker". A name is added wherever the table is split. */
static GString *label_of(const LogTable *table, guint row)
{
    GString *label = g_string_new(NULL);
    bool is_split = false;
    for (const LogColumn *column = table->columns; column->title; column++) {
        const double value = log_value(column, row);
        const char *text = column->kind == CELL_TEXT ? column->cells->str + (size_t)value : NULL;
        is_split |= column->use == USE_SPLIT;
        if (text && *text && (column->use == USE_SPLIT || column->role == COLUMN_NAME))
            g_string_append_printf(label, ", %.40s", text);
        else if (column->use == USE_SPLIT && (text || isnan(value)))
            g_string_append_printf(label, ", no %.20s", column->title);
        else if (column->use == USE_SPLIT)
            g_string_append_printf(label, ", %.20s %.15g", column->title, value);
    }
    return is_split ? label : g_string_truncate(label, 0);
}

static void add_series(LogTable *table, const GArray *rows, const char *label, bool is_one_thing)
{
    LogSeries *series = g_new(LogSeries, 1);
    *series = (LogSeries){g_strdup(label + (*label ? 2 : 0)), samples_new(), .seconds = NAN};
    g_ptr_array_add(table->series, series);
    set_axis(table, rows, series);
    const bool has_sizes = log_table_count(table, COLUMN_SIZE, COLUMN_MEMORY) > 0;
    const bool has_axis = log_table_count(table, COLUMN_TIME, COLUMN_ITERATION) > 0;
    for (const LogColumn *column = table->columns; column->title; column++) {
        Column *metric =
            column->use >= USE_UNCOUNTED ? add_metric(table, column, rows, series->samples) : NULL;
        if (metric && !is_one_thing && (column->role >= COLUMN_SIZE || !has_sizes))
            series->may_be_mixed |= may_take_turns(table, column, rows) ||
                                    (!has_axis && may_be_pasted(series->samples, metric->values));
    }
}

static bool mostly_rises(Steps steps, const GArray *rows)
{
    return steps.up > 0 && steps.down * SHORTEST_LIFE < rows->len;
}

/* Reverses rows that have the newest first. Rows in no order are bad input. */
static bool put_in_order(const LogTable *table, GArray *rows, GError **error)
{
    bool falls = false, rises = false;
    const LogColumn *unsorted = NULL;
    for (const LogColumn *column = table->columns; column->title; column++) {
        const Steps steps = axis_steps(column, rows);
        falls |= steps.down > 1 && steps.up == 0;
        rises |= steps.up > 0 && steps.down == 0 && column->role == COLUMN_ITERATION;
        if (steps.up > 0 && !mostly_rises(steps, rows) &&
            (column->role == COLUMN_ITERATION || column->kind == CELL_TIME))
            unsorted = column;
    }
    guint back = 1;
    while (unsorted && !(step_to(unsorted, rows, back, 1) < 0))
        back++;
    if (unsorted)
        return fail(
            error, STATUS_BAD_INPUT,
            "line %u: column \"%.40s\" goes back, too often for restarts; sort the rows, or name "
            "the column that tells several series apart with --split-by",
            g_array_index(table->lines, guint, row_at(rows, back)), unsorted->title);
    for (guint i = 0; falls && !rises && i < rows->len / 2; i++) {
        const guint other = row_at(rows, rows->len - 1 - i);
        g_array_index(rows, guint, rows->len - 1 - i) = row_at(rows, i);
        g_array_index(rows, guint, i) = other;
    }
    return true;
}

/* A counter of batches starts again in each epoch, while the program and its memory go on. So that,
 * or a pause, is a restart only where memory loses half of what it has gained in `age` rows. */
static bool restarts_at(const LogTable *table, const GPtrArray *axes, const GArray *rows, guint i,
                        guint age)
{
    bool goes_back = false, goes_on = false, pauses = axes->len == 1 && age > MOST_TURNS;
    for (guint k = 0; k < axes->len; k++) {
        const LogColumn *axis = axes->pdata[k];
        const double step = step_to(axis, rows, i, 1);
        goes_back |= step < 0;
        goes_on |= step > 0;
        for (guint ago = 1; pauses && ago <= MOST_TURNS; ago++)
            pauses = axis->role == COLUMN_TIME && step > OUTAGE * step_to(axis, rows, i - ago, 1);
    }
    bool restarts = goes_back && !goes_on;
    for (const LogColumn *column = table->columns; (goes_back || pauses) && column->title;
         column++) {
        const double gained = step_to(column, rows, i - 1, age - 1);
        restarts |=
            column->use >= USE_GUESSED && gained > 0 && -step_to(column, rows, i, 1) > gained / 2;
    }
    return restarts;
}

static bool add_lives(LogTable *table, const GArray *rows, int turns, guint turn, GError **error)
{
    g_autoptr(GPtrArray) axes = g_ptr_array_new();
    for (LogColumn *column = table->columns; column->title; column++)
        if (mostly_rises(axis_steps(column, rows), rows))
            g_ptr_array_add(axes, column);
    g_autoptr(GArray) life = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 1, number = 1; i <= rows->len; i++) {
        g_array_append_val(life, g_array_index(rows, guint, i - 1));
        if (i < rows->len && !restarts_at(table, axes, rows, i, life->len))
            continue;
        g_autoptr(GString) label = label_of(table, row_at(life, 0));
        if (turns > 1)
            g_string_append_printf(label, ", row %u of each %d", turn, turns);
        if (life->len < rows->len)
            g_string_append_printf(label, ", life %u", number++);
        if (life->len < FEWEST_ROWS && life->len < table->lines->len)
            table->too_short++;
        else if (table->series->len == MOST_SERIES)
            return fail(error, STATUS_BAD_INPUT, "more series than the limit of %d", MOST_SERIES);
        else
            add_series(table, life, label->str, turns == 1);
        g_array_set_size(life, 0);
    }
    return true;
}

/* A process that ends soon takes its memory with it. A mapping that moves as it grows does not. */
static bool check_short_series(const LogTable *table, GError **error)
{
    if (table->series->len == 0)
        return fail(
            error, STATUS_BAD_INPUT,
            "no process or GPU in it has %d rows; log each again and again, as `while sleep 1; "
            "do ps -o pid,rss,comm; done` does",
            FEWEST_ROWS);
    const guint many = MAX(FEWEST_ROWS, table->lines->len / table->series->len / 2);
    for (const LogColumn *column = table->columns; table->too_short >= many && column->title;
         column++)
        if (column->use == USE_SPLIT && column->role < COLUMN_PID)
            return fail(
                error, STATUS_BAD_INPUT,
                "%u values of column \"%.40s\" have too few rows, and may be one thing that "
                "changes its name. Take the totals alone with --match, or give --split-by "
                "\"%.40s\" to leave those rows out",
                table->too_short, column->title, column->title);
    return true;
}

bool log_find_series(LogTable *table, const LogOptions *options, GError **error)
{
    const guint turns = (guint)MAX(options->turns, 1);
    g_autoptr(GPtrArray) sets = rows_by_thing(table, options);
    for (guint i = 0; i < sets->len; i++)
        if (!put_in_order(table, sets->pdata[i], error) ||
            !add_lives(table, sets->pdata[i], options->turns, i % turns + 1, error))
            return false;
    return check_short_series(table, error);
}
