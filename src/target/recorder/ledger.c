#include "target/recorder/ledger.h"

#include "target/recorder/trace.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { TRIES_PER_CHECKPOINT = 32 };
#define NO_SITE SIZE_MAX

uint32_t ledger_hash(uint32_t hash, uintptr_t word)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = ((uint64_t)word ^ ((uint64_t)hash << 32)) * golden;
    mixed = (mixed ^ (mixed >> 32)) * golden;
    return (uint32_t)(mixed >> 32) | UINT32_C(1) << 31;
}

uint32_t ledger_hash_trace(uint32_t hash, const Trace *trace)
{
    for (uint32_t i = 0; i < trace->depth; i++)
        hash = ledger_hash(hash, trace->address[i]);
    return hash;
}

static void *map_table(LedgerPlan plan, size_t bytes)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (plan.exact ? MAP_NORESERVE : MAP_POPULATE);
    void *table = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    return table == MAP_FAILED ? NULL : table;
}

bool ledger_open(Ledger *ledger, LedgerPlan plan, Site *sites)
{
    *ledger = (Ledger){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .plan = plan,
        .sites = sites ? sites : map_table(plan, plan.sites * sizeof *ledger->sites),
        .keys = map_table(plan, plan.sites * sizeof *ledger->keys),
        .states = map_table(plan, plan.sites * sizeof *ledger->states),
        .buckets = map_table(plan, plan.buckets * sizeof *ledger->buckets),
    };
    return ledger->sites && ledger->keys && ledger->states && ledger->buckets;
}

static size_t first_way(const Ledger *ledger, uint32_t key)
{
    return ((size_t)key * LEDGER_WAYS) & (ledger->plan.sites - 1);
}

static size_t find_site(const Ledger *ledger, uint32_t key)
{
    const size_t first = first_way(ledger, key);
    for (size_t i = first; i < first + LEDGER_WAYS; i++)
        if (ledger->keys[i] == key)
            return i;
    return NO_SITE;
}

/* 0 for an unused site, and more for one that would be missed more. */
static int worth(const Ledger *ledger, size_t index)
{
    const Site *site = &ledger->sites[index];
    return ledger->keys[index] ? 1 + site_has_held(site) + (site->now.count > 0) : 0;
}

/* Of two that are worth the same, the one that has been idle longer goes. */
static bool is_better_victim(const Ledger *ledger, size_t one, size_t other)
{
    if (worth(ledger, one) != worth(ledger, other))
        return worth(ledger, one) < worth(ledger, other);
    return ledger->states[one].last_used < ledger->states[other].last_used;
}

static size_t new_site(Ledger *ledger, const SiteKey *origin)
{
    const size_t first = first_way(ledger, origin->key);
    size_t victim = first;
    for (size_t i = first + 1; i < first + LEDGER_WAYS; i++)
        if (is_better_victim(ledger, i, victim))
            victim = i;
    ledger->keys[victim] = origin->key;
    ledger->states[victim] = (SiteState){.tries = origin->tries};
    ledger->sites[victim] = (Site){.place = origin->place, .type = origin->type};
    if (origin->trace)
        ledger->sites[victim].trace = *origin->trace;
    return victim;
}

static LedgerEntry *bucket_of(Ledger *ledger, const void *address)
{
    return ledger->buckets[ledger_hash(0, (uintptr_t)address) & (ledger->plan.buckets - 1)];
}

/* Unwinding may wait for the dynamic linker, which may be waiting to allocate, so it is done
 * without the lock. */
