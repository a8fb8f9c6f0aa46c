/* A log's text as lines, and a line as cells. */
#ifndef STORE_TABLE_LINES_H
#define STORE_TABLE_LINES_H

#include "base/error.h"

enum { MOST_CELLS = 256, LONGEST_LINE = 64 * 1024 };

/* The separators that are not a character: any white space, and two spaces or more. */
enum { SEPARATOR_SPACE = ' ', SEPARATOR_GAP = '_' };

/* A place in the text. A copy reads the same lines again. */
typedef struct {
    const char *at;
    const char *end;
    guint line; /* the one that was read last, from 1 */
} LineCursor;

/* The next line, without its end and its colour codes. False after the last, or with an error. */
bool line_next(LineCursor *cursor, GString *line, GError **error);

typedef struct {
    GString *line;
    GString *text;                 /* the cells, each ended by NUL */
    const char *cells[MOST_CELLS]; /* without quotes and outer spaces */
    size_t count;
} CellRow;

void cell_row_clear(CellRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CellRow, cell_row_clear)

/* As line_next, into a row that starts zeroed. A cell in quotes may span lines. */
bool cell_row_next(LineCursor *cursor, char separator, CellRow *row, GError **error);

/* Bad input, as "line N: ...". */
bool line_fail(GError **error, guint line, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
