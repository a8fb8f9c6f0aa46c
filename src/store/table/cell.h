/* What one cell of a log holds. The locale plays no part. */
#ifndef STORE_TABLE_CELL_H
#define STORE_TABLE_CELL_H

#include <stdbool.h>

/* Regular expressions, for finding cells among words. A time is "10:00:05", "2026-03-01 10:00",
 * or as date(1) and syslog write it. */
#define TIME_PATTERN                                                                               \
    "(?:(?:(?<year>\\d{4})[-/.](?<month>\\d\\d)[-/.](?<day>\\d\\d)|\\d\\d?[-/.]\\d\\d?[-/.]\\d+,?" \
    "|(?<weekday>[A-Z][a-z]{2} )?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec) +\\d+)[ T_]"    \
    "|(?=\\d+:\\d\\d:\\d))(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:\\.\\d+)?)"     \
    "(?:,\\d{3}(?=[] ]|$))?)?(?: ?(?<half>[AP])M)?(?:Z|(?<zone>[-+]\\d\\d):?\\d\\d)?"              \
    "(?(weekday)(?: [A-Z]+)? \\d{4})"
/* What may follow a number. After a space, a single letter is more often a column of its own. */
#define UNIT_PATTERN                                                                               \
    "(?: ?(?i:[kmgt]i?b(?:ytes)?|(?:kilo|mega|giga)?bytes?|[mun]s|secs?|seconds)| "                \
    "?[B%s]|[KMGT]i?|[kmgt])"

typedef enum { QUANTITY_SIZE, QUANTITY_TIME, QUANTITY_PERCENT } Quantity;

typedef struct {
    const char *name; /* "kib" */
    double factor;    /* its bytes or seconds */
    Quantity quantity;
    bool is_vague; /* kB, MB and GB, which people count in 1000s or, as here, in 1024s */
} CellUnit;

/* In any letter case. NULL for a word that is no unit. */
const CellUnit *cell_unit(const char *word);

typedef enum {
    CELL_EMPTY, /* also "n/a" and the like */
    CELL_TEXT,
    CELL_TIME, /* in seconds: since 1970, or since midnight where the order of its date is unsure */
    CELL_NUMBER,
} CellKind;

typedef struct {
    CellKind kind;
    double value;         /* a number need not be finite */
    char mark;            /* the decimal mark that the spelling implies, or 0 */
    bool is_ambiguous;    /* "1,234": the mark, read as a decimal one, may group thousands */
    const CellUnit *unit; /* "12 MiB" */
} Cell;

Cell cell_read(const char *text);

/* As cell_read, but "[[DAYS-]HH:]MM:SS" is a number of seconds. */
Cell cell_read_duration(const char *text);

/* The first time of day in the text, or NAN. */
double cell_find_time(const char *text);

#endif
