#include "store/table/table.h"

#include "util/util.h"

#include <string.h>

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
/* It is no part of a word. From U+0800 on, as in Chinese, no space need stand between the two. */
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
    "^ (?![A-Z] )([" LETTERS "][\\w" LETTERS "]*+)(?![(/]|(?! of )(?: [" LETTERS "]+)?\\s*[:=\\d]" \
    ")"
/* A word after it that adds to a name before it: "GPU memory: 100 MB free,". */
#define STATE_AFTER "^ (free|available|remaining|left|used|total)(?:[,;)]| (?:/|of|out of) |\\s*$)"

void printed_row_clear(PrintedRow *row)
{
    g_clear_pointer(&row->titles, g_ptr_array_unref);
    g_clear_pointer(&row->cells, g_ptr_array_unref);
    g_clear_pointer(&row->starts, g_array_unref);
}

static PrintedRow row_new(void)
{
    return (PrintedRow){g_ptr_array_new_with_free_func(g_free),
                        g_ptr_array_new_with_free_func(g_free),
                        g_array_new(FALSE, FALSE, sizeof(guint))};
}

static char *word_of(const GMatchInfo *match)
{
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

/* Finds the name of the value between `from` and `to`, and adds the words before it to `rest`. */
static char *name_of(const char *gap, const char *from, const char *to, GString *rest)
{
    static GRegex *before, *after, *state;
    const bool has_labels = from - gap > 3 && g_str_has_prefix(from - 3, "\"} ");
    const char *labels = has_labels ? memchr(gap, '{', (size_t)(from - gap)) : NULL;
    if (labels) {
        g_string_append_len(rest, labels, from - labels);
        from = labels;
    }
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
    g_autofree char *name = name_of(gap, from, to, rest);
    if (g_str_has_prefix(to, "/sec") || (g_str_has_prefix(to, "/s") && !g_ascii_isalpha(to[2])))
        return g_strstrip(g_strconcat(name, " " SPEED_SUFFIX, NULL));
    if (*name || !is_second)
        return g_steal_pointer(&name);
    return g_strstrip(g_strconcat(titles->pdata[titles->len - 1], " total", NULL));
}

/* In "Memory after 100 runs: 5 MB" and "Memory 3: 5 MB", the first words name the second number. */
static void pass_title_on(const PrintedRow *row, const char *gap, size_t length)
{
    static GRegex *label;
    const guint last = row->cells->len - 1;
    char **titles = (char **)row->titles->pdata;
    const char *index = row->cells->pdata[last - 1];
    g_autofree char *words = g_strdup_printf("%s\n%.*s", titles[last - 1], (int)length, gap);
    g_autoptr(GMatchInfo) match = text_match(
        &label, "\n\\)? ?:\\s*$|\\b(?i:after|at)\n [A-Za-z ]+[^s]s(?: is)? ?[:=]?\\s*$", words);
    if (index[strspn(index, G_CSET_DIGITS ",")] || !g_match_info_matches(match) ||
        !column_role_can_leak(heading_read(titles[last - 1]).role))
        return;
    g_free(titles[last]);
    titles[last] = titles[last - 1];
    titles[last - 1] = g_strdup("index");
}

PrintedRow printed_row_of(const char *line)
{
    static GRegex *values;
    PrintedRow row = row_new();
    GString *rest = g_string_new(NULL);
    const char *gap = line;
    bool may_be_index = false; /* the value before; not where it follows ":" or "=" */
    g_autoptr(GMatchInfo) match = text_match(&values, VALUE_PATTERN, line);
    for (int from, to; row.cells->len + 1 < MOST_CELLS && g_match_info_matches(match) &&
                       g_match_info_fetch_pos(match, 0, &from, &to);
         g_match_info_next(match, NULL)) {
        g_ptr_array_add(row.cells, g_match_info_fetch(match, 0));
        g_array_append_val(row.starts, from);
        g_ptr_array_add(row.titles, title_of(&row, gap, line + from, line + to, rest));
        const size_t length = (size_t)(line + from - gap);
        if (may_be_index)
            pass_title_on(&row, gap, length);
        may_be_index =
            length < 2 || !(strchr(":=", gap[length - 1]) || strchr(":=", gap[length - 2]));
        gap = line + to;
    }
    g_string_append(rest, gap);
    g_ptr_array_add(row.titles, g_strdup("text"));
    g_ptr_array_add(row.cells,
                    g_strstrip(g_strdelimit(g_string_free(rest, FALSE), "[](){}\"':=,|", ' ')));
    return row;
}

/* GLib cannot list the names of groups, so they are looked for in the pattern's text. */
static char *group_name(const GRegex *pattern, int group)
{
    static GRegex *names;
    g_autoptr(GMatchInfo) found =
        text_match(&names, "\\(\\?P?<(\\w+)>", g_regex_get_pattern(pattern));
    for (; g_match_info_matches(found); g_match_info_next(found, NULL)) {
        g_autofree char *name = g_match_info_fetch(found, 1);
        if (g_regex_get_string_number(pattern, name) == group)
            return g_steal_pointer(&name);
    }
    return g_strdup("");
}

PrintedRow printed_row_matched(const GRegex *pattern, const char *line)
{
    PrintedRow row = row_new();
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, line, 0, &match);
    for (int group = 1; group <= MIN(g_regex_get_capture_count(pattern), MOST_CELLS - 1); group++) {
        char *cell = g_match_info_fetch(match, group);
        g_ptr_array_add(row.titles, group_name(pattern, group));
        g_ptr_array_add(row.cells, cell ? g_strstrip(cell) : g_strdup(""));
    }
    g_ptr_array_add(row.titles, g_strdup("text"));
    g_ptr_array_add(row.cells, g_strdup(""));
    return row;
}
