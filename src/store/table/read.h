/* Reads anybody's memory log. One rule covers them all: lines of one shape form a table. */
#ifndef STORE_TABLE_READ_H
#define STORE_TABLE_READ_H

#include "base/error.h"
#include "model/log_table.h"

enum { LARGEST_LOG_GIB = 2 };

/* LogTable: the one with a header, or else one for each shape of printed line; at least one.
 * With `match`, only the lines that it finds are read, and its groups are the columns.
 * `decimal_mark` is 0 for the numbers to show it. Whatever is wrong is bad input. */
GPtrArray *table_read_log(GBytes *log, const GRegex *match, char decimal_mark, GError **error);

#endif
