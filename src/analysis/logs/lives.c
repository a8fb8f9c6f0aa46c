#include "analysis/logs/logs.h"

#include <math.h>

enum {
    SHORTEST_LIFE =
        4,      /* in rows, on average; what goes back more often is a duration, or unsorted */
    OUTAGE = 5, /* a gap of so many times the one before it */
};

static double step_to(const LogColumn *column, Life life, guint i)
{
    return log_value(column, life.rows[i]) - log_value(column, life.rows[i - 1]);
}

typedef struct {
    guint up, down, level; /* a step from or to an empty cell is none of them */
} StepCounts;

static StepCounts count_steps(const LogColumn *column, Life life)
{
    StepCounts steps = {0};
    for (guint i = 1; i < life.count; i++) {
        steps.up += step_to(column, life, i) > 0;
        steps.down += step_to(column, life, i) < 0;
        steps.level += step_to(column, life, i) == 0;
    }
    return steps;
}

static bool is_axis(const LogColumn *column)
{
    return column_role_is_axis(column->role) && !column->labels;
}

static void put_oldest_first(const LogTable *table, GArray *rows)
{
    guint *all = (guint *)rows->data;
    bool falls = false, rises = false;
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        const StepCounts steps =
            is_axis(column) ? count_steps(column, (Life){all, rows->len}) : (StepCounts){0};
        falls |= steps.down > 1 && steps.up == 0;
        rises |= steps.up > 0 && steps.down == 0 && column->role == COLUMN_ITERATION;
    }
    for (guint i = 0; falls && !rises && i < rows->len / 2; i++) {
        const guint other = all[rows->len - 1 - i];
        all[rows->len - 1 - i] = all[i];
        all[i] = other;
    }
}

/* The columns that mostly rise. */
static GPtrArray *ordered_axes(const LogTable *table, Life all, GError **error)
{
    g_autoptr(GPtrArray) axes = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        const StepCounts steps = is_axis(column) ? count_steps(column, all) : (StepCounts){0};
        const bool is_ordered = steps.down * SHORTEST_LIFE < all.count;
        if (is_ordered && steps.up > 0)
            g_ptr_array_add(axes, column);
        if (is_ordered || (column->role != COLUMN_ITERATION && !column->is_clock))
            continue;
        guint back = 1;
        while (!(step_to(column, all, back) < 0))
            back++;
        fail(error, STATUS_BAD_INPUT,
             "line %u: column \"%.40s\" goes back, too often for restarts; sort the rows, or name "
             "the column that tells several series apart with --split-by",
             g_array_index(table->lines, guint, all.rows[back]), column->title);
        return NULL;
    }
    return g_steal_pointer(&axes);
}

/* Whether any column loses, at this row, more than half of what it has gained in this life. */
static bool memory_falls_back(const LogReading *reading, Life life, guint i)
{
    for (guint k = 0; k < reading->fitted->len; k++) {
        const LogColumn *column = reading->fitted->pdata[k];
        const double gained = log_value(column, life.rows[i - 1]) - log_value(column, life.rows[0]);
        if (!g_ptr_array_find(reading->uncounted, column, NULL) && gained > 0 &&
            -step_to(column, life, i) > gained / 2)
            return true;
    }
    return false;
}

/* A counter of batches starts again in each epoch, while the program and its memory go on. */
static bool restarts_at(const GPtrArray *axes, const LogReading *reading, Life life, guint i)
{
    bool goes_back = false, goes_on = false, pauses = false;
    for (guint k = 0; k < axes->len; k++) {
        const LogColumn *axis = axes->pdata[k];
        const double step = step_to(axis, life, i);
        const double before = i > 1 ? step_to(axis, life, i - 1) : 0;
        goes_back |= step < 0;
        goes_on |= step > 0;
        pauses |= axis->role == COLUMN_TIME && before > 0 && step > OUTAGE * before;
    }
    const bool was_down = pauses && axes->len == 1;
    return (goes_back && !goes_on) ||
           ((goes_back || was_down) && memory_falls_back(reading, life, i));
}

GArray *lives_of_rows(const LogTable *table, const LogReading *reading, GArray *rows,
                      GError **error)
{
    put_oldest_first(table, rows);
    Life rest = {(const guint *)rows->data, rows->len};
    g_autoptr(GPtrArray) axes = ordered_axes(table, rest, error);
    GArray *lives = axes ? g_array_new(FALSE, FALSE, sizeof(Life)) : NULL;
    while (axes && rest.count > 0) {
        Life life = {rest.rows, 1};
        while (life.count < rest.count && !restarts_at(axes, reading, rest, life.count))
            life.count++;
        g_array_append_val(lives, life);
        rest = (Life){rest.rows + life.count, rest.count - life.count};
    }
    return lives;
}

/* A clock may be too coarse to tell all rows apart. A time in no known unit is of no use. */
static bool can_serve(const LogColumn *column, Life life)
{
    const StepCounts steps = is_axis(column) ? count_steps(column, life) : (StepCounts){0};
    if (column->role == COLUMN_TIME)
        return column->seconds > 0 && steps.up > 0 && steps.up + steps.level == life.count - 1;
    return is_axis(column) && steps.up == life.count - 1 && log_value(column, life.rows[0]) >= 0 &&
           log_value(column, life.rows[life.count - 1]) <= 0x1p53;
}

void life_set_axis(const LogTable *table, Life life, LogSeries *series)
{
    const LogColumn *axis = NULL;
    series->seconds = NAN;
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if (!can_serve(column, life))
            continue;
        if (column->role == COLUMN_TIME && isnan(series->seconds))
            series->seconds = column->seconds * (log_value(column, life.rows[life.count - 1]) -
                                                 log_value(column, life.rows[0]));
        axis = !axis || column->role > axis->role ? column : axis;
    }
    const bool is_time = axis && axis->role == COLUMN_TIME;
    const bool is_coarse = is_time && count_steps(axis, life).level > 0;
    for (guint i = 0; i < life.count; i++) {
        double at = axis ? log_value(axis, life.rows[i]) : i;
        if (is_time)
            at = is_coarse ? series->seconds * i / (life.count - 1)
                           : axis->seconds * (at - log_value(axis, life.rows[0]));
        g_array_append_val(series->samples->iterations, at);
    }
    series->axis = axis;
}
