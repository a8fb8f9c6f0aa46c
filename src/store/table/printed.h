/* Lines that a program printed, such as "round 3: used 110.5 MB". Their shape is the words that
 * name their numbers, and lines of one shape form a table. */
#ifndef STORE_TABLE_PRINTED_H
#define STORE_TABLE_PRINTED_H

#include "model/log_table.h"
#include "store/table/lines.h"

/* A LogTable for each of the commonest shapes, from the most lines; perhaps none. */
GPtrArray *printed_tables(LineCursor start, const GRegex *match, char decimal_mark, GError **error);

#endif
