/* A line that a program printed, as numbers with the words beside them for headings. */
#ifndef STORE_TABLE_PRINTED_ROW_H
#define STORE_TABLE_PRINTED_ROW_H

#include <glib.h>

/* The last cell has the words that name no value, such as whose line it is. */
typedef struct {
    GPtrArray *titles;
    GPtrArray *cells;
    GArray *starts; /* guint: where each value is in the line */
} PrintedRow;

PrintedRow printed_row_of(const char *line);
/* The cells are the groups of `pattern`, under their names. */
PrintedRow printed_row_matched(const GRegex *pattern, const char *line);
void printed_row_clear(PrintedRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrintedRow, printed_row_clear)

#endif
