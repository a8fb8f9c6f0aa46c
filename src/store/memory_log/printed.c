/* A line's outline is its text with a mark in place of each value. The outline gives each value its
 * title, and lines whose values have the same titles form a table. */
#include "store/memory_log/reader.h"

enum {
    MOST_OUTLINES = 16 * 1024, /* that are remembered */
    MOST_STRAY_SIZES = 20,     /* as a program prints of its device when it starts */
};

#define WHOLE_MARK "\1"
#define NUMBER_MARK "\2"
#define TIME_MARK "\3"
#define MARKS WHOLE_MARK NUMBER_MARK TIME_MARK

/* A comma is part of a number where it groups thousands, or where nothing suggests a list. */
#define NUMBER_PATTERN                                                                             \
    "-?(?:[1-9]\\d{0,2}(?:(?:'|\u00a0|\u202f|\u2009)\\d{3})+(?:[.,]\\d+)?|(?<!\\d,)[1-9]\\d{0,2}(" \
    "?:,\\d{3})+(?:\\.\\d+)?(?!,?\\d)|(?<=[\\s;=:])\\d+,\\d+(?![,.]?"                              \
    "\\d)"                                                                                         \
    "|\\d+,\\d+(?=" UNIT_PATTERN "\\b)|\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)"
/* "0:07" may be hours or minutes, so it is passed over as text. */
#define SHORT_TIME "\\d+:\\d\\d(?:\\.\\d+)?(?!\\d|" UNIT_PATTERN "\\b)(*SKIP)(*FAIL)"
/* As Prometheus writes them after a name. They say whose the value is. */
#define LABELS "\\{\\w+=\"[^{}]*\\}"
/* A value is no part of a word. From U+0800 on, as in Chinese, no space need stand between. */
#define VALUE_PATTERN                                                                              \
    LABELS "(*SKIP)(*FAIL)|(?<![A-Za-z0-9_.-])(?:" TIME_PATTERN "|" SHORT_TIME                     \
           "|" NUMBER_PATTERN UNIT_PATTERN "?)"                                                    \
           "(?!\\.?[A-Za-z0-9_\\xc2-\\xdf])"
#define LETTERS "A-Za-z\\x80-\\xff"
/* Up to two words, or one before "=": "heap used:", "rss=". A log's level is no name, nor is a lone
 * capital such as a process's state. */
#define SHORT_NAME                                                                                 \
    "(?!(?:INFO|DEBUG|WARN|WARNING|[A-Z]) )(?:[" LETTERS "]+ (?!\\S+=))?[" LETTERS                 \
    "][\\w.%" LETTERS "-]*"
/* A longer one whose first word matters: "Free GPU memory after launch". */
#define FREE_NAME                                                                                  \
    "(?i:(?:free|available|remaining) (?:\\w+ ){0,2}(?:mem|v?ram|heap)\\w*(?: "                    \
    "\\(?(?!us[ea]|rss|alloc)\\w+){0,3})"
/* Either stands before the value, with any unit: "RSS (kB)". Of "free/total", the first counts. */
#define NAME_BEFORE                                                                                \
    "(?<![\\w./" LETTERS "-])((?:" FREE_NAME "|" SHORT_NAME                                        \
    ")(?: ?[[(]\\w+[])])?)(?:/(?i:total|max|limit))?[\\s\"':=#(]*$"
/* Failing those, a word after it that does not name the next: "100 MB used,". */
#define NAME_AFTER                                                                                 \
    "^ (?![A-Z][ +<])([" LETTERS "][\\w" LETTERS "]*+)(?![(/]|(?! of )(?: [" LETTERS               \
    "]+)?\\s*[:=\\d" MARKS "]"                                                                     \
    ")"
/* A word after it that adds to a name before it: "GPU memory: 100 MB free,". */
#define STATE_AFTER "^ (free|available|remaining|left|used|total)(?:[,;)]| (?:/|of|out of) |\\s*$)"
/* In "Memory after 100 runs: 5 MB" and "Memory 3: 5 MB", the first words name the second number. */
#define INDEX_BEFORE                                                                               \
    "(?:(?<![:=]|[:=] )" WHOLE_MARK "\\)? ?:|\\b(?i:after|at) " WHOLE_MARK                         \
    " [A-Za-z ]+[^s]s(?: is)? ?[:=]?)\\s*$"

typedef struct {
    LogTable *table; /* its last columns hold the other words, the last time and the last counter */
    bool is_counter; /* the line's only number counts iterations, as in "round 3" */
    char words[];    /* that name no value, such as whose line it is */
} Outline;

typedef struct {
    GPtrArray *tables;       /* LogTable */
    GHashTable *titled;      /* the same, by their titles */
    GHashTable *outlines;    /* Outline, by its text */
    GString *time, *counter; /* the last on any line so far */
} Reader;

