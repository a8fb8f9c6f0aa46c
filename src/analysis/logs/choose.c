#include "analysis/logs/logs.h"

bool log_fail_naming_columns(const LogTable *table, const char *cause, GError **error)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    for (guint i = 0; i + 1 < table->columns->len; i++)
        g_string_append_printf(titles, "%s\"%.40s\"", i ? ", " : "",
                               ((const LogColumn *)table->columns->pdata[i])->title);
    return fail(error, STATUS_BAD_INPUT, "%s; the columns are %s", cause, titles->str);
}

static bool check_named(const GPtrArray *tables, char *const *names, GError **error)
{
    for (; names && *names; names++) {
        bool found = false;
        for (guint i = 0; i < tables->len; i++)
            found |= roles_find_column(tables->pdata[i], *names) != NULL;
        g_autofree char *cause = g_strdup_printf("there is no column \"%s\"", *names);
        if (!found)
            return log_fail_naming_columns(tables->pdata[0], cause, error);
    }
    return true;
}

/* A column that was asked for is as good as memory. */
static ColumnRole merit_of(const LogTable *table, const LogChoice *choice)
{
    for (char **name = choice->columns; name && *name; name++)
        if (roles_find_column(table, *name))
            return COLUMN_MEMORY;
    return choice->columns ? COLUMN_UNKNOWN : roles_surest(table);
}

static bool check_axis(const GPtrArray *tables, const char *name, GError **error)
{
    for (guint i = 0; name && i < tables->len; i++) {
        const LogColumn *axis = roles_find_column(tables->pdata[i], name);
        if (axis && !log_column_is_numeric(axis))
            return fail(error, STATUS_BAD_INPUT,
                        "--axis needs numbers, or times such as 10:00:05, and \"%s\" has neither",
                        name);
    }
    return true;
}

static bool has_speed(const LogTable *table)
{
    for (guint i = 0; i < table->columns->len; i++)
        if (g_str_has_suffix(((const LogColumn *)table->columns->pdata[i])->title, SPEED_SUFFIX))
            return true;
    return false;
}

/* As "pid 7 110.5" does, again and again: a process, and then a number that no word explains. */
static bool samples_a_process(const LogTable *table)
{
    for (guint i = 1; i < table->columns->len; i++) {
        const LogColumn *id = table->columns->pdata[i - 1], *next = table->columns->pdata[i];
        guint rows = 0;
        for (guint row = 0; id->role == COLUMN_PID && row < table->lines->len; row++)
            rows += log_value(id, row) == log_value(id, 0);
        if (rows >= FEWEST_ROWS && !next->has_title)
            return true;
    }
    return false;
}

/* Beside a speed, a size that is not named as memory is the progress of a transfer. */
static bool adds_to_memory(const LogTable *table)
{
    return (log_table_has(table, COLUMN_SIZE) && !has_speed(table)) ||
           log_table_has(table, COLUMN_RESOURCE) || samples_a_process(table);
}

static const LogTable *longest_that_measures(const GPtrArray *tables)
{
    for (guint i = 0; i < tables->len; i++)
        if (roles_may_measure(tables->pdata[i]))
            return tables->pdata[i];
    return tables->pdata[0];
}

/* As "bash 5000" and "python3 70124" are, in a list of processes without a header. */
static bool is_peer(const LogTable *table, const LogTable *longest)
{
    return table == longest ||
           (table->columns->len == longest->columns->len &&
            2 * table->lines->len >= longest->lines->len && roles_may_measure(table));
}

static int aside_last(gconstpointer a, gconstpointer b)
{
    return (*(LogTable *const *)a)->is_aside - (*(LogTable *const *)b)->is_aside;
}

bool log_choose_tables(GPtrArray *tables, const LogChoice *choice, GError **error)
{
    if (!check_named(tables, choice->columns, error) ||
        !check_named(tables, choice->split_by, error) ||
        !check_named(tables, (char *[]){choice->axis, NULL}, error))
        return false;
    ColumnRole best = COLUMN_UNKNOWN;
    for (guint i = 0; i < tables->len; i++)
        best = MAX(best, merit_of(tables->pdata[i], choice));
    const LogTable *longest = longest_that_measures(tables);
    guint64 left_out = 0;
    guint example = 0;
    for (guint i = tables->len; i-- > 0;) {
        LogTable *table = tables->pdata[i];
        const bool is_best =
            best == COLUMN_UNKNOWN ? is_peer(table, longest) : merit_of(table, choice) == best;
        if (is_best || (!choice->columns && adds_to_memory(table)))
            continue;
        left_out += table->lines->len;
        example = g_array_index(table->lines, guint, 0);
        table->is_aside = true;
        if (choice->columns || !roles_may_measure(table))
            g_ptr_array_remove_index(tables, i);
    }
    g_ptr_array_sort(tables, aside_last);
    LogTable *first = tables->pdata[0];
    first->skipped_lines += left_out;
    first->skipped_example = example ? example : first->skipped_example;
    return check_axis(tables, choice->axis, error);
}
