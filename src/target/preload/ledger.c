#include "target/preload/ledger.h"

#include "target/preload/trace.h"

#include <string.h>

enum { TRIES_PER_CHECKPOINT = 32, NO_SITE = SITES };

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

void ledger_open(Ledger *ledger, Site sites[SITES])
{
    memset(ledger, 0, sizeof *ledger);
    pthread_mutex_init(&ledger->lock, NULL);
    ledger->sites = sites;
}

static size_t first_way(uint32_t key)
{
    return (size_t)(key % (SITES / LEDGER_WAYS)) * LEDGER_WAYS;
}

static size_t find_site(const Ledger *ledger, uint32_t key)
{
    for (size_t i = first_way(key); i < first_way(key) + LEDGER_WAYS; i++)
        if (ledger->keys[i] == key)
            return i;
    return NO_SITE;
}

/* A site that holds nothing goes first, and otherwise the one that has been idle longest. */
static bool is_better_victim(const Ledger *ledger, size_t one, size_t other)
{
    const bool empty = ledger->sites[one].now.count <= 0;
    if (empty != (ledger->sites[other].now.count <= 0))
        return empty;
    return ledger->states[one].last_used < ledger->states[other].last_used;
}

static size_t new_site(Ledger *ledger, const Origin *origin)
{
    const size_t first = first_way(origin->key);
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

static Entry *bucket_of(Ledger *ledger, const void *address)
{
    return ledger->entries[ledger_hash(0, (uintptr_t)address) % LEDGER_BUCKETS];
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

void ledger_add(Ledger *ledger, const void *address, size_t bytes, const Origin *origin)
{
    const Entry entry = {(uintptr_t)address, origin->key,
                         bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX};
    Entry *bucket = bucket_of(ledger, address);
    pthread_mutex_lock(&ledger->lock);
    memmove(bucket + 1, bucket, (LEDGER_WAYS - 1) * sizeof *bucket);
    bucket[0] = entry;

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

static void settle(Ledger *ledger, const Entry *entry)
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
    Entry *bucket = bucket_of(ledger, address);
    pthread_mutex_lock(&ledger->lock);
    size_t way = 0;
    while (way < LEDGER_WAYS && bucket[way].address != (uintptr_t)address)
        way++;
    if (way < LEDGER_WAYS) {
        settle(ledger, &bucket[way]);
        memmove(bucket + way, bucket + way + 1, (LEDGER_WAYS - 1 - way) * sizeof *bucket);
        bucket[LEDGER_WAYS - 1] = (Entry){0};
    }
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_checkpoint(Ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; i < SITES; i++) {
        Site *site = &ledger->sites[i];
        memmove(site->at, site->at + 1, (CHECKPOINTS - 1) * sizeof *site->at);
        Holding *last = &site->at[CHECKPOINTS - 1];
        *last = site->now;
        if (last[0].count > last[-1].count && last[-1].count > 0) {
            ledger->states[i].tries = TRIES_PER_CHECKPOINT;
            ledger->states[i].witness = 0;
        }
    }
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_drained(Ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; i < SITES; i++)
        ledger->sites[i].drained = ledger->sites[i].now;
    pthread_mutex_unlock(&ledger->lock);
}
