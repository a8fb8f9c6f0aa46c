/* A table with a header: CSV, Markdown, or columns that are aligned with spaces. */
#ifndef STORE_TABLE_HEADED_H
#define STORE_TABLE_HEADED_H

#include "model/log_table.h"
#include "store/table/lines.h"

/* The table under the header that, in the first lines, has the most known headings and then the
 * most rows. NULL without an error where there is no header. */
LogTable *headed_find(LineCursor start, char decimal_mark, GError **error);

#endif
