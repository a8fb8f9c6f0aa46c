/* Keeps account of which site each live block or reference came from, in tables of a fixed size.
 * It forgets the oldest entries first, which then count as held for good. Thread-safe. */
#ifndef TARGET_RECORDER_LEDGER_H
#define TARGET_RECORDER_LEDGER_H

#include "common/account.h"

#include <pthread.h>

enum { LEDGER_WAYS = 8 };

typedef struct {
    uintptr_t address;
    uint32_t key;
    uint32_t bytes;
} LedgerEntry;

typedef struct {
    size_t sites;   /* a power of two */
    size_t buckets; /* likewise; each has LEDGER_WAYS entries */
} LedgerPlan;

typedef struct {
    pthread_mutex_t lock;
    LedgerPlan plan;
    atomic_bool bare; /* while it is, new entries get no site, and so cost no stack */
    uint64_t clock;
    Site *sites;
    uint32_t *keys;                      /* 0 for a site that is not in use */
    uint64_t *last_used;                 /* of each site, by `clock` */
    LedgerEntry (*buckets)[LEDGER_WAYS]; /* the newest first */
} Ledger;

/* False where memory is lacking. */
bool ledger_open(Ledger *ledger, LedgerPlan plan);

/* Its site is the calling thread's stack. */
void ledger_add(Ledger *ledger, const void *address, size_t bytes, CallId place, ObjectType type);
/* Takes back the latest entry for the address, if there is one. */
void ledger_remove(Ledger *ledger, const void *address);

/* A copy of all entries, for the caller to free. NULL where memory is lacking. */
LedgerEntry *ledger_entries(Ledger *ledger, size_t *count);
/* Adds the entry to its site's `lost`. */
void ledger_note_lost(Ledger *ledger, const LedgerEntry *entry);

/* Copies each site's `now` to the end of its `at`. */
void ledger_checkpoint(Ledger *ledger);

#endif
