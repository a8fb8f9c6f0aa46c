/* Works out from a log whose code each frame is in, and so where each stack comes from. */
#ifndef ANALYSIS_EXPLAIN_ORIGIN_H
#define ANALYSIS_EXPLAIN_ORIGIN_H

#include "model/leak_log.h"

/* Sets each stack's `origin`, and each run's `vendor` and `same_driver`, by the run's `load`. */
void origins_find(LeakLog *log);

#endif
