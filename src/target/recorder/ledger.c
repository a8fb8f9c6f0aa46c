#include "target/recorder/ledger.h"

#include "target/recorder/hash.h"
#include "target/recorder/trace.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define NO_SITE SIZE_MAX

/* Never 0. */
static uint32_t key_of(const Site *site)
{
    uint64_t hash = hash_word(site->place, (uint64_t)site->type << 16);
    for (uint32_t i = 0; i < site->trace.depth; i++)
        hash = hash_word(hash, site->trace.address[i]);
    return (uint32_t)hash | UINT32_C(1) << 31;
}

static void *map_table(size_t bytes)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *table = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    return table == MAP_FAILED ? NULL : table;
}

bool ledger_open(Ledger *ledger, LedgerPlan plan)
{
    *ledger = (Ledger){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .plan = plan,
        .sites = map_table(plan.sites * sizeof *ledger->sites),
        .keys = map_table(plan.sites * sizeof *ledger->keys),
        .last_used = map_table(plan.sites * sizeof *ledger->last_used),
        .buckets = map_table(plan.buckets * sizeof *ledger->buckets),
    };
    return ledger->sites && ledger->keys && ledger->last_used && ledger->buckets;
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
    return ledger->last_used[one] < ledger->last_used[other];
}

static size_t new_site(Ledger *ledger, uint32_t key, const Site *site)
{
    const size_t first = first_way(ledger, key);
    size_t victim = first;
    for (size_t i = first + 1; i < first + LEDGER_WAYS; i++)
        if (is_better_victim(ledger, i, victim))
            victim = i;
    ledger->keys[victim] = key;
    ledger->sites[victim] = *site;
    return victim;
}

static LedgerEntry *bucket_of(Ledger *ledger, const void *address)
{
    return ledger->buckets[hash_word(0, (uintptr_t)address) & (ledger->plan.buckets - 1)];
}

/* Unwinding may wait for the dynamic linker, which may be waiting to allocate, so it is done
 * without the lock. */
void ledger_add(Ledger *ledger, const void *address, size_t bytes, CallId place, ObjectType type)
{
    Site site = {.place = place, .type = type};
    const bool bare = ledger->bare;
    if (!bare)
        trace_take(&site.trace);
    const LedgerEntry entry = {(uintptr_t)address, bare ? 0 : key_of(&site),
                               bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX};
    LedgerEntry *bucket = bucket_of(ledger, address);
    pthread_mutex_lock(&ledger->lock);
    memmove(bucket + 1, bucket, (LEDGER_WAYS - 1) * sizeof *bucket);
    bucket[0] = entry;
    if (!entry.key) {
        pthread_mutex_unlock(&ledger->lock);
        return;
    }

    size_t index = find_site(ledger, entry.key);
    index = index == NO_SITE ? new_site(ledger, entry.key, &site) : index;
    ledger->sites[index].now.count++;
    ledger->sites[index].now.bytes += entry.bytes;
    ledger->last_used[index] = ++ledger->clock;
    pthread_mutex_unlock(&ledger->lock);
}

static void settle(Ledger *ledger, const LedgerEntry *entry)
{
    const size_t index = find_site(ledger, entry->key);
    if (index == NO_SITE || ledger->sites[index].now.count == 0)
        return;
    ledger->sites[index].now.count--;
    ledger->sites[index].now.bytes -= entry->bytes;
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
        site->at[LAST_CHECKPOINT] = site->now;
    }
    pthread_mutex_unlock(&ledger->lock);
}
