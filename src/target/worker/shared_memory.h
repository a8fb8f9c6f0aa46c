/* The POSIX shared memory objects that the worker creates. One that is closed and never unlinked
 * belongs to no process, so the worker's own shm_open notes their names. */
#ifndef TARGET_WORKER_SHARED_MEMORY_H
#define TARGET_WORKER_SHARED_MEMORY_H

#include <stdint.h>

/* In those that still have a name. Does not allocate. */
int64_t shared_memory_bytes(void);

/* They would hold their memory until the machine restarts. */
void shared_memory_remove(void);

#endif
