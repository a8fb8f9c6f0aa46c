/* Somebody's log of memory: its tables, and the series in them. */
#ifndef MODEL_MEMORY_LOG_H
#define MODEL_MEMORY_LOG_H

#include "model/samples.h"

enum { FEWEST_ROWS = 3 }; /* of a series */

/* The end of the title of a number that was printed as "12 MB/s". */
#define SPEED_SUFFIX " per s"
/* The start of the name of a metric that is how far a column has fallen. */
#define FALL_PREFIX "fall_in_"

typedef enum {
    COLUMN_NO_SIZE,  /* a load or a duration; its numbers are ignored unless their unit is a size */
    COLUMN_IGNORED,  /* it cannot leak: text, a running total, a speed */
    COLUMN_DOUBTFUL, /* it may be memory, or a clock or a running total */
    COLUMN_UNKNOWN,
    COLUMN_CACHE, /* beside free memory, the page cache */
    /* What can leak. Of the last three, only the last that a log has can make it a leak. */
    COLUMN_RESOURCE, /* threads, descriptors, OpenCL objects */
    COLUMN_SIZE,     /* that is not named as the memory in use: a pool, a peak, a limit */
    COLUMN_FREE_MEMORY,
    COLUMN_AVAILABLE_MEMORY, /* free, or in the page cache */
    COLUMN_MEMORY,
    /* When a row was sampled. Of several, the last in this order gives the rates their unit. */
    COLUMN_TIME,
    COLUMN_COUNTER, /* "step", "frame" */
    COLUMN_ITERATION,
    /* Whose row it is. */
    COLUMN_PID,
    COLUMN_NAME, /* of a process, a host, a GPU */
} ColumnRole;

typedef enum {
    USE_NONE,
    USE_AXIS,      /* the user has given it to --axis or --split-by */
    USE_SPLIT,     /* each of its values is a series */
    USE_UNCOUNTED, /* it cannot make the log a leak, but the log is not clean while it rises */
    USE_GUESSED,   /* it is fitted, though nothing says that it is the memory in use */
    USE_MEMORY,
} ColumnUse;

typedef enum { CELL_EMPTY, CELL_TEXT, CELL_TIME, CELL_NUMBER } CellKind;

typedef struct {
    char *title;    /* as the log has it, or "column 2" */
    char *name;     /* as a metric: lower case, without a unit that was converted */
    GString *cells; /* as text, each ended by NUL */
    GArray *values; /* double; NAN for an empty cell, and for text its first offset in `cells` */
    CellKind kind;
    ColumnRole role;
    ColumnUse use;
    Unit unit;
    double seconds; /* in one unit of a time; 0 where the log does not say */
    bool has_title, varies;
} LogColumn;

/* One life of one process or GPU, ready to be judged. */
typedef struct {
    char *label; /* "pid 102, worker"; empty for a table's only series */
    Samples *samples;
    const LogColumn *axis; /* NULL where each row counts as an iteration */
    double seconds;        /* from its first row to its last; NAN where the log does not say */
    bool may_be_mixed;     /* its rows may be of several things or runs */
} LogSeries;

typedef struct {
    LogColumn *columns; /* ended by one without a title */
    GArray *lines;      /* guint: where each row is in the log, from 1 */
    GPtrArray *series;  /* LogSeries */
    guint too_short;    /* series that were left out */
    guint turns;        /* of how many things, a row each, its rows may be; or 0 */
    guint listings;     /* how often aligned columns repeat their header */
    guint other_lines;  /* that have numbers but another shape */
    guint other_line;   /* one of them */
    bool is_csv;        /* or a Markdown table: a character separates its cells */
    bool is_aside;      /* lines of another shape name the memory */
} LogTable;

/* What the user says of a log. A column is named by its heading or its number. */
typedef struct {
    char **columns, **split_by, *axis; /* each may be NULL */
    int turns;                         /* so many things take turns, a row each; or 0 */
    double time_unit;                  /* in seconds, of a time whose heading has none; or 0 */
    char decimal_mark;                 /* 0 for the numbers to show it */
    const GRegex *match;               /* for the lines to read, or NULL */
} LogOptions;

/* `titles` ends with NULL. */
LogTable *log_table_new(char *const *titles);
void log_table_free(LogTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogTable, log_table_free)

/* How many columns have a role from `least` to `most`. */
guint log_table_count(const LogTable *table, ColumnRole least, ColumnRole most);

static inline bool column_role_can_leak(ColumnRole role)
{
    return role >= COLUMN_RESOURCE && role <= COLUMN_MEMORY;
}

static inline bool column_role_is_free(ColumnRole role)
{
    return role == COLUMN_FREE_MEMORY || role == COLUMN_AVAILABLE_MEMORY;
}

static inline double log_value(const LogColumn *column, guint row)
{
    return g_array_index(column->values, double, row);
}

#endif
