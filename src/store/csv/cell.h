/* What one cell of a log holds. The locale plays no part. */
#ifndef STORE_CSV_CELL_H
#define STORE_CSV_CELL_H

#include <stdbool.h>

typedef struct {
    const char *name; /* "kib" */
    double bytes;     /* 0 for kB, MB and GB, which people count in 1000s or in 1024s */
} SizeUnit;

/* In any letter case. NULL for a word that is no unit of size. */
const SizeUnit *csv_size_unit(const char *word);

typedef enum {
    CELL_EMPTY, /* also "n/a" and the like */
    CELL_TEXT,
    CELL_NUMBER,
    CELL_AMBIGUOUS, /* "1,234": its one mark may be a decimal mark, or may group thousands */
    CELL_NOT_FINITE,
} CellKind;

typedef struct {
    CellKind kind;
    double value;         /* of an ambiguous cell, with the mark read as a decimal mark */
    char mark;            /* the decimal mark that the spelling implies, the ambiguous one, or 0 */
    const SizeUnit *unit; /* "12 MiB" */
} Cell;

Cell csv_cell(const char *text);

#endif
