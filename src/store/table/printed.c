#include "store/table/printed.h"

#include "base/text.h"
#include "store/table/builder.h"
#include "store/table/heading.h"

#include <math.h>
#include <string.h>

enum { MOST_SHAPES = 64, FEWEST_LINES = 3 };

/* A comma is part of a number where it groups thousands, or where nothing suggests a list. */
#define NUMBER_PATTERN                                                                             \
    "-?(?:[1-9]\\d{0,2}(?:(?:'|\u00a0|\u202f|\u2009)\\d{3})+(?:[.,]\\d+)?|(?<!\\d,)[1-9]\\d{0,2}(" \
    "?:,\\d{3})+(?:\\.\\d+)?(?!,?\\d)|(?<=[\\s;=:])\\d+,\\d+(?![,.]?"                              \
    "\\d)"                                                                                         \
    "|\\d+,\\d+(?=" UNIT_PATTERN "\\b)|\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)"
/* "0:07" may be hours or minutes, so it is passed over as text. */
#define SHORT_TIME "\\d+:\\d\\d(?:\\.\\d+)?(?!\\d|" UNIT_PATTERN "\\b)(*SKIP)(*FAIL)"
#define VALUE_PATTERN                                                                              \
    "(?<![\\w.-])(?:" TIME_PATTERN "|" SHORT_TIME "|" NUMBER_PATTERN UNIT_PATTERN "?)(?!\\w|\\."   \
    "\\w)"
#define LETTERS "A-Za-z\\x80-\\xff"
/* Up to two words before a value, or one before "=": "heap used:", "RSS (kB)", "rss=". A log's
 * level is no name, nor is a lone capital such as a process's state. */
#define NAME_BEFORE                                                                                \
    "(?<![\\w./" LETTERS "-])(?!(?:INFO|DEBUG|WARN|WARNING|[A-Z]) )((?:[" LETTERS                  \
    "]+ (?!\\S+=))?[" LETTERS "][\\w.%" LETTERS "-]*"                                              \
    "(?: ?[[(]\\w+[])])?)[\\s\"':=#(]*$"
/* Failing those, a word after it that does not name the next: "100 MB used,". */
#define NAME_AFTER                                                                                 \
    "^ (?![A-Z] )([" LETTERS "][\\w" LETTERS "]*+)(?![(/]|(?: [" LETTERS "]+)?\\s*[:=\\d])"
/* A word after it that adds to a name before it: "GPU memory: 100 MB free,". */
#define STATE_AFTER "^ (free|available|remaining|left|used|total)(?:[,;)]| (?:/|of|out of) |\\s*$)"

/* A line as a row. The last cell has the words that name no value, such as whose line it is. */
typedef struct {
    GPtrArray *titles;
    GPtrArray *cells;
} PrintedRow;

