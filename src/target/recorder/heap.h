/* A worker's heap: jemalloc's own, with each block entered in a ledger while one is kept. */
#ifndef TARGET_RECORDER_HEAP_H
#define TARGET_RECORDER_HEAP_H

#include "target/recorder/ledger.h"
#include "target/recorder/threads.h"

/* Optional. Asked by free(), which leaves the block allocated where it returns true. */
extern bool (*heap_holds_back)(void *block);

typedef struct {
    void (*allocated)(const void *block, size_t bytes, const void *caller);
    void (*freed)(const void *block);
} HeapListener;

/* Optional. It hears of a block after it is allocated, and before it is freed. */
extern _Atomic(const HeapListener *) heap_listener;

/* From now on blocks are entered in this ledger, or with NULL in none. */
void heap_keep_ledger(Ledger *ledger);

#endif
