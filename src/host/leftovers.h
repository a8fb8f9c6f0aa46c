/* What a worker leaves on the machine: processes that left its group, and System V segments. */
#ifndef HOST_LEFTOVERS_H
#define HOST_LEFTOVERS_H

#include <sys/types.h>

/* From now on a worker's descendants become children of the main thread when their parents end. */
void leftovers_adopt(void);

/* For the main thread, while it has started no child itself. The first reaps those that have ended.
 * The second also kills the rest and says so, and adopts no more. */
void leftovers_reap(void);
void leftovers_kill(void);

/* Before the worker is reaped, while its pid is still its own. */
void leftovers_remove_segments(pid_t worker);

#endif
