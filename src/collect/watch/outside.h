/* What /proc and a GPU's driver tell about another process. */
#ifndef COLLECT_WATCH_OUTSIDE_H
#define COLLECT_WATCH_OUTSIDE_H

#include "common/metric.h"

#include <glib.h>
#include <sys/types.h>

typedef struct {
    int64_t time_ns;
    int64_t value[METRIC_ROWS];
} OutsideRow;

/* Reads resident and writable memory. False where the process has ended. */
bool outside_read(pid_t pid, OutsideRow *row);

/* Adds descriptors, threads and mappings, as far as they may be read. */
void outside_read_counts(pid_t pid, OutsideRow *row);

/* Adds device memory. Returns NULL, or why there is none. */
const char *outside_read_device(pid_t pid, OutsideRow *row);

/* Whether a timeline of OutsideRow is due another. They lie further apart the longer it is. */
bool outside_row_is_due(const GArray *timeline, int64_t now_ns);

#endif
