#include "store/table/table.h"

#include <string.h>

enum { BYTES_CHECKED = 1024 };

/* A line of words above a stray number looks like a header too. */
static bool is_the_log(const LogTable *table)
{
    return table->lines->len > table->skipped_lines ||
           (table->lines->len > 2 && log_table_has_sizes(table));
}

GPtrArray *table_read_log(GBytes *log, const GRegex *match, char decimal_mark, GError **error)
{
    size_t size;
    const char *text = g_bytes_get_data(log, &size);
    if (size == 0 || memchr(text, '\0', MIN(size, BYTES_CHECKED))) {
        fail(error, STATUS_BAD_INPUT, "%s",
             size ? "this is a binary or UTF-16 file; save the log as text in UTF-8"
                  : "the file is empty");
        return NULL;
    }
    const bool has_byte_order_mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    const LineCursor start = {.at = text + (has_byte_order_mark ? 3 : 0), .end = text + size};

    g_autoptr(GError) cause = NULL;
    g_autoptr(LogTable) headed = match ? NULL : headed_find(start, decimal_mark, &cause);
    g_autoptr(GPtrArray) tables = NULL;
    if (headed && is_the_log(headed)) {
        tables = g_ptr_array_new_with_free_func((GDestroyNotify)log_table_free);
        g_ptr_array_add(tables, g_steal_pointer(&headed));
    } else if (!cause) {
        tables = printed_tables(start, match, decimal_mark, &cause);
    }
    if (tables && tables->len > 0)
        return g_steal_pointer(&tables);
    fail(error, STATUS_BAD_INPUT, "%s",
         cause   ? cause->message
         : match ? "--match finds no three lines of one shape with a number"
                 : "found no rows of numbers under a header, and no three lines of one shape. Give "
                   "one sample a line, such as \"0,70124\" under \"iteration,rss (kB)\", or "
                   "\"round 3: used 110.5 MB\"");
    return NULL;
}
