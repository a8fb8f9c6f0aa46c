/* From the table of a memory log to the series that are judged. */
#ifndef ANALYSIS_LOGS_LOGS_H
#define ANALYSIS_LOGS_LOGS_H

#include "model/memory_log.h"
#include "util/util.h"

/* choose.c: which of a log's tables are judged, where its lines have several shapes. */

/* Removes the LogTable that can hold no memory, or hold none of the chosen columns. Those that only
 * might are marked as aside, and come last. A chosen column that none has is bad input. */
bool log_choose_tables(GPtrArray *tables, const LogChoice *choice, GError **error);

/* Fails with the cause and the table's headings. */
bool log_fail_naming_columns(const LogTable *table, const char *cause, GError **error);

/* groups.c: sorts the rows of a log by whose they are: a process's, a GPU's, a worker's. */

typedef struct {
    GArray *rows;       /* guint, in the log's order */
    guint turn, period; /* it has the turn-th of each `period` rows, from 1; otherwise both are 0 */
    bool may_be_mixed;  /* its rows may be of several things, which nothing tells apart */
} RowGroup;

/* An array of RowGroup. Fills the reading's `split_by`, and takes those columns out of `fitted`. */
GArray *groups_of_table(const LogTable *table, const LogChoice *choice, LogReading *reading);

/* lives.c: cuts the rows of one process or GPU where it was restarted, and says when each was
 * sampled. */

/* Rows of a table, in the order in which they were sampled. */
typedef struct {
    const guint *rows;
    guint count;
} Life;

/* An array of Life, which points into `rows`. It reverses rows that have the newest first. Rows in
 * no order are bad input. */
GArray *lives_of_rows(const LogTable *table, const LogReading *reading, GArray *rows,
                      GError **error);

/* Sets the series' axis and seconds, and the iterations of its samples. */
void life_set_axis(const LogTable *table, Life life, LogSeries *series);

/* metrics.c: the fitted columns of one life, as metrics that rise where memory leaks. */

/* `samples` already has its iterations. Adds to the reading's `falling`. */
void life_add_metrics(const LogTable *table, LogReading *reading, Life life, Samples *samples);

/* reading.c: from a log's table to series that can be judged. docs/logs.md states the rules. */

LogReading *reading_of_table(LogTable *table, const LogChoice *choice, GError **error);

/* roles.c: what each column of a log is, where its heading leaves that to its values or to the
 * user. */

/* By its heading, its metric's name or its number from 1. NULL where there is none. */
LogColumn *roles_find_column(const LogTable *table, const char *name);

/* Of the roles in the table that show a leak, the surest. COLUMN_UNKNOWN where it has none. */
ColumnRole roles_surest(const LogTable *table);

/* Whether it has numbers under no known heading that are no count of its rows. */
bool roles_may_measure(const LogTable *table);

/* Settles the roles, and fills the reading's `fitted`. */
void roles_assign(LogTable *table, const LogChoice *choice, LogReading *reading);

#endif