/* Returns the name of the value at `mark`, and adds the other words from `gap` on to `words`. */
static char *name_of(const char *gap, const char *mark, GString *words)
{
    static GRegex *before, *after, *state;
    const bool has_labels = mark - gap > 3 && g_str_has_prefix(mark - 3, "\"} ");
    const char *labels = has_labels ? memchr(gap, '{', (size_t)(mark - gap)) : NULL;
    const char *end = labels ? labels : mark, *near = end - MIN(end - gap, LONGEST_HEADING);
    g_autofree char *leading = g_strndup(near, (size_t)(end - near));
    g_autofree char *first = text_find(&before, NAME_BEFORE, leading);
    g_autofree char *second =
        first ? text_find(&state, STATE_AFTER, mark + 1) : text_find(&after, NAME_AFTER, mark + 1);
    g_string_append_len(words, end, mark - end);
    g_string_append_len(words, gap,
                        (first ? near + (g_strrstr(leading, first) - leading) : end) - gap);
    const bool is_speed = g_str_has_prefix(mark + 1, "/sec") ||
                          (g_str_has_prefix(mark + 1, "/s") && !g_ascii_isalpha(mark[3]));
    return g_strstrip(g_strconcat(first ? first : "", second ? " " : "", second ? second : "",
                                  is_speed ? SPEED_SUFFIX : "", NULL));
}

static GPtrArray *titles_of(const char *outline, GString *words)
{
    static GRegex *index_before;
    GPtrArray *titles = g_ptr_array_new_with_free_func(g_free);
    const char *gap = outline;
    for (const char *mark; (mark = strpbrk(gap, MARKS)); gap = mark + 1) {
        char *title = *mark == *TIME_MARK ? g_strdup("time") : name_of(gap, mark, words);
        char **last = titles->len > 0 ? (char **)&titles->pdata[titles->len - 1] : NULL;
        const char *near = mark - MIN(mark - outline, LONGEST_HEADING);
        g_autofree char *leading = g_strndup(near, (size_t)(mark - near));
        if (last && !*title && gap + strspn(gap, " /") == mark && gap[strspn(gap, " ")] == '/') {
            g_free(title); /* of "5 MB / 8 MB", the second is the first's total */
            title = g_strchug(g_strconcat(*last, " total", NULL));
        } else if (last && text_matches(&index_before, INDEX_BEFORE, leading) &&
                   column_role_can_leak(heading_read(*last).role)) {
            g_free(title);
            title = *last;
            *last = g_strdup("index");
        }
        g_ptr_array_add(titles, title);
    }
    g_strstrip(g_strdelimit(g_string_append(words, gap)->str, "[](){}\"':=,|", ' '));
    return titles;
}

static Outline *outline_new(const Reader *reader, const char *text)
{
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GPtrArray) titles = titles_of(text, words);
    Outline *outline = g_malloc0(sizeof *outline + words->len + 1);
    g_strlcpy(outline->words, words->str, words->len + 1);
    const guint numbers = titles->len - (strchr(text, *TIME_MARK) != NULL);
    const ColumnRole role = numbers == 1 && strchr(text, *WHOLE_MARK)
                                ? heading_read(titles->pdata[titles->len - 1]).role
                                : COLUMN_UNKNOWN;
    outline->is_counter = role == COLUMN_COUNTER || role == COLUMN_ITERATION;
    if (numbers == 0 || outline->is_counter)
        return outline;
    g_ptr_array_add(titles, g_strdup("text\ntime\ncounter"));
    g_ptr_array_add(titles, NULL);
    char *key = g_strjoinv("\n", (char **)titles->pdata);
    g_auto(GStrv) all = g_strsplit(key, "\n", -1);
    if (!(outline->table = g_hash_table_lookup(reader->titled, key)))
        g_ptr_array_add(reader->tables, outline->table = log_table_new(all));
    g_hash_table_insert(reader->titled, key, outline->table);
    return outline;
}

/* Titles are slow to find, so they are found once for each outline. */
static const Outline *outline_of(const Reader *reader, const char *text)
{
    Outline *outline = g_hash_table_lookup(reader->outlines, text);
    if (!outline && g_hash_table_size(reader->outlines) == MOST_OUTLINES)
        g_hash_table_remove_all(reader->outlines);
    if (!outline)
        g_hash_table_insert(reader->outlines, g_strdup(text), outline = outline_new(reader, text));
    return outline;
}

static void add_line(const Reader *reader, const char *line, guint number)
{
    static GRegex *pattern;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = text_match(&pattern, VALUE_PATTERN, line);
    int end = 0;
    for (int from, gap = 0; values->len < MOST_CELLS && g_match_info_matches(match) &&
                            g_match_info_fetch_pos(match, 0, &from, &end);
         gap = end, g_match_info_next(match, NULL)) {
        char *value = g_match_info_fetch(match, 0);
        g_ptr_array_add(values, value);
        g_string_append_len(text, line + gap, from - gap);
        g_string_append(text, strchr(value, ':')                        ? TIME_MARK
                              : value[strspn(value, G_CSET_DIGITS ",")] ? NUMBER_MARK
                                                                        : WHOLE_MARK);
        if (strchr(value, ':'))
            g_string_assign(reader->time, value);
    }
    const Outline *outline = outline_of(reader, g_string_append(text, line + end)->str);
    if (outline->is_counter)
        g_string_assign(reader->counter, values->pdata[values->len - 1]);
    if (!outline->table)
        return;
    LogColumn *column = outline->table->columns;
    for (guint i = 0; i < values->len; i++)
        column_add_cell(column++, values->pdata[i]);
    column_add_cell(column++, outline->words);
    column_add_cell(column++, strstr(text->str, TIME_MARK) ? "" : reader->time->str);
    column_add_cell(column, reader->counter->str);
    g_array_append_val(outline->table->lines, number);
}