static void give_trace(Ledger *ledger, uint32_t key)
{
    Trace trace;
    trace_take(&trace);
    pthread_mutex_lock(&ledger->lock);
    const size_t index = find_site(ledger, key);
    if (index != NO_SITE)
        ledger->sites[index].trace = trace;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_add(Ledger *ledger, const void *address, size_t bytes, const SiteKey *origin)
{
    const LedgerEntry entry = {(uintptr_t)address, origin->key,
                               bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX};
    LedgerEntry *bucket = bucket_of(ledger, address);
    pthread_mutex_lock(&ledger->lock);
    memmove(bucket + 1, bucket, (LEDGER_WAYS - 1) * sizeof *bucket);
    bucket[0] = entry;
    if (!entry.key) {
        pthread_mutex_unlock(&ledger->lock);
        return;
    }

    size_t index = find_site(ledger, origin->key);
    index = index == NO_SITE ? new_site(ledger, origin) : index;
    ledger->sites[index].now.count++;
    ledger->sites[index].now.bytes += entry.bytes;
    SiteState *state = &ledger->states[index];
    state->last_used = ++ledger->clock;
    /* By lot, or of two callers that take turns the same one would be tried every time. */
    const bool wanted =
        state->tries > 0 && !state->witness && ledger_hash(0, (uintptr_t)ledger->clock) % 4 != 0;
    if (wanted) {
        state->tries--;
        state->witness = entry.address;
    }
    pthread_mutex_unlock(&ledger->lock);
    if (wanted)
        give_trace(ledger, origin->key);
}

static void settle(Ledger *ledger, const LedgerEntry *entry)
{
    const size_t index = find_site(ledger, entry->key);
    if (index == NO_SITE || ledger->sites[index].now.count == 0)
        return;
    ledger->sites[index].now.count--;
    ledger->sites[index].now.bytes -= entry->bytes;
    if (ledger->states[index].witness == entry->address)
        ledger->states[index].witness = 0;
}

void ledger_remove(Ledger *ledger, const void *address)
{
    LedgerEntry *bucket = bucket_of(ledger, address);
    pthread_mutex_lock(&ledger->lock);
    size_t way = 0;
    while (way < LEDGER_WAYS && bucket[way].address != (uintptr_t)address)
        way++;
    if (way < LEDGER_WAYS) {
        settle(ledger, &bucket[way]);
        memmove(bucket + way, bucket + way + 1, (LEDGER_WAYS - 1 - way) * sizeof *bucket);
        bucket[LEDGER_WAYS - 1] = (LedgerEntry){0};
    }
    pthread_mutex_unlock(&ledger->lock);
}

/* Pages that stay untouched cost nothing, so there is room for a full ledger. */
LedgerEntry *ledger_entries(Ledger *ledger, size_t *count)
{
    const size_t room = ledger->plan.buckets * LEDGER_WAYS;
    LedgerEntry *entries = malloc(room * sizeof *entries);
    *count = 0;
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; entries && i < room; i++) {
        const LedgerEntry *entry = &ledger->buckets[i / LEDGER_WAYS][i % LEDGER_WAYS];
        if (entry->address && entry->address != (uintptr_t)entries)
            entries[(*count)++] = *entry;
    }
    pthread_mutex_unlock(&ledger->lock);
    return entries;
}

void ledger_note_lost(Ledger *ledger, const LedgerEntry *entry)
{
    pthread_mutex_lock(&ledger->lock);
    const size_t index = entry->key ? find_site(ledger, entry->key) : NO_SITE;
    if (index != NO_SITE) {
        ledger->sites[index].lost.count++;
        ledger->sites[index].lost.bytes += entry->bytes;
    }
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_checkpoint(Ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; i < ledger->plan.sites; i++) {
        if (!ledger->keys[i])
            continue;
        Site *site = &ledger->sites[i];
        memmove(site->at, site->at + 1, (CHECKPOINTS - 1) * sizeof *site->at);
        Holding *last = &site->at[LAST_CHECKPOINT];
        *last = site->now;
        if (!ledger->plan.exact && last[0].count > last[-1].count && last[-1].count > 0) {
            ledger->states[i].tries = TRIES_PER_CHECKPOINT;
            ledger->states[i].witness = 0;
        }
    }
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_drained(Ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; i < ledger->plan.sites; i++)
        if (ledger->keys[i])
            ledger->sites[i].drained = ledger->sites[i].now;
    pthread_mutex_unlock(&ledger->lock);
}
