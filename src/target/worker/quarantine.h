/* Catches writes to freed memory: freed blocks are poisoned, held back and checked later. */
#ifndef TARGET_WORKER_QUARANTINE_H
#define TARGET_WORKER_QUARANTINE_H

#include <stdbool.h>

void quarantine_begin(void);

/* For free(). Returns whether the block is now held, so that it must not be freed yet. */
bool quarantine_hold(void *block);

/* Frees the held blocks. Returns NULL, or what was done to one of them. */
const char *quarantine_end(void (*really_free)(void *));

#endif
