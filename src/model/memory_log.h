/* Somebody's log of memory: its table, and the series in it. */
#ifndef MODEL_MEMORY_LOG_H
#define MODEL_MEMORY_LOG_H

#include "model/samples.h"
#include "protocol/metric.h"

#include <glib.h>

/* log_table.c: a table from somebody's memory log, before it is split into series. */

typedef enum {
    COLUMN_IGNORED,  /* it cannot leak: a running total, a load, a duration */
    COLUMN_DOUBTFUL, /* it may be memory, or a clock or a running total */
    COLUMN_UNKNOWN,
    COLUMN_CACHE, /* beside free memory, the page cache */
    /* What can leak. Of the last three, only the last that a log has is fitted. */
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

/* It ends the title of a number that was printed as "12 MB/s". */
#define SPEED_SUFFIX "per s"

typedef struct {
    char *title; /* as the log has it, or "column 2" */
    char *name;  /* as a metric: lower case, without a unit that was converted */
    bool has_title;
    ColumnRole role;
    Unit unit;
    double seconds;    /* in one unit of a time; 0 where the log does not say */
    bool has_decimals; /* a cell has a decimal mark */
    bool is_clock;     /* its cells are times of day */
    GArray *values;    /* double, one for each row; NAN for an empty cell */
    GPtrArray *labels; /* for a column of text, whose values index it; otherwise NULL */
} LogColumn;

typedef struct {
    GPtrArray *columns;    /* LogColumn */
    GArray *lines;         /* guint: where each row is in the log, from 1 */
    guint64 skipped_lines; /* that have numbers but another shape */
    guint skipped_example; /* one of them, from 1 */
    guint listings; /* how often aligned columns have their header, as each call of a tool prints it
                     */
    bool is_csv;    /* or a Markdown table: a character separates its cells */
    bool is_aside;  /* lines of another shape name the memory */
} LogTable;

LogTable *log_table_new(void);
void log_table_free(LogTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogTable, log_table_free)

LogColumn *log_table_add_column(LogTable *table, const char *title);

/* Whether it has a column of numbers with this role. */
bool log_table_has(const LogTable *table, ColumnRole role);

/* Whether any cell holds a number. */
bool log_column_is_numeric(const LogColumn *column);

/* `values` holds doubles. */
bool log_values_are_constant(const GArray *values);

static inline bool log_table_has_sizes(const LogTable *table)
{
    return log_table_has(table, COLUMN_MEMORY) || log_table_has(table, COLUMN_SIZE);
}

static inline bool column_role_can_leak(ColumnRole role)
{
    return role >= COLUMN_RESOURCE && role <= COLUMN_MEMORY;
}

static inline bool column_role_falls(ColumnRole role)
{
    return role == COLUMN_FREE_MEMORY || role == COLUMN_AVAILABLE_MEMORY;
}

static inline bool column_role_is_axis(ColumnRole role)
{
    return role >= COLUMN_TIME && role <= COLUMN_ITERATION;
}

static inline double log_value(const LogColumn *column, guint row)
{
    return g_array_index(column->values, double, row);
}

/* log_series.c: one life of one process or GPU in a log, ready to be judged. */

enum { FEWEST_ROWS = 3 }; /* of a series */

/* It starts the name of a metric that is how far a column has fallen. */
#define FALL_PREFIX "fall_in_"

/* The columns that the user has named, each by its heading or its number. NULL where none. */
typedef struct {
    char **columns;
    char **split_by;
    bool is_one_series; /* the user says that all rows are of one thing */
    char *axis;
    double time_unit; /* in seconds, of a time whose heading has none; or 0 */
} LogChoice;

typedef struct {
    char *label; /* "pid 102, worker"; empty for a table's only series */
    Samples *samples;
    const LogColumn *axis; /* NULL where each row counts as an iteration */
    double seconds;        /* from its first row to its last; NAN where the log does not say */
    bool may_be_mixed;     /* its rows may be of several things */
} LogSeries;

/* How a table was read. It borrows the table's columns. */
typedef struct {
    GPtrArray *fitted;    /* LogColumn */
    GPtrArray *uncounted; /* LogColumn: those of them that may be memory, or something else */
    GPtrArray *falling;   /* LogColumn: those of them that fall steadily, and may be free memory */
    bool is_guess;        /* neither a heading nor the user says that any of them is memory */
    GPtrArray *split_by;  /* LogColumn */
    guint too_short;      /* series that were left out */
    GPtrArray *series;    /* LogSeries */
} LogReading;

LogReading *log_reading_new(void);
void log_reading_free(LogReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReading, log_reading_free)

#endif
