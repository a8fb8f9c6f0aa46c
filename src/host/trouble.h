/* Conditions of the machine that make a driver or a compiler fail through no fault of its own. */
#ifndef HOST_TROUBLE_H
#define HOST_TROUBLE_H

#include "base/error.h"
#include "common/metric.h"

#define PROCESS_LIMIT                                                                              \
    "the limit on processes or address space has been reached (see ulimit -u, ulimit -v and the "  \
    "cgroup's pids.max)"

/* Fails as STATUS_UNABLE where this folder in TMPDIR is full, or no code can be loaded from it. */
bool trouble_check_temp_dir(const char *dir, GError **error);

/* Always fails, for a process that could get no more of this metric although it does not leak it.
 */
bool trouble_with_limit(MetricId metric, GError **error);

#endif
