/* Makes a table from rows of cells: each column in one unit, and with its role. */
#ifndef STORE_TABLE_BUILDER_H
#define STORE_TABLE_BUILDER_H

#include "base/error.h"
#include "model/log_table.h"

typedef struct TableBuilder TableBuilder;

/* `separator` is that of the cells, or 0 where they stood among words. `decimal_mark` is 0 for
 * the numbers to show it. */
TableBuilder *builder_new(const char *const *titles, size_t count, char separator,
                          char decimal_mark);
void builder_free(TableBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableBuilder, builder_free)

/* `time` is the last time of day on any other line above, or NAN. It makes a column too. */
bool builder_add(TableBuilder *builder, const char *const *cells, guint line, double time,
                 GError **error);

/* Hands over the table. */
LogTable *builder_finish(TableBuilder *builder, GError **error);

#endif
