#include "store/memory_log/reader.h"

#include <math.h>

enum { MOST_VALUES = 20 * MOST_ITERATIONS, DAY = 24 * 3600, DECIDING_CELLS = 3 };

/* How one column's cells are read. */
typedef struct {
    Heading heading;
    Cell (*read)(const char *text, char decimal_mark);
    char separator, decimal_mark; /* the mark is 0 where nothing shows it */
    const CellUnit *unit;         /* the heading's, or the first number's */
    bool has_letter_unit;         /* "4k" and "5m" may be sizes, or thousands and minutes */
    bool mixes_units, has_fractions;
} Format;

/* The cell after `text`, or NULL. */
static const char *next_cell(const LogColumn *column, const char *text)
{
    text += strlen(text) + 1;
    return text < column->cells->str + column->cells->len ? text : NULL;
}

/* The first number that has only one reading, such as "1,5", shows the mark. Otherwise 0. */
static char find_decimal_mark(const LogTable *table)
{
    for (const LogColumn *column = table->columns; column->title; column++)
        for (const char *text = column->cells->str; text; text = next_cell(column, text)) {
            const bool has_mark = strpbrk(text, ".,") && !strchr(text, ':');
            if (has_mark && cell_read(text, '.').kind != cell_read(text, ',').kind)
                return cell_read(text, '.').kind == CELL_NUMBER ? '.' : ',';
        }
    return 0;
}

/* Lists of processes have their headings in capitals, and count KiB, CPU time and minutes. */
static Format format_of(const LogTable *table, const LogColumn *column, char separator, char mark)
{
    Format format = {heading_read(column->title), cell_read, separator, .decimal_mark = mark};
    const bool is_listed = separator && !table->is_csv && !strpbrk(column->title, G_CSET_a_2_z);
    if (is_listed && format.heading.is_kernels && !format.heading.unit)
        format.heading.unit = cell_unit("kib");
    if (is_listed && g_str_equal(column->title, "ELAPSED"))
        format.read = cell_read_duration;
    if ((is_listed && column != table->columns && g_str_has_prefix(column->title, "TIME")) ||
        (table->is_csv && column == table->columns &&
         !column->has_title)) /* the second is a data frame's index */
        format.heading.role = COLUMN_IGNORED;
    format.unit = format.heading.unit;
    return format;
}

/* A column has the kind that most of its first cells have. Memory holds numbers if any cell is one.
 */
static void find_kind(LogColumn *column, Format *format)
{
    const bool can_leak = column_role_can_leak(format->heading.role);
    guint votes[CELL_NUMBER + 1] = {0};
    for (const char *text = column->cells->str; text && (votes[column->kind] < DECIDING_CELLS ||
                                                         (can_leak && column->kind != CELL_NUMBER));
         text = next_cell(column, text)) {
        const Cell cell = format->read(text, format->decimal_mark ? format->decimal_mark : '.');
        votes[cell.kind] += cell.kind != CELL_EMPTY;
        if (can_leak ? cell.kind > column->kind : votes[cell.kind] > votes[column->kind])
            column->kind = cell.kind;
        format->unit = format->unit || votes[CELL_NUMBER] > 1 ? format->unit : cell.unit;
    }
}

static void read_labels(LogColumn *column)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *text = column->cells->str; text; text = next_cell(column, text)) {
        const char *first = g_hash_table_lookup(known, text);
        if (!first)
            g_hash_table_add(known, (char *)(first = text));
        g_array_append_vals(column->values, &(double){(double)(first - column->cells->str)}, 1);
    }
    column->varies = g_hash_table_size(known) > 1;
}

/* Returns what is wrong with a number, or NULL. Where nothing shows the decimal mark it is a point,
 * unless semicolons separate the cells, or a comma in a large unit is in question. */
