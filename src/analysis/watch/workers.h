/* A job's workers that run the same code and come to the same result are one entry. */
#ifndef ANALYSIS_WATCH_WORKERS_H
#define ANALYSIS_WATCH_WORKERS_H

#include "model/result.h"

/* Among the watched results from `first` on, keeps the longest of each such group, and gives it the
 * number of workers. Returns the others, which it has taken out. */
GPtrArray *workers_merge(GPtrArray *results, guint first);

#endif