static void printed_row_clear(PrintedRow *row)
{
    g_ptr_array_unref(row->titles);
    g_ptr_array_unref(row->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrintedRow, printed_row_clear)

static char *word_of(const GMatchInfo *match)
{
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

/* Finds the name of the value between `from` and `to`, and adds the words before it to `rest`. */
static char *name_of(const char *gap, const char *from, const char *to, GString *rest)
{
    static GRegex *before, *after, *state;
    const char *near = MAX(gap, from - MIN(from - gap, LONGEST_HEADING));
    g_autofree char *words = g_strndup(near, (size_t)(from - near));
    g_autoptr(GMatchInfo) leading = text_match(&before, NAME_BEFORE, words);
    int start = (int)(from - near);
    if (g_match_info_matches(leading))
        g_match_info_fetch_pos(leading, 1, &start, NULL);
    g_string_append_len(rest, gap, near + start - gap);
    g_autofree char *next = g_strndup(to, LONGEST_HEADING);
    g_autoptr(GMatchInfo) trailing = g_match_info_matches(leading)
                                         ? text_match(&state, STATE_AFTER, next)
                                         : text_match(&after, NAME_AFTER, next);
    g_autofree char *first = word_of(leading), *second = word_of(trailing);
    return g_strstrip(g_strjoin(" ", first, second, NULL));
}

/* Of "5 MB / 8 MB", the second is the first's total. */
static char *title_of(const PrintedRow *row, const char *gap, const char *from, const char *to,
                      GString *rest)
{
    if (memchr(from, ':', (size_t)(to - from)))
        return g_strdup("time");
    const GPtrArray *titles = row->titles;
    const bool is_second = titles->len > 0 && gap + strspn(gap, " /") == from &&
                           memchr(gap, '/', (size_t)(from - gap));
    char *name = name_of(gap, from, to, rest);
    if (*name || !is_second)
        return name;
    g_free(name);
    return g_strstrip(g_strconcat(titles->pdata[titles->len - 1], " total", NULL));
}

static PrintedRow split_line(const char *line)
{
    static GRegex *values;
    PrintedRow row = {g_ptr_array_new_with_free_func(g_free),
                      g_ptr_array_new_with_free_func(g_free)};
    GString *rest = g_string_new(NULL);
    const char *gap = line;
    g_autoptr(GMatchInfo) match = text_match(&values, VALUE_PATTERN, line);
    for (int from, to; row.cells->len + 1 < MOST_CELLS && g_match_info_matches(match) &&
                       g_match_info_fetch_pos(match, 0, &from, &to);
         g_match_info_next(match, NULL)) {
        g_ptr_array_add(row.cells, g_match_info_fetch(match, 0));
        g_ptr_array_add(row.titles, title_of(&row, gap, line + from, line + to, rest));
        gap = line + to;
    }
    g_string_append(rest, gap);
    g_ptr_array_add(row.titles, g_strdup("text"));
    g_ptr_array_add(row.cells,
                    g_strstrip(g_strdelimit(g_string_free(rest, FALSE), "[](){}\"':=,|", ' ')));
    return row;
}

typedef struct {
    LineCursor before;
    double time; /* the last on any line so far, or NAN */
} PrintedLine;

/* An array of PrintedLine for each shape. */
static GPtrArray *group_by_shape(LineCursor cursor, GError **error)
{
    GPtrArray *shapes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (PrintedLine line = {cursor, NAN}; line_next(&cursor, text, error); line.before = cursor) {
        g_auto(PrintedRow) row = split_line(text->str);
        const double time = strchr(text->str, ':') ? cell_find_time(text->str) : NAN;
        line.time = isnan(time) ? line.time : time;
        if (row.cells->len < 2U + !isnan(time))
            continue;
        g_ptr_array_add(row.titles, NULL);
        char *shape = g_strjoinv("\n", (char **)row.titles->pdata);
        GArray *lines = g_hash_table_lookup(known, shape);
        if (!lines)
            g_ptr_array_add(shapes, lines = g_array_new(FALSE, FALSE, sizeof(PrintedLine)));
        g_hash_table_insert(known, shape, lines);
        g_array_append_val(lines, line);
    }
    return shapes;
}

/* Nobody writes a size as "010 kB", so the number before it holds its thousands. */
static bool check_grouping(const PrintedRow *row, guint line, GError **error)
{
    for (guint i = 1; i + 1 < row->cells->len; i++) {
        const char *cell = row->cells->pdata[i];
        if (*cell == '0' && strspn(cell, G_CSET_DIGITS) == 3 && cell_read(cell).unit &&
            !*(const char *)row->titles->pdata[i])
            return line_fail(error, line,
                             "\"%.40s\" ends a number whose digits are grouped by spaces, which "
                             "also separate numbers; print it without them",
                             cell);
    }
    return true;
}

static LogTable *table_of(const GArray *lines, char decimal_mark, GError **error)
{
    g_autoptr(TableBuilder) builder = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        PrintedLine line = g_array_index(lines, PrintedLine, i);
        line_next(&line.before, text, NULL);
        g_auto(PrintedRow) row = split_line(text->str);
        if (!check_grouping(&row, line.before.line, error))
            return NULL;
        if (!builder)
            builder = builder_new((const char *const *)row.titles->pdata, row.titles->len, 0,
                                  decimal_mark);
        if (!builder_add(builder, (const char *const *)row.cells->pdata, line.before.line,
                         line.time, error))
            return NULL;
    }
    return builder_finish(builder, error);
}

static int most_lines_first(gconstpointer a, gconstpointer b)
{
    const guint left = (*(GArray *const *)a)->len, right = (*(GArray *const *)b)->len;
    return (left < right) - (left > right);
}

GPtrArray *printed_tables(LineCursor start, char decimal_mark, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) shapes = group_by_shape(start, &cause);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)log_table_free);
    g_ptr_array_sort(shapes, most_lines_first);
    for (guint i = 0; !cause && i < MIN(shapes->len, MOST_SHAPES); i++) {
        const GArray *lines = shapes->pdata[i];
        LogTable *table = lines->len >= FEWEST_LINES ? table_of(lines, decimal_mark, &cause) : NULL;
        if (table)
            g_ptr_array_add(tables, table);
    }
    if (!cause)
        return g_steal_pointer(&tables);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}
