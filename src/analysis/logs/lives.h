/* Cuts the rows of one process or GPU where it was restarted, and says when each was sampled. */
#ifndef ANALYSIS_LOGS_LIVES_H
#define ANALYSIS_LOGS_LIVES_H

#include "base/error.h"
#include "model/log_series.h"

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

#endif
