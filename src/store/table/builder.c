#include "store/table/table.h"

#include "model/samples.h"

#include <math.h>
#include <string.h>

enum { MOST_VALUES = 20 * MOST_ITERATIONS, DAY = 24 * 3600 };

typedef struct {
    LogColumn *column;
    Heading heading;
    const CellUnit *unit; /* the heading's, or the first cell's */
    bool counts_minutes;  /* its "01:30" is 90 s */
    bool mixes_units;
    bool has_fractions;
    CellKind kind;      /* of the first cell that is not empty */
    guint first_line;   /* of that cell */
    double last_time;   /* of day */
    GHashTable *labels; /* the index of each, plus 1 */
} ColumnBuilder;

/* "1,234", which waits for another number to show what the mark is. */
typedef struct {
    ColumnBuilder *column;
    guint row;
    char mark;
} AmbiguousCell;

struct TableBuilder {
    LogTable *table;
    ColumnBuilder columns[MOST_CELLS + 1];
    size_t count; /* of cells in a row. The column after them has the times of other lines */
    char separator;
    char decimal_mark;
    GArray *ambiguous; /* AmbiguousCell */
};

static void add_column(TableBuilder *builder, size_t index, const char *title)
{
    g_autofree char *numbered = g_strdup_printf("column %zu", index + 1);
    ColumnBuilder *column = &builder->columns[index];
    column->heading = heading_read(*title ? title : numbered);
    column->column = log_table_add_column(builder->table, *title ? title : numbered);
    column->column->has_title = *title;
    column->unit = column->heading.unit;
    column->labels = g_hash_table_new(g_str_hash, g_str_equal);
    if (!*title && builder->table->is_csv) /* a data frame's index */
        column->heading.role = COLUMN_IGNORED;
    /* Tools that list processes have their headings in capitals, and count KiB and CPU time. */
    if (!builder->separator || builder->table->is_csv || strpbrk(title, G_CSET_a_2_z))
        return;
    if (column->heading.is_kernels && !column->unit)
        column->heading.unit = column->unit = cell_unit("kib");
    if (index > 0 && g_str_has_prefix(title, "TIME"))
        column->heading.role = COLUMN_IGNORED;
    column->counts_minutes = g_str_equal(title, "ELAPSED");
}

TableBuilder *builder_new(const char *const *titles, size_t count, char separator,
                          char decimal_mark)
{
    TableBuilder *builder = g_new(TableBuilder, 1);
    *builder = (TableBuilder){.table = log_table_new(),
                              .count = count,
                              .separator = separator,
                              .decimal_mark = decimal_mark,
                              .ambiguous = g_array_new(FALSE, FALSE, sizeof(AmbiguousCell))};
    builder->table->is_csv =
        separator && separator != SEPARATOR_SPACE && separator != SEPARATOR_GAP;
    for (size_t i = 0; i <= count; i++)
        add_column(builder, i, i < count ? titles[i] : "time");
    return builder;
}

void builder_free(TableBuilder *builder)
{
    for (size_t i = 0; i <= builder->count; i++)
        g_hash_table_unref(builder->columns[i].labels);
    g_clear_pointer(&builder->table, log_table_free);
    g_array_unref(builder->ambiguous);
    g_free(builder);
}

