/* A file as a stream of rows of cells. */
#ifndef STORE_CSV_ROWS_H
#define STORE_CSV_ROWS_H

#include "base/error.h"

#include <stdio.h>

enum { CSV_MOST_COLUMNS = 256, CSV_LONGEST_ROW = 64 * 1024 };

typedef struct {
    const char *const *cells; /* without quotes and outer spaces */
    size_t count;
    size_t line;  /* where the row starts, from 1 */
    bool unended; /* the file stops without a line end */
} CsvRow;

/* Returns whether to go on. The row lives until then. */
typedef bool (*CsvVisitor)(const CsvRow *row, void *context, GError **error);

/* Visits each row that is not blank, from the start of the file. Returns false on an error, its own
 * or the visitor's. */
bool csv_each_row(FILE *file, char separator, CsvVisitor visit, void *context, GError **error);

/* Bad input, as "line N: ...". */
bool csv_fail(GError **error, size_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
