/* One life of one process or GPU in a log, ready to be judged. */
#ifndef MODEL_LOG_SERIES_H
#define MODEL_LOG_SERIES_H

#include "model/log_table.h"
#include "model/samples.h"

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