static double label_index(ColumnBuilder *builder, const char *text)
{
    LogColumn *column = builder->column;
    if (!column->labels)
        column->labels = g_ptr_array_new_with_free_func(g_free);
    if (!g_hash_table_contains(builder->labels, text)) {
        char *label = g_strdup(text);
        g_ptr_array_add(column->labels, label);
        g_hash_table_insert(builder->labels, label, GUINT_TO_POINTER(column->labels->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(builder->labels, text)) - 1;
}

/* A time without a date that goes back by more than a quarter of a day has passed midnight. */
static double after_midnights(ColumnBuilder *column, double time)
{
    if (time < DAY && time < column->last_time - DAY / 4.0)
        time += DAY * ceil((column->last_time - DAY / 4.0 - time) / DAY);
    return column->last_time = time;
}

/* Returns what is wrong with the number, or NULL and the value in bytes or seconds. */
static const char *convert(TableBuilder *builder, ColumnBuilder *column, Cell *cell, bool first)
{
    char *decimal = &builder->decimal_mark;
    if (!(fabs(cell->value) <= 0x1p64))
        return "is not a finite number under 2^64; leave the cell empty where nothing was sampled";
    if (cell->mark && !cell->is_ambiguous && *decimal && cell->mark != *decimal)
        return "has another decimal mark than the numbers before it";
    if (cell->mark && !cell->is_ambiguous)
        *decimal = cell->mark;
    if (first && !column->unit)
        column->unit = cell->unit;
    if (!cell->unit && column->unit && !column->heading.unit && cell->value != 0)
        return "has no unit, unlike the cells above it";
    if (cell->unit && (!column->unit || cell->unit->quantity != column->unit->quantity))
        return "has another unit than its column; use one unit throughout";
    if (cell->is_ambiguous && cell->mark != *decimal)
        g_array_append_vals(builder->ambiguous,
                            &(AmbiguousCell){column, column->column->values->len, cell->mark}, 1);
    column->mixes_units |= cell->unit && cell->unit != column->unit;
    column->column->has_decimals |= cell->mark != 0;
    column->has_fractions |= cell->value != floor(cell->value);
    cell->value *= cell->unit ? cell->unit->factor : column->unit ? column->unit->factor : 1;
    return NULL;
}

/* A column keeps the kind of its first cell. Other cells are damage where the numbers matter. */
static bool add_cell(TableBuilder *builder, ColumnBuilder *column, const char *text, guint line,
                     GError **error)
{
    const ColumnRole role = column->heading.role;
    const bool matters = column_role_can_leak(role) || role == COLUMN_ITERATION ||
                         (role == COLUMN_UNKNOWN && column->kind == CELL_NUMBER &&
                          builder->separator != SEPARATOR_SPACE);
    Cell cell = column->counts_minutes ? cell_read_duration(text) : cell_read(text);
    const bool first = column->kind == CELL_EMPTY;
    column->first_line = first ? line : column->first_line;
    column->kind = first ? cell.kind : column->kind;
    const char *problem = NULL;
    if (column->kind == CELL_TEXT && !(matters && cell.kind == CELL_NUMBER))
        cell = (Cell){.kind = CELL_TEXT, .value = label_index(column, text)};
    else if (cell.kind != column->kind && (cell.kind != CELL_EMPTY || role == COLUMN_ITERATION))
        problem = "is not a number";
    else if (cell.kind == CELL_TIME)
        cell.value = after_midnights(column, cell.value);
    else if (cell.kind == CELL_NUMBER)
        problem = convert(builder, column, &cell, first);
    const bool follows_text = problem && cell.kind == CELL_NUMBER && column->column->labels;
    if (problem && matters)
        return line_fail(error, follows_text ? column->first_line : line,
                         "\"%.40s\" in column \"%.40s\" %s",
                         follows_text ? (const char *)column->column->labels->pdata[0] : text,
                         column->column->title, problem);
    const double value = problem || cell.kind == CELL_EMPTY ? NAN : cell.value;
    g_array_append_val(column->column->values, value);
    return true;
}

bool builder_add(TableBuilder *builder, const char *const *cells, guint line, double time,
                 GError **error)
{
    const size_t rows = builder->table->lines->len; /* iteration 0 has one too */
    if (rows > MOST_ITERATIONS || rows * builder->count > MOST_VALUES)
        return line_fail(error, line, "beyond the limit of %d million rows or %d million values",
                         MOST_ITERATIONS / 1000000, MOST_VALUES / 1000000);
    for (size_t i = 0; i < builder->count; i++)
        if (!add_cell(builder, &builder->columns[i], cells[i], line, error))
            return false;
    ColumnBuilder *times = &builder->columns[builder->count];
    time = isnan(time) ? NAN : after_midnights(times, time);
    g_array_append_val(times->column->values, time);
    g_array_append_val(builder->table->lines, line);
    return true;
}

/* Where no number shows the decimal mark, it is a point: unless semicolons separate the cells, or
 * a comma in a large unit is in question. */
static bool settle_ambiguous(const TableBuilder *builder, GError **error)
{
    for (guint i = 0; i < builder->ambiguous->len; i++) {
        const AmbiguousCell cell = g_array_index(builder->ambiguous, AmbiguousCell, i);
        const LogColumn *column = cell.column->column;
        const CellUnit *unit = cell.column->unit;
        const bool whole = unit && unit->quantity == QUANTITY_SIZE && unit->factor <= 1024;
        char decimal = builder->decimal_mark;
        if (!decimal && builder->separator != ';' && (cell.mark == '.' || whole))
            decimal = '.';
        if (!decimal && cell.column->heading.role != COLUMN_IGNORED)
            return line_fail(error, g_array_index(builder->table->lines, guint, cell.row),
                             "the \"%c\" in column \"%.40s\" is ambiguous: it may start decimals "
                             "or group thousands; give --decimal-mark with \".\" or \",\"",
                             cell.mark, column->title);
        double *value = &g_array_index(column->values, double, cell.row);
        *value = cell.mark == decimal ? *value : round(*value * 1000);
    }
    return true;
}

/* As MemTotal is. A total that changes is memory in use. */
static bool is_capacity(const ColumnBuilder *builder)
{
    return strstr(builder->heading.name, "total") &&
           log_values_are_constant(builder->column->values);
}

static ColumnRole final_role(const ColumnBuilder *column)
{
    const ColumnRole role = column->heading.role;
    const CellUnit *unit = column->unit;
    if (column->kind == CELL_TIME)
        return role == COLUMN_IGNORED ? role : COLUMN_TIME;
    if (unit && unit->quantity == QUANTITY_PERCENT) /* coarser than the size beside it */
        return role == COLUMN_MEMORY || role == COLUMN_SIZE ? COLUMN_UNKNOWN : COLUMN_IGNORED;
    if (unit && unit->quantity == QUANTITY_TIME && role == COLUMN_DOUBTFUL)
        return COLUMN_IGNORED;
    if (!unit || role <= COLUMN_DOUBTFUL || role == COLUMN_CACHE || column_role_falls(role))
        return role;
    if (unit->quantity == QUANTITY_TIME)
        return COLUMN_TIME;
    if (role == COLUMN_COUNTER || is_capacity(column)) /* "1,000 rows (2.5 MB)" */
        return COLUMN_UNKNOWN;
    return role == COLUMN_MEMORY ? role : COLUMN_SIZE;
}

/* A bare "5 MB / 8 MB" is memory and its limit, unless the second changes or is the smaller. Then
 * they may be what was read and what was written. */
static void doubt_bare_pair(LogColumn *first, LogColumn *second)
{
    if (first->has_title || first->role != COLUMN_SIZE || !g_str_equal(second->title, "total"))
        return;
    const guint last = second->values->len - 1;
    if (second->role == COLUMN_SIZE || log_value(second, last) < log_value(first, last))
        first->role = second->role = COLUMN_UNKNOWN;
}

static void scale(const LogColumn *column, double factor)
{
    for (guint row = 0; factor != 1 && row < column->values->len; row++)
        g_array_index(column->values, double, row) *= factor;
}

/* Converted values lose the unit in their name. Values left in kB, MB or GB keep or gain it. */
static void set_unit_and_name(const ColumnBuilder *builder, bool is_csv)
{
    LogColumn *column = builder->column;
    const Heading *heading = &builder->heading;
    const CellUnit *unit = builder->unit;
    const MetricInfo *info = metric_info(heading->name);
    g_autofree char *stem = g_strndup(heading->name, heading->stem_length);
    const bool sized = unit && unit->quantity == QUANTITY_SIZE;
    const bool vague = sized && unit->is_vague && !builder->mixes_units &&
                       !(heading->is_kernels && unit->factor == 1024);
    if (vague)
        scale(column, 1 / unit->factor);
    column->name = vague && !heading->unit ? g_strjoin("_", heading->name, unit->name, NULL)
                   : sized && !vague && (unit->factor > 1 || metric_info(stem))
                       ? g_steal_pointer(&stem)
                       : g_strdup(heading->name);
    const bool whole = !unit && !builder->has_fractions;
    column->unit = sized && !vague                            ? UNIT_BYTES
                   : whole && column->role == COLUMN_RESOURCE ? UNIT_COUNT
                   : whole && info && is_csv                  ? info->unit
                                                              : UNIT_UNKNOWN;
    column->is_clock = builder->kind == CELL_TIME;
    column->seconds = column->is_clock || (unit && unit->quantity == QUANTITY_TIME) ? 1 : 0;
}

LogTable *builder_finish(TableBuilder *builder, GError **error)
{
    if (!settle_ambiguous(builder, error))
        return NULL;
    builder->columns[builder->count].kind = CELL_TIME;
    for (size_t i = 0; i <= builder->count; i++) {
        builder->columns[i].column->role = final_role(&builder->columns[i]);
        if (i > 0)
            doubt_bare_pair(builder->columns[i - 1].column, builder->columns[i].column);
    }
    for (size_t i = 0; i <= builder->count; i++) {
        set_unit_and_name(&builder->columns[i],
                          builder->separator && builder->separator != SEPARATOR_SPACE);
    }
    return g_steal_pointer(&builder->table);
}
