/* What each place in the code holds on the heap. Thread-safe without a lock; never allocates. */
#ifndef TARGET_PRELOAD_HEAP_SITES_H
#define TARGET_PRELOAD_HEAP_SITES_H

#include "common/record_log.h"

typedef uint16_t HeapSiteId;

/* The site of a block that the calling thread allocates. */
HeapSiteId heap_site_find(size_t size, const void *caller);
void heap_site_add(HeapSiteId id, const void *block, size_t bytes);
void heap_site_remove(HeapSiteId id, const void *block, size_t bytes);

HeapParts heap_sites_total(void);

/* Begins a new log. Without `stacks`, none is ever taken. */
void heap_sites_open(bool stacks);

/* Logs the level of each site that has changed, and the stacks of those that grow. One thread at a
 * time. */
void heap_sites_log(void);

#endif
