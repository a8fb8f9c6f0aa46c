/* The process's malloc. What is allocated inside the driver goes to a jemalloc arena of its own, so
 * that the heap splits exactly between application and driver, whoever frees a block. */
#ifndef TARGET_PRELOAD_HEAP_H
#define TARGET_PRELOAD_HEAP_H

#include "target/preload/ledger.h"

#define EXPORTED __attribute__((visibility("default")))

/* Where the calling thread is. In any other model, its first use would allocate. */
extern _Thread_local CallId thread_place __attribute__((tls_model("initial-exec")));

/* Whether another malloc comes before this one. It may still call this one. */
bool heap_is_replaced(void);

/* Starts the split, unless it has begun. Returns NULL, or why that cannot be done. */
const char *heap_split(void);

/* The driver's live bytes, as of the probe's last reading. */
int64_t heap_of_driver(void);

/* From now on blocks are entered in this ledger, or with NULL in none. */
void heap_keep_ledger(Ledger *ledger);

#endif
