/* The private memory that the worker and jemalloc have mapped for themselves.
 * The linker sends the worker's own calls of mmap and munmap here, and no library's. */
#ifndef TARGET_WORKER_OWN_MAPPINGS_H
#define TARGET_WORKER_OWN_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

/* False once there have been more calls than it can remember. */
bool own_mappings_are_known(void);

bool own_mappings_hold(uintptr_t address);

#endif
