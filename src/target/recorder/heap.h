/* The process's malloc. Once the heap is split, what is allocated inside the driver goes to a
 * jemalloc arena of its own, so that each side's part is exact, whoever frees a block. */
#ifndef TARGET_RECORDER_HEAP_H
#define TARGET_RECORDER_HEAP_H

#include "target/recorder/ledger.h"

#define EXPORTED __attribute__((visibility("default")))

/* Where the calling thread is. In any other model, its first use would allocate. */
extern _Thread_local CallId thread_place __attribute__((tls_model("initial-exec")));

/* False while a driver may run outside any call that the layer follows. */
extern atomic_bool thread_places_are_known;

/* Optional. Asked by free(), which leaves the block allocated where it returns true. */
extern bool (*heap_holds_back)(void *block);

/* Whether another malloc comes before this one. It may still call this one. */
bool heap_is_replaced(void);

/* Starts the split, unless it has begun. Returns NULL, or why that cannot be done. */
const char *heap_split(void);

/* The driver's live bytes, as of the probe's last reading. */
int64_t heap_of_driver(void);

/* From now on blocks are entered in this ledger, or with NULL in none. */
void heap_keep_ledger(Ledger *ledger);

#endif