static const char *check_number(const Format *format, const char *text, Cell cell)
{
    const CellUnit *unit = format->unit;
    const bool is_whole = unit && unit->quantity == QUANTITY_SIZE && unit->factor <= 1024;
    if (!(fabs(cell.value) <= 0x1p64))
        return "is not a finite number under 2^64; leave the cell empty where nothing was sampled";
    if (!format->decimal_mark && strpbrk(text, format->separator == ';' ? ".,"
                                               : is_whole               ? ""
                                                                        : ","))
        return "is ambiguous: its mark may start decimals or group thousands; give --decimal-mark "
               "with \".\" or \",\"";
    if (!cell.unit && unit && !format->heading.unit && cell.value != 0)
        return "has no unit, unlike the cells above it";
    if (cell.unit && (!unit || cell.unit->quantity != unit->quantity))
        return "has another unit than its column; use one unit throughout";
    if (cell.unit && !format->separator && *text == '0' && strspn(text, G_CSET_DIGITS) == 3 &&
        g_str_has_prefix(format->heading.name, "column_"))
        return "ends a number whose digits are grouped by spaces; print it without them";
    return NULL;
}

/* Returns what is wrong with the cell, or NULL and its value in bytes or seconds. */
static const char *read_value(const LogColumn *column, Format *format, const char *text,
                              double *value)
{
    const Cell cell = format->read(text, format->decimal_mark ? format->decimal_mark : '.');
    if (cell.kind == CELL_EMPTY && format->heading.role != COLUMN_ITERATION)
        return NULL;
    if (cell.kind != column->kind)
        return cell_read(text, format->decimal_mark == ',' ? '.' : ',').kind == CELL_NUMBER
                   ? "has another decimal mark than the other numbers"
                   : "is not a number";
    const char *problem = cell.kind == CELL_NUMBER ? check_number(format, text, cell) : NULL;
    const CellUnit *unit = cell.unit || cell.kind == CELL_TIME ? cell.unit : format->unit;
    format->has_letter_unit |= cell.unit && strchr("KMGTkmgt", text[strlen(text) - 1]);
    format->mixes_units |= unit != format->unit;
    format->has_fractions |= cell.value != floor(cell.value);
    *value = problem ? NAN : cell.value * (unit ? unit->factor : 1);
    return problem;
}

/* A bad cell is refused where its column could be memory, and is otherwise left empty. A time
 * without a date that goes back by more than a quarter of a day has passed midnight. */
static bool read_numbers(const LogTable *table, LogColumn *column, Format *format, GError **error)
{
    const ColumnRole role = format->heading.role;
    const bool matters =
        column->kind == CELL_NUMBER && (column_role_can_leak(role) || role == COLUMN_ITERATION ||
                                        (role == COLUMN_UNKNOWN && format->separator != ' '));
    double last = NAN;
    for (const char *text = column->cells->str; text; text = next_cell(column, text)) {
        double value = NAN;
        const char *problem = read_value(column, format, text, &value);
        if (problem && matters)
            return line_fail(error, g_array_index(table->lines, guint, column->values->len),
                             "\"%.40s\" in column \"%.40s\" %s", text, column->title, problem);
        if (column->kind == CELL_TIME && value < DAY && value < last - DAY / 4.0)
            value += DAY * ceil((last - DAY / 4.0 - value) / DAY);
        column->varies |= islessgreater(value, last);
        last = isnan(value) ? last : value;
        g_array_append_val(column->values, value);
    }
    return true;
}

