/* A table from somebody's memory log, before it is split into series. */
#ifndef MODEL_LOG_TABLE_H
#define MODEL_LOG_TABLE_H

#include "common/metric.h"

#include <glib.h>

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

#endif
