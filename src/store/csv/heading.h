/* What a column is, going by its heading. */
#ifndef STORE_CSV_HEADING_H
#define STORE_CSV_HEADING_H

#include "common/metric.h"
#include "store/csv/cell.h"

/* Of the last two, the first column with the higher role counts the iterations. */
typedef enum {
    ROLE_UNKNOWN,  /* fitted if it holds numbers */
    ROLE_MEASURED, /* a resource: it must hold numbers */
    ROLE_IGNORED,  /* time, and whatever else cannot leak */
    ROLE_COUNTER,  /* "step", "frame" */
    ROLE_ITERATION,
} ColumnRole;

typedef struct {
    ColumnRole role;
    char *name;           /* lower case, its words joined by '_': "rss_kb" */
    char *stem;           /* the same without a unit of size: "rss" */
    const SizeUnit *size; /* that unit, or NULL */
    Unit unit;            /* of a column that names no unit of size */
} Heading;

Heading csv_heading(const char *text);
void csv_heading_clear(Heading *heading);

/* The bytes in one `size` under this heading; 0 where that is not certain. */
double csv_heading_scale(const Heading *heading, const SizeUnit *size);

#endif
