/* The limits that apply where the user gives none. */
#ifndef HOST_LIMITS_H
#define HOST_LIMITS_H

#include "model/run.h"

/* The lowest memory limit from the groups in a /proc/PID/cgroup up to the root, or G_MAXUINT64. */
guint64 cgroup_limit(const char *membership, const char *mount);

/* The machine's memory in bytes, or less where this process's control group has a limit. */
guint64 usable_memory(void);

/* Fills in the time, the timeout, the memory limit and the number of jobs where they are 0. */
void limits_apply(Options *options);

#endif
