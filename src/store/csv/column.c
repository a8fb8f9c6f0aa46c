#include "store/csv/column.h"

#include <math.h>

#define LARGEST_VALUE 0x1p64

void csv_column_init(LogColumn *column, const char *title)
{
    const Heading heading = csv_heading(title);
    *column = (LogColumn){
        .title = title,
        .heading = heading,
        .size = heading.size,
        .values = g_array_new(FALSE, FALSE, sizeof(double)),
    };
}

void csv_column_clear(LogColumn *column)
{
    csv_heading_clear(&column->heading);
    g_array_unref(column->values);
    g_clear_error(&column->first_text);
}

/* Each of these three returns NULL, or what is wrong with the cell. */
static const char *settle_mark(Cell *cell, Layout *layout)
{
    const bool ambiguous = cell->kind == CELL_AMBIGUOUS;
    if (!cell->mark)
        return NULL;
    /* Where commas are decimal marks, semicolons are the separator. */
    if (!layout->decimal && (!ambiguous || (cell->mark == '.' && layout->separator != ';')))
        layout->decimal = cell->mark;
    if (!layout->decimal)
        return "is ambiguous: its mark may start decimals or group thousands; write numbers "
               "without grouping, and with other than three decimals";
    if (cell->mark == layout->decimal)
        return NULL;
    if (!ambiguous)
        return "has another decimal mark than the numbers before it";
    cell->value = round(cell->value * 1000);
    return NULL;
}

static const char *settle_unit(Cell *cell, LogColumn *column)
{
    if (cell->unit && !column->size && column->numbers == 0)
        column->size = cell->unit;
    if (cell->unit == column->size)
        return NULL;
    if (!cell->unit)
        return column->heading.size || cell->value == 0 ? NULL
                                                        : "has no unit, unlike the cells above it";
    if (!column->size || cell->unit->bytes == 0 || column->size->bytes == 0)
        return "has another unit than its column; use one unit throughout";
    cell->value *= cell->unit->bytes / column->size->bytes;
    return NULL;
}

static const char *settle(Cell *cell, LogColumn *column, Layout *layout)
{
    if (cell->kind == CELL_NOT_FINITE)
        return "is not a finite number; leave the cell empty where nothing was sampled";
    const char *problem = settle_mark(cell, layout);
    if (!problem)
        problem = settle_unit(cell, column);
    if (!problem && fabs(cell->value) > LARGEST_VALUE)
        problem = "is beyond the limit of 2^64";
    return problem;
}

static bool complain(const LogColumn *column, const char *text, size_t line, const char *problem,
                     GError **error)
{
    return csv_fail(error, line, "\"%.40s\" in column \"%.40s\" %s", text, column->title, problem);
}

bool csv_column_add(LogColumn *column, const char *text, size_t line, Layout *layout,
                    GError **error)
{
    Cell cell = csv_cell(text);
    double value = NAN;
    if (cell.kind == CELL_TEXT) {
        if (column->heading.role != ROLE_UNKNOWN)
            return complain(column, text, line, "is not a number", error);
        if (column->texts++ == 0)
            complain(column, text, line, "is not a number", &column->first_text);
    } else if (cell.kind != CELL_EMPTY) {
        const char *problem = settle(&cell, column, layout);
        if (problem)
            return complain(column, text, line, problem, error);
        value = cell.value;
        column->numbers++;
        column->fractions = column->fractions || value != floor(value);
    }
    g_array_append_val(column->values, value);
    return true;
}

bool csv_column_is_numeric(const LogColumn *column)
{
    return column->numbers > 0 && column->numbers >= column->texts;
}

bool csv_column_check(const LogColumn *column, GError **error)
{
    return !column->first_text || !csv_column_is_numeric(column) ||
           fail(error, STATUS_BAD_INPUT, "%s", column->first_text->message);
}

/* Converted values lose the unit in their name. Values left in kB, MB or GB keep or gain it. */
static char *metric_name(const LogColumn *column, double scale)
{
    const Heading *heading = &column->heading;
    if (column->size && scale == 0 && !heading->size)
        return g_strjoin("_", heading->name, column->size->name, NULL);
    const bool bare = scale > 1 || (scale == 1 && metric_info(heading->stem));
    return g_strdup(bare ? heading->stem : heading->name);
}

static Unit metric_unit(const LogColumn *column, double scale)
{
    if (column->size)
        return scale > 0 ? UNIT_BYTES : UNIT_UNKNOWN;
    return column->fractions ? UNIT_UNKNOWN : column->heading.unit;
}

bool csv_column_move(LogColumn *column, Samples *samples, GError **error)
{
    const double scale = column->size ? csv_heading_scale(&column->heading, column->size) : 0;
    g_autofree char *name = metric_name(column, scale);
    if (samples_column(samples, name))
        return fail(error, STATUS_BAD_INPUT, "two columns are both \"%s\"; rename one", name);
    for (guint row = 0; scale > 1 && row < column->values->len; row++)
        g_array_index(column->values, double, row) *= scale;

    samples_add_column(samples, name, metric_unit(column, scale));
    Column *added = samples->columns->pdata[samples->columns->len - 1];
    GArray *empty = added->values;
    added->values = column->values;
    column->values = empty;
    return true;
}
