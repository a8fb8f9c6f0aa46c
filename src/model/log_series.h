/* One life of one process or GPU in a log, ready to be judged. */
#ifndef MODEL_LOG_SERIES_H
#define MODEL_LOG_SERIES_H

#include "model/log_table.h"
#include "model/samples.h"

enum { FEWEST_ROWS = 3 }; /* of a series */

/* The columns that the user has named, each by its heading or its number. NULL where none. */
typedef struct {
    char **columns;
    char **split_by;
    char *axis;
    double time_unit; /* in seconds, of a time whose heading has none; or 0 */
} LogChoice;

typedef struct {
    char *label; /* "pid 102, worker"; empty for a table's only series */
    Samples *samples;
    const LogColumn *axis; /* NULL where each row counts as an iteration */
    double seconds;        /* from its first row to its last; NAN where the log does not say */
} LogSeries;

/* How a table was read. It borrows the table's columns. */
typedef struct {
    GPtrArray *fitted;    /* LogColumn */
    GPtrArray *uncounted; /* LogColumn: those of them that may be no memory, beside one that is */
    GPtrArray *falling;   /* LogColumn: those of them that fall steadily, and may be free memory */
    bool is_guess;        /* neither a heading nor the user says that any of them is memory */
    GPtrArray *split_by;  /* LogColumn */
    guint period;         /* over 1 where so many series take turns, with no column to name them */
    guint too_short;      /* series that were left out */
    GPtrArray *series;    /* LogSeries */
} LogReading;

LogReading *log_reading_new(void);
void log_reading_free(LogReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReading, log_reading_free)

#endif