/* A table with a column for each group. GLib cannot list the groups' names, so they are looked for
 * in the pattern's text. */
static LogTable *table_of_groups(const GRegex *match)
{
    static GRegex *names;
    g_auto(GStrv) titles = g_new0(char *, (size_t)g_regex_get_capture_count(match) + 1);
    g_autoptr(GMatchInfo) found =
        text_match(&names, "\\(\\?P?<(\\w+)>", g_regex_get_pattern(match));
    for (; g_match_info_matches(found); g_match_info_next(found, NULL)) {
        g_autofree char *name = g_match_info_fetch(found, 1);
        const int group = g_regex_get_string_number(match, name);
        if (group > 0 && !titles[group - 1])
            titles[group - 1] = g_steal_pointer(&name);
    }
    for (int i = 0; i < g_regex_get_capture_count(match); i++)
        titles[i] = titles[i] ? titles[i] : g_strdup("");
    return log_table_new(titles);
}

static void add_groups(LogTable *table, const GMatchInfo *found, guint number)
{
    for (int i = 0; table->columns[i].title; i++) {
        g_autofree char *cell = g_match_info_fetch(found, i + 1);
        column_add_cell(&table->columns[i], cell ? g_strstrip(cell) : "");
    }
    g_array_append_val(table->lines, number);
}

/* The counter on other lines counts a table's iterations only if it rises from each row to the
 * next. */
static void check_counter(const LogTable *table)
{
    LogColumn *counter = table->columns + log_table_count(table, COLUMN_NO_SIZE, COLUMN_NAME) - 1;
    for (guint row = 1; row < table->lines->len; row++)
        if (!(log_value(counter, row) > log_value(counter, row - 1)))
            counter->role = COLUMN_IGNORED;
}

/* A line whose words differ each time, as in "after NAME: 5 MB", is a table of one row. Their sizes
 * may be memory, so they become one table, in which a rise keeps the log from being clean. */
static LogTable *table_of_stray_sizes(const GPtrArray *tables, char decimal_mark)
{
    g_autoptr(LogTable) stray = log_table_new((char *[]){(char *)"other_sizes", NULL});
    for (guint i = 0; i < tables->len; i++) {
        const LogTable *table = tables->pdata[i];
        const LogColumn *column = table->columns;
        for (; column->title; column++) {
            const CellUnit *unit =
                cell_read(column->cells->str, decimal_mark ? decimal_mark : '.').unit;
            if (unit && unit->quantity == QUANTITY_SIZE)
                break;
        }
        if (column->title && table->lines->len < FEWEST_ROWS) {
            column_add_cell(stray->columns, column->cells->str);
            g_array_append_vals(stray->lines, table->lines->data, 1);
        }
    }
    const bool is_read =
        stray->lines->len > MOST_STRAY_SIZES && table_read_values(stray, 0, decimal_mark, NULL);
    stray->columns->role = COLUMN_DOUBTFUL;
    return is_read ? g_steal_pointer(&stray) : NULL;
}

static int most_lines_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(LogTable *const *)b)->lines->len - (int)(*(LogTable *const *)a)->lines->len;
}

void add_printed_tables(GPtrArray *tables, LineCursor cursor, const GRegex *match,
                        char decimal_mark, GError **error)
{
    g_autoptr(GHashTable) titled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) outlines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) line = g_string_new(NULL), time = g_string_new(NULL),
                       counter = g_string_new(NULL);
    const Reader reader = {tables, titled, outlines, time, counter};
    const bool has_groups = match && g_regex_get_capture_count(match) > 0;
    if (has_groups)
        g_ptr_array_add(tables, table_of_groups(match));
    while (line_next(&cursor, line, error)) {
        g_autoptr(GMatchInfo) found = NULL;
        if (match && !g_regex_match(match, line->str, 0, &found))
            continue;
        if (has_groups)
            add_groups(tables->pdata[0], found, cursor.line);
        else
            add_line(&reader, line->str, cursor.line);
    }
    g_autoptr(LogTable) stray = table_of_stray_sizes(tables, decimal_mark);
    g_ptr_array_sort(tables, most_lines_first);
    while (tables->len > 0 &&
           ((LogTable *)tables->pdata[tables->len - 1])->lines->len < FEWEST_ROWS)
        g_ptr_array_remove_index(tables, tables->len - 1);
    for (guint i = 0; !*error && i < tables->len; i++)
        if (table_read_values(tables->pdata[i], 0, decimal_mark, error) && !has_groups)
            check_counter(tables->pdata[i]);
    if (stray && tables->len > 0)
        g_ptr_array_add(tables, g_steal_pointer(&stray));
}
