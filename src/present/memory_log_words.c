#include "present/words.h"

#include <string.h>

/* One line of `lead` and the titles of the columns of numbers or names with those uses, if any. */
static void add_columns(GString *text, const char *lead, const LogTable *table, ColumnUse least,
                        ColumnUse most)
{
    const LogColumn *axis = ((const LogSeries *)table->series->pdata[0])->axis;
    const size_t start = text->len;
    for (const LogColumn *column = table->columns; column->title; column++)
        if (column->use >= least && column->use <= most && column != axis &&
            (column->use >= USE_SPLIT ||
             (column->kind == CELL_NUMBER && !metric_info(column->title))))
            g_string_append_printf(text, "%s \"%.40s\"", text->len > start ? "," : lead,
                                   column->title);
    g_string_append(text, text->len > start ? "\n" : "");
}

static void add_table(GString *text, const LogTable *table)
{
    const LogColumn *axis = ((const LogSeries *)table->series->pdata[0])->axis;
    g_autofree char *rows = words_counted(table->lines->len, "row");
    g_string_append(text, rows);
    add_columns(text, "; fitted:", table, USE_UNCOUNTED, USE_MEMORY);
    if (axis)
        g_string_append_printf(text,
                               axis->role == COLUMN_TIME
                                   ? "rates are per second of column \"%.40s\"\n"
                                   : "column \"%.40s\" counts the iterations\n",
                               axis->title);
    else
        g_string_append_printf(text, "each row counts as one iteration%s\n",
                               log_table_count(table, COLUMN_TIME, COLUMN_TIME)
                                   ? "; --time-unit gives a time its unit"
                                   : "");
    add_columns(text, "split into series by", table, USE_SPLIT, USE_SPLIT);
    add_columns(text, "not known to be memory, so a rise is inconclusive:", table, USE_UNCOUNTED,
                USE_UNCOUNTED);
    add_columns(text, "not fitted:", table, USE_NONE, USE_AXIS);
    if (table->turns > 0)
        g_string_append_printf(
            text, "the rows may be of things that take turns; --turns %u reads them so\n",
            table->turns);
    if (table->too_short > 0)
        g_string_append_printf(text, "series left out as too short: %u\n", table->too_short);
}

char **words_log_reading(const GPtrArray *tables)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint others = 0, example = 0;
    for (guint i = tables->len; i-- > 0;) {
        const LogTable *table = tables->pdata[i];
        others += table->is_aside ? table->lines->len : table->other_lines;
        example = table->is_aside ? g_array_index(table->lines, guint, 0)
                                  : MAX(example, table->other_line);
    }
    for (guint i = 0; i < tables->len && !((const LogTable *)tables->pdata[i])->is_aside; i++)
        add_table(text, tables->pdata[i]);
    if (others > 0)
        g_string_append_printf(text,
                               "lines of another shape, left out: %u, such as line %u; if they "
                               "hold memory, take them with --match",
                               others, example);
    return g_strsplit(g_strchomp(text->str), "\n", -1);
}

char *words_log_doubt(const Result *result)
{
    const Metric *metric = result_rising_uncounted(result);
    if (!metric)
        return g_strdup(
            "No verdict: the rows may be of several things or runs. Name the column that "
            "tells them apart with --split-by, give --turns N if N things take turns, or "
            "put each run in a file of its own. If they are of one, give --split-by none.");
    if (g_str_has_prefix(metric->name, FALL_PREFIX))
        return g_strdup_printf(
            "No verdict: \"%s\" falls steadily, which is a leak if it is this program's free "
            "memory. If it is, give it to --column, with \"free\" in its heading. If not, name the "
            "memory in use with --column.",
            metric->name + strlen(FALL_PREFIX));
    return g_strdup_printf(
        "No verdict: \"%s\" rises, and may be memory. If it is, give --column "
        "%s. If not, name the memory with --column, or give a counter or a clock as --axis.",
        metric->name, metric->name);
}
