/* Finds how a log is laid out, from its first rows. */
#ifndef STORE_CSV_LAYOUT_H
#define STORE_CSV_LAYOUT_H

#include "store/csv/rows.h"

typedef struct {
    char separator;
    char decimal;                  /* the mark that the first numbers imply, or 0 */
    size_t header_line;            /* the data follow it */
    char **headings;               /* a row of units below them is folded in: "rss (kB)" */
    bool varies[CSV_MOST_COLUMNS]; /* whether the column's first two cells are unequal numbers */
} Layout;

bool csv_find_layout(FILE *file, Layout *layout, GError **error);
void csv_layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, csv_layout_clear)

#endif
