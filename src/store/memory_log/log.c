#include "store/memory_log/reader.h"

enum { BYTES_CHECKED = 1024 };

/* mprof's files have no header to say what their numbers are. */
#define MPROF_START "^(CMDLINE .*\\R)?MEM \\d+\\.\\d+ \\d+\\.\\d+\\R"
#define MPROF_LINE "^(?<process>MEM|CHLD \\d+) (?<mem>\\S+) (?<seconds>\\S+)$"

#define NO_ROWS                                                                                    \
    "found no rows of numbers under a header, and no three lines of one shape. Give one sample a " \
    "line, such as \"0,70124\" under \"iteration,rss (kB)\", or pick the number out of each "      \
    "line, as --match '(?<used>[0-9.]+) MB' does"

bool line_next(LineCursor *cursor, GString *line, GError **error)
{
    const char *at = cursor->at;
    if (at == cursor->end)
        return false;
    cursor->line++;
    g_string_truncate(line, 0);
    for (; at < cursor->end && *at != '\n' && *at != '\r'; at++) {
        if (at - cursor->at >= LONGEST_LINE)
            return line_fail(error, cursor->line, "longer than the limit of %d KiB",
                             LONGEST_LINE / 1024);
        g_string_append_c(line, (guchar)*at < '\a' ? '?' : *at); /* the reader's own marks */
    }
    at += cursor->end - at > 1 && at[0] == '\r' && at[1] == '\n';
    cursor->at = at + (at < cursor->end);
    g_string_truncate(line, strlen(text_drop_colours(line->str)));
    return true;
}

/* A line of words above a stray number looks like a header too. */
static bool is_the_log(const LogTable *table)
{
    return table->lines->len > table->other_lines ||
           (table->lines->len >= FEWEST_ROWS && log_table_count(table, COLUMN_SIZE, COLUMN_MEMORY));
}

GPtrArray *log_read_tables(GBytes *log, const LogOptions *options, GError **error)
{
    size_t size;
    const char *text = g_bytes_get_data(log, &size);
    if (size == 0 || memchr(text, '\0', MIN(size, BYTES_CHECKED))) {
        fail(error, STATUS_BAD_INPUT, "%s",
             size ? "this is a binary or UTF-16 file; save the log as text in UTF-8"
                  : "the file is empty");
        return NULL;
    }
    g_autofree char *head = g_strndup(text, MIN(size, BYTES_CHECKED));
    const LineCursor start = {text + (g_str_has_prefix(head, "\ufeff") ? 3 : 0), text + size, 0};
    g_autoptr(GRegex) mprof = g_regex_match_simple(MPROF_START, head, G_REGEX_RAW, 0)
                                  ? g_regex_new(MPROF_LINE, G_REGEX_RAW, 0, NULL)
                                  : NULL;
    const GRegex *match = options->match ? options->match : mprof;
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)log_table_free);
    g_autoptr(LogTable) headed = match ? NULL : headed_table(start, options->decimal_mark, error);
    if (headed && is_the_log(headed))
        g_ptr_array_add(tables, g_steal_pointer(&headed));
    else if (!*error)
        add_printed_tables(tables, start, match, options->decimal_mark, error);
    if (tables->len == 0 && !*error)
        fail(error, STATUS_BAD_INPUT, "%s",
             match ? "--match finds no three lines of one shape with a number" : NO_ROWS);
    return *error ? NULL : g_steal_pointer(&tables);
}
