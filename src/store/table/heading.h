/* What a column is, going by its heading. */
#ifndef STORE_TABLE_HEADING_H
#define STORE_TABLE_HEADING_H

#include "model/log_table.h"
#include "store/table/cell.h"

enum { LONGEST_HEADING = 80 };

typedef struct {
    ColumnRole role;
    char name[LONGEST_HEADING + 1]; /* lower case, its words joined by '_': "rss_kb" */
    size_t stem_length;             /* of the name without its unit: "rss" */
    const CellUnit *unit;           /* or NULL */
    bool is_kernels;                /* RSS and its like, whose kB is 1024 bytes */
} Heading;

/* It may end in labels, as in rss_bytes{job="a"}. */
Heading heading_read(const char *title);

#endif
