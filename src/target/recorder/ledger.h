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
    uint64_t last_used;
    uintptr_t witness; /* the entry whose stack the site shows, while that entry lives */
    uint32_t tries;    /* stacks left to take in search of a witness that stays */
} SiteState;

typedef struct {
    size_t sites;   /* a power of two */
    size_t buckets; /* likewise; each has LEDGER_WAYS entries */
    /* An exact ledger tells all sites apart by their whole stacks, which is too slow for a watched
     * program. Any other has its pages touched at once, so that using it adds nothing to RSS. */
    bool exact;
} LedgerPlan;

typedef struct {
    pthread_mutex_t lock;
    LedgerPlan plan;
    atomic_bool bare; /* while it is, new entries get no site, and so cost no stack */
    uint64_t clock;
    Site *sites;
    uint32_t *keys; /* 0 for a site that is not in use */
    SiteState *states;
    LedgerEntry (*buckets)[LEDGER_WAYS]; /* the newest first */
} Ledger;

/* Where something came from. Without a trace the key is a hash of what is at hand, and a stack is
 * taken only for a site that grows. */
typedef struct {
    uint32_t key;
    CallId place;
    ObjectType type;
    const Trace *trace; /* where the caller has taken one */
    uint32_t tries;     /* for a new site */
} SiteKey;

uint32_t ledger_hash(uint32_t hash, uintptr_t word);
uint32_t ledger_hash_trace(uint32_t hash, const Trace *trace);

/* `sites` is zeroed room for the plan's sites, or NULL. False where memory is lacking. */
bool ledger_open(Ledger *ledger, LedgerPlan plan, Site *sites);

void ledger_add(Ledger *ledger, const void *address, size_t bytes, const SiteKey *origin);
/* Takes back the latest entry for the address, if there is one. */
void ledger_remove(Ledger *ledger, const void *address);

/* A copy of all entries, for the caller to free. NULL where memory is lacking. */
LedgerEntry *ledger_entries(Ledger *ledger, size_t *count);
/* Adds the entry to its site's `lost`. */
void ledger_note_lost(Ledger *ledger, const LedgerEntry *entry);

/* These copy each site's `now` to the end of its `at`, and to its `drained`. */
void ledger_checkpoint(Ledger *ledger);
void ledger_note_drained(Ledger *ledger);

#endif
