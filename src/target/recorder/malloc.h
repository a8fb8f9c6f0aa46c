/* The process's malloc and its relatives. They rest on the three block_ functions, which heap.c
 * defines for a worker, and target/preload/blocks.c for a watched program. */
#ifndef TARGET_RECORDER_MALLOC_H
#define TARGET_RECORDER_MALLOC_H

#include "target/recorder/threads.h"

#include <stddef.h>

/* Whether another malloc comes before this one. It may still call this one. */
bool malloc_is_replaced(void);

/* `size` is not 0, and `flags` are jemalloc's. */
void *block_allocate(size_t size, int flags, const void *caller);
/* Where it fails, the block stays as it is. */
void *block_resize(void *block, size_t size, const void *caller);
void block_free(void *block);

#endif
