/* Reads the metrics of the calling process, which must run on jemalloc. Reading never allocates.
 * One thread at a time. */
#ifndef TARGET_PROBE_PROBE_H
#define TARGET_PROBE_PROBE_H

#include "protocol/metric.h"

/* Without a thread cache a step of 8 B repeats exactly. Without decay, RSS changes only when the
 * probe purges. One arena halves the cost of a reading. */
#define PROBE_MALLOC_CONF "tcache:false,dirty_decay_ms:-1,muzzy_decay_ms:0,narenas:1"

/* Returns NULL, or why the process cannot be measured. `disk_dir` is the tree whose size is the
 * disk metric, or NULL. */
const char *probe_open(const char *disk_dir);

/* Sets heap, rss, mapped and jemalloc's other statistics, and every other value to NOT_SAMPLED. */
void probe_read(Sample *sample);

/* Adds the other fitted metrics; device only once device_memory_open has succeeded. */
void probe_read_costly(Sample *sample);

/* Whether the costly metrics are due: at each of the first 128 iterations, then 32 times while
 * the count doubles, and whenever 50 ms have passed without them. */
bool probe_costly_due(uint64_t iteration);

/* What the calling thread has allocated less what it has freed, whatever other threads do. */
int64_t probe_thread_heap(void);

int64_t probe_now_ns(void);

#endif
