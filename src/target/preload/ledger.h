/* Keeps account of which site each live block or reference came from, in tables of a fixed size.
 * It forgets the oldest entries first, which then count as held for good. Thread-safe. */
#ifndef TARGET_PRELOAD_LEDGER_H
#define TARGET_PRELOAD_LEDGER_H

#include "target/preload/record.h"

#include <pthread.h>

enum { LEDGER_WAYS = 8, LEDGER_BUCKETS = 16384 };

typedef struct {
    uintptr_t address;
    uint32_t key;
    uint32_t bytes;
} Entry;

typedef struct {
    uint64_t last_used;
    uintptr_t witness; /* the entry whose stack the site shows, while that entry lives */
    uint32_t tries;    /* stacks left to take in search of a witness that stays */
} SiteState;

typedef struct {
    pthread_mutex_t lock;
    Site *sites;
    uint64_t clock;
    uint32_t keys[SITES]; /* 0 for a site that is not in use */
    SiteState states[SITES];
    Entry entries[LEDGER_BUCKETS][LEDGER_WAYS]; /* the newest first */
} Ledger;

/* Where something came from. Stacks cost too much to tell sites apart by, so the key is a hash of
 * what is at hand, and a stack is taken only for a site that grows. */
typedef struct {
    uint32_t key;
    CallId place;
    ObjectType type;
    const Trace *trace; /* where the caller has taken one */
    uint32_t tries;     /* for a new site */
} Origin;

uint32_t ledger_hash(uint32_t hash, uintptr_t word);
uint32_t ledger_hash_trace(uint32_t hash, const Trace *trace);

/* Touches every page, so that using the ledger adds nothing to the process. */
void ledger_open(Ledger *ledger, Site sites[SITES]);

void ledger_add(Ledger *ledger, const void *address, size_t bytes, const Origin *origin);
/* Takes back the latest entry for the address, if there is one. */
void ledger_remove(Ledger *ledger, const void *address);

/* These copy each site's `now` to the end of its `at`, and to its `drained`. */
void ledger_checkpoint(Ledger *ledger);
void ledger_note_drained(Ledger *ledger);

#endif