/* The cells' kind and unit can overrule a heading. A total that stays the same is a capacity. */
static ColumnRole role_of(const LogColumn *column, const Format *format)
{
    const ColumnRole role = format->heading.role;
    const CellUnit *unit = format->unit;
    if (column->kind != CELL_NUMBER)
        return column->kind == CELL_TIME && role > COLUMN_IGNORED ? COLUMN_TIME
               : column->kind == CELL_TEXT && (role >= COLUMN_PID || role == COLUMN_NO_SIZE)
                   ? role
                   : COLUMN_IGNORED;
    if (unit && unit->quantity == QUANTITY_PERCENT) /* coarser than the size beside it */
        return role == COLUMN_MEMORY || role == COLUMN_SIZE ? COLUMN_UNKNOWN
               : role == COLUMN_DOUBTFUL                    ? role
                                                            : COLUMN_IGNORED;
    if (unit && unit->quantity == QUANTITY_TIME)
        return role <= COLUMN_DOUBTFUL ? COLUMN_IGNORED : COLUMN_TIME;
    if (format->has_letter_unit && (role == COLUMN_NO_SIZE || role == COLUMN_TIME))
        return COLUMN_DOUBTFUL;
    if (role == COLUMN_NO_SIZE) /* "CPU: 500 MB" */
        return unit ? COLUMN_SIZE : COLUMN_IGNORED;
    if (unit && role == COLUMN_COUNTER) /* "1,000 rows (2.5 MB)" */
        return COLUMN_UNKNOWN;
    if (unit && !column->varies && strstr(format->heading.name, "total"))
        return COLUMN_IGNORED;
    const bool is_vague = role == COLUMN_UNKNOWN || role == COLUMN_RESOURCE || role > COLUMN_MEMORY;
    return !unit || !is_vague ? role : format->has_letter_unit ? COLUMN_UNKNOWN : COLUMN_SIZE;
}

/* Converted values lose the unit in their name. Values left in kB, MB or GB keep or gain it. */
static void set_unit_and_name(LogColumn *column, const Format *format)
{
    const Heading *heading = &format->heading;
    const CellUnit *unit = format->unit;
    const MetricInfo *info =
        format->separator && format->separator != ' ' ? metric_info(heading->name) : NULL;
    g_autofree char *stem = g_strndup(heading->name, heading->stem_length);
    const bool sized = column->kind == CELL_NUMBER && unit && unit->quantity == QUANTITY_SIZE;
    const bool vague = sized && unit->is_vague && !format->mixes_units &&
                       !(heading->is_kernels && unit->factor == 1024);
    for (guint row = 0; vague && row < column->values->len; row++)
        g_array_index(column->values, double, row) /= unit->factor;
    column->name = vague && !heading->unit ? g_strjoin("_", heading->name, unit->name, NULL)
                   : sized && !vague && (unit->factor > 1 || metric_info(stem))
                       ? g_steal_pointer(&stem)
                       : g_strdup(heading->name);
    const bool whole = !unit && !format->has_fractions;
    column->unit = sized && !vague                            ? UNIT_BYTES
                   : whole && column->role == COLUMN_RESOURCE ? UNIT_COUNT
                   : whole && info                            ? info->unit
                                                              : UNIT_UNKNOWN;
    column->seconds = column->kind == CELL_TIME || (unit && unit->quantity == QUANTITY_TIME);
}

/* A bare "5 MB / 8 MB" is memory and its limit, unless the second changes or is the smaller. Then
 * they may be what was read and what was written. */
static void doubt_bare_pair(LogColumn *first, LogColumn *second)
{
    const guint last = first->values->len - 1;
    if (!first->has_title && g_str_equal(second->title, "total") &&
        (second->varies || log_value(second, last) < log_value(first, last)))
        first->role = second->role = COLUMN_UNKNOWN;
}

bool table_read_values(LogTable *table, char separator, char decimal_mark, GError **error)
{
    const char mark = decimal_mark ? decimal_mark : find_decimal_mark(table);
    const size_t rows = table->lines->len - 1; /* iteration 0 has one too */
    for (LogColumn *column = table->columns; column->title; column++) {
        if (rows > MOST_ITERATIONS || rows * (size_t)(column - table->columns) > MOST_VALUES)
            return fail(error, STATUS_BAD_INPUT,
                        "beyond the limit of %d million rows or %d million values",
                        MOST_ITERATIONS / 1000000, MOST_VALUES / 1000000);
        Format format = format_of(table, column, separator, mark);
        find_kind(column, &format);
        if (column->kind == CELL_TEXT)
            read_labels(column);
        else if (!read_numbers(table, column, &format, error))
            return false;
        column->role = role_of(column, &format);
        set_unit_and_name(column, &format);
        if (column > table->columns)
            doubt_bare_pair(column - 1, column);
    }
    return true;
}
