/* Reads anybody's memory log. Lines of one shape form a table of text, whose columns are then
 * turned into numbers. Whatever is wrong is bad input, and `error` is never NULL. */
#ifndef STORE_MEMORY_LOG_READER_H
#define STORE_MEMORY_LOG_READER_H

#include "model/memory_log.h"
#include "util/util.h"

#include <string.h>

enum { LARGEST_LOG_GIB = 2, MOST_CELLS = 256, LONGEST_LINE = 64 * 1024, LONGEST_HEADING = 80 };

/* cell.c: what one cell holds. The locale plays no part. */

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

typedef struct {
    CellKind kind;        /* "n/a" and the like are empty */
    double value;         /* a time's seconds since 1970, or since midnight if its date is unsure */
    const CellUnit *unit; /* "12 MiB" */
} Cell;

/* `decimal_mark` is '.' or ','. */
Cell cell_read(const char *text, char decimal_mark);
/* As cell_read, but "[[DAYS-]HH:]MM:SS" is a number of seconds. */
Cell cell_read_duration(const char *text, char decimal_mark);

/* heading.c: what a column is, going by its heading. */

typedef struct {
    ColumnRole role;
    char name[LONGEST_HEADING + 1]; /* lower case, its words joined by '_': "rss_kb" */
    size_t stem_length;             /* of the name without its unit: "rss" */
    const CellUnit *unit;           /* or NULL */
    bool is_kernels;                /* RSS and its like, whose kB is 1024 bytes */
} Heading;

/* The title may end in labels, as in rss_bytes{job="a"}. */
Heading heading_read(const char *title);

/* log.c: a log's lines and its tables. */

/* A place in the text. A copy reads the same lines again. */
typedef struct {
    const char *at, *end;
    guint line; /* the one that was read last, from 1 */
} LineCursor;

/* The next line, without its end and its colour codes. False after the last, or with an error. */
bool line_next(LineCursor *cursor, GString *line, GError **error);

/* LogTable: the one with a header, or else one for each shape of printed line; at least one. */
GPtrArray *log_read_tables(GBytes *log, const LogOptions *options, GError **error);

/* headed.c: a table with a header: CSV, Markdown, or columns that are aligned with spaces. */

/* NULL without an error where there is no header.  */
LogTable *headed_table(LineCursor start, char decimal_mark, GError **error);

/* printed.c: lines that a program printed, such as "round 3: used 110.5 MB". */

/* Adds a LogTable for each shape, from the most lines. The groups of `match` are the columns. */
void add_printed_tables(GPtrArray *tables, LineCursor cursor, const GRegex *match,
                        char decimal_mark, GError **error);

/* values.c: turns a table's text into numbers: each column in one unit, and with its role. */

static inline void column_add_cell(LogColumn *column, const char *text)
{
    g_string_append_len(column->cells, text, (gssize)strlen(text) + 1);
}

/* `separator` is that of the cells: ' ' for spaces, or 0 where they stood among words. */
bool table_read_values(LogTable *table, char separator, char decimal_mark, GError **error);

#define line_fail(error, line, format, ...)                                                        \
    fail(error, STATUS_BAD_INPUT, "line %u: " format, line, __VA_ARGS__)

#endif
