/* Reads the table in anybody's log. */
#ifndef STORE_TABLE_TABLE_H
#define STORE_TABLE_TABLE_H

#include "model/memory_log.h"
#include "util/util.h"

#include <glib.h>
#include <stdbool.h>

/* builder.c: makes a table from rows of cells: each column in one unit, and with its role. */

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

/* cell.c: what one cell of a log holds. The locale plays no part. */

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

/* lines.c: a log's text as lines, and a line as cells. */

enum { MOST_CELLS = 256, LONGEST_LINE = 64 * 1024 };

/* The separators that are not a character: any white space, and two spaces or more. */
enum { SEPARATOR_SPACE = ' ', SEPARATOR_GAP = '_' };

/* A place in the text. A copy reads the same lines again. */
typedef struct {
    const char *at;
    const char *end;
    guint line; /* the one that was read last, from 1 */
} LineCursor;

/* The next line, without its end and its colour codes. False after the last, or with an error. */
bool line_next(LineCursor *cursor, GString *line, GError **error);

typedef struct {
    GString *line;
    GString *text;                 /* the cells, each ended by NUL */
    const char *cells[MOST_CELLS]; /* without quotes and outer spaces */
    size_t count;
} CellRow;

void cell_row_clear(CellRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CellRow, cell_row_clear)

/* As line_next, into a row that starts zeroed. A cell in quotes may span lines. */
bool cell_row_next(LineCursor *cursor, char separator, CellRow *row, GError **error);

/* Bad input, as "line N: ...". */
bool line_fail(GError **error, guint line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* headed.c: a table with a header: CSV, Markdown, or columns that are aligned with spaces. */

/* The table under the header that, in the first lines, has the most known headings and then the
 * most rows. NULL without an error where there is no header. */
LogTable *headed_find(LineCursor start, char decimal_mark, GError **error);

/* heading.c: what a column is, going by its heading. */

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

/* printed.c: lines that a program printed, such as "round 3: used 110.5 MB". Their shape is the
 * words that name their numbers, and lines of one shape form a table. */

/* A LogTable for each of the commonest shapes, from the most lines; perhaps none. */
GPtrArray *printed_tables(LineCursor start, const GRegex *match, char decimal_mark, GError **error);

/* printed_row.c: a line that a program printed, as numbers with the words beside them for headings.
 */

/* The last cell has the words that name no value, such as whose line it is. */
typedef struct {
    GPtrArray *titles;
    GPtrArray *cells;
    GArray *starts; /* guint: where each value is in the line */
} PrintedRow;

PrintedRow printed_row_of(const char *line);
/* The cells are the groups of `pattern`, under their names. */
PrintedRow printed_row_matched(const GRegex *pattern, const char *line);
void printed_row_clear(PrintedRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrintedRow, printed_row_clear)

/* read.c: reads anybody's memory log. One rule covers them all: lines of one shape form a table. */

enum { LARGEST_LOG_GIB = 2 };

/* LogTable: the one with a header, or else one for each shape of printed line; at least one.
 * With `match`, only the lines that it finds are read, and its groups are the columns.
 * `decimal_mark` is 0 for the numbers to show it. Whatever is wrong is bad input. */
GPtrArray *table_read_log(GBytes *log, const GRegex *match, char decimal_mark, GError **error);

#endif
