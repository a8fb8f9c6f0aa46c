/* From the tables of a memory log to the series that are judged. */
#ifndef ANALYSIS_MEMORY_LOG_SERIES_H
#define ANALYSIS_MEMORY_LOG_SERIES_H

#include "model/memory_log.h"
#include "util/util.h"

/* Settles the role and the use of each column, and sorts last the LogTable that are aside. */
bool log_choose_columns(GPtrArray *tables, const LogOptions *options, GError **error);

/* Adds a series for each life of each process or GPU. */
bool log_find_series(LogTable *table, const LogOptions *options, GError **error);

/* rows.c: sorts a table's rows by whose they are. A set of rows is a GArray of their indexes. */

enum { MOST_TURNS = 16 }; /* of things that are suspected of taking turns */

typedef struct {
    guint up, down, level; /* a step from or to an empty cell is none of them */
    guint small;           /* under a quarter of the mean */
    double distance;
} Steps;

guint row_at(const GArray *rows, guint i);
double step_to(const LogColumn *column, const GArray *rows, guint i, guint stride);
Steps steps_of(const LogColumn *column, const GArray *rows, guint stride);
bool is_axis(const LogColumn *column);
/* No steps for a column that is no axis. */
Steps axis_steps(const LogColumn *column, const GArray *rows);

/* A set of rows for each process or GPU. */
GPtrArray *rows_by_thing(const LogTable *table, const LogOptions *options);

/* Whether this set may still hold the rows of several things. */
bool may_take_turns(LogTable *table, const LogColumn *column, const GArray *rows);

#endif
