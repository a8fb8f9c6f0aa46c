#include "target/preload/heap_sites.h"

#include "target/preload/files.h"
#include "target/preload/stacks.h"
#include "target/recorder/hash.h"
#include "target/recorder/threads.h"

#include <string.h>

enum {
    NO_SITE = UINT16_MAX,
    SHARDS = 8,
    SLOTS = 2 * HEAP_SITES,
    /* From this size on, the application's blocks are told apart by their whole stacks. */
    LARGE = 4096,
    WITNESSES = 256,
    TRIES_PER_CHECKPOINT = 16,
    CHECKPOINTS_TO_STAY = 2,
    /* One word holds a site's bytes, in grains, and its count above them. */
    GRAIN = 8,
    COUNT_SHIFT = 35,
};

/* A small block's site is its caller, its size and the depth of its stack. Where such a site grows,
 * stacks are taken until one's block, the witness, stays. */
typedef struct {
    CallId place;
    _Atomic int tries;
    _Atomic(const void *) witness;
    const void *caller;
} HeapSite;

/* What heap_sites_log() remembers of a site. */
typedef struct {
    Holding logged;
    int64_t most_bytes;
    uint32_t rises;
    bool has_stack;
} SiteHistory;

typedef enum { WITNESS_FREE, WITNESS_FILLING, WITNESS_WAITING } WitnessState;

typedef struct {
    _Atomic WitnessState state;
    const void *block;
    unsigned checkpoints;
    SiteStack stack;
} Witness;

/* Threads add to different shards, so that they do not contend for a line of the cache. */
typedef struct {
    _Alignas(64) _Atomic int64_t total[2]; /* by whether it is the driver's */
    struct {
        _Atomic uint64_t held;
        _Atomic uint64_t calls;
    } sites[HEAP_SITES];
} Shard;

/* The first two take all that finds no room. */
static HeapSite sites[HEAP_SITES];
static _Atomic uint32_t site_count = 2;
static _Atomic uint64_t slots[SLOTS]; /* a hash above a HeapSiteId */
static SiteHistory histories[HEAP_SITES];
static Witness witnesses[WITNESSES];
static Shard shards[SHARDS];
static _Atomic unsigned threads;
static THREAD_LOCAL Shard *own_shard;
static atomic_bool takes_stacks;

static bool is_drivers(HeapSiteId id)
{
    return id == 1 || sites[id].place != IN_APPLICATION;
}

static HeapSiteId new_site(const void *caller, bool wants_stack)
{
    const uint32_t id = site_count < HEAP_SITES ? site_count++ : HEAP_SITES;
    if (id >= HEAP_SITES)
        return NO_SITE;
    sites[id].place = thread_place;
    sites[id].caller = caller;
    if (wants_stack) {
        SiteStack stack = {.site = id};
        stack_describe(&stack, NULL);
        files_log_stack(LOG_HEAP_STACK, &stack);
        histories[id].has_stack = true;
    }
    return (HeapSiteId)id;
}

/* NO_SITE where it has none, and there are `most_sites` already. */
static HeapSiteId site_by_key(uint64_t key, const void *caller, bool wants_stack,
                              uint32_t most_sites)
{
    const uint64_t id_mask = UINT16_MAX;
    for (size_t at = key % SLOTS;; at = (at + 1) % SLOTS) {
        uint64_t slot = atomic_load_explicit(&slots[at], memory_order_acquire);
        if (slot && (slot & ~id_mask) == (key & ~id_mask))
            return (HeapSiteId)slot;
        if (slot)
            continue;
        const HeapSiteId id = site_count < most_sites ? new_site(caller, wants_stack) : NO_SITE;
        if (id != NO_SITE) /* where another thread wins, this site has only the one block */
            atomic_compare_exchange_strong(&slots[at], &slot, (key & ~id_mask) | id);
        return id;
    }
}

/* The caller is often operator new or another wrapper. The depth of the stack tells most of their
 * callers apart; its low bits are the same on every thread. As the table fills, new sites are told
 * apart by less, and a compiler in the driver may not take the application's room. */
HeapSiteId heap_site_find(size_t size, const void *caller)
{
    enum { DEPTH_BITS = 12, SMALL = 256, SMALL_STEP = 16, EIGHTH = HEAP_SITES / 8 };
    const bool drivers = thread_place != IN_APPLICATION;
    const uint64_t from = hash_word((uint64_t)thread_place << 48, (uintptr_t)caller);
    const uint64_t depth = (uintptr_t)__builtin_frame_address(0) % (1 << DEPTH_BITS);
    const uint64_t size_group = size < SMALL ? (size - 1) / SMALL_STEP : SMALL + (size >= LARGE);
    HeapSiteId id = NO_SITE;
    if (size >= LARGE && !drivers && takes_stacks)
        id = site_by_key(hash_word(from, stack_key(caller)), caller, true, 7 * EIGHTH);
    if (id == NO_SITE)
        id = site_by_key(hash_word(from, size_group << DEPTH_BITS | depth), caller, false,
                         drivers ? 5 * EIGHTH : 7 * EIGHTH);
    if (id == NO_SITE)
        id = site_by_key(hash_word(from, ~size_group), caller, false, HEAP_SITES);
    return id == NO_SITE ? drivers : id;
}

static Shard *shard(void)
{
    if (!own_shard)
        own_shard = &shards[threads++ % SHARDS];
    return own_shard;
}

static uint64_t packed(size_t bytes)
{
    return (UINT64_C(1) << COUNT_SHIFT) + bytes / GRAIN;
}

static Witness *claim_witness(HeapSiteId id)
{
    for (size_t i = 0; i < WITNESSES; i++) {
        Witness *witness = &witnesses[(id + i) % WITNESSES];
        WitnessState expected = WITNESS_FREE;
        if (witness->state == WITNESS_FREE &&
            atomic_compare_exchange_strong(&witness->state, &expected, WITNESS_FILLING))
            return witness;
    }
    return NULL;
}

static bool has_left(const Witness *witness)
{
    return sites[witness->stack.site].witness != witness->block;
}

/* By lot, or of two callers that take turns the same one would be tried every time. */
__attribute__((noinline)) static void try_witness(HeapSiteId id, const void *block, uint64_t calls)
{
    HeapSite *site = &sites[id];
    if (site->witness || hash_word(id, calls) % 4 == 0 || site->tries-- <= 0)
        return;
    Witness *witness = claim_witness(id);
    if (!witness)
        return;
    site->witness = witness->block = block;
    witness->checkpoints = 0;
    witness->stack.site = id;
    stack_describe(&witness->stack, NULL);
    witness->state = WITNESS_WAITING;
}

__attribute__((noinline)) static void lose_witness(HeapSiteId id, const void *block)
{
    sites[id].witness = NULL;
    for (size_t i = 0; i < WITNESSES; i++) {
        Witness *witness = &witnesses[(id + i) % WITNESSES];
        WitnessState expected = WITNESS_WAITING;
        if (witness->state == WITNESS_WAITING && witness->block == block &&
            atomic_compare_exchange_strong(&witness->state, &expected, WITNESS_FREE))
            return;
    }
}

void heap_site_add(HeapSiteId id, const void *block, size_t bytes)
{
    Shard *own = shard();
    atomic_fetch_add_explicit(&own->sites[id].held, packed(bytes), memory_order_relaxed);
    atomic_fetch_add_explicit(&own->total[is_drivers(id)], (int64_t)bytes, memory_order_relaxed);
    /* This count need not be exact, and so does without a locked instruction. */
    const uint64_t calls = atomic_load_explicit(&own->sites[id].calls, memory_order_relaxed) + 1;
    atomic_store_explicit(&own->sites[id].calls, calls, memory_order_relaxed);
    if (sites[id].tries > 0)
        try_witness(id, block, calls);
}

void heap_site_remove(HeapSiteId id, const void *block, size_t bytes)
{
    Shard *own = shard();
    atomic_fetch_sub_explicit(&own->sites[id].held, packed(bytes), memory_order_relaxed);
    atomic_fetch_sub_explicit(&own->total[is_drivers(id)], (int64_t)bytes, memory_order_relaxed);
    if (sites[id].witness == block)
        lose_witness(id, block);
}

HeapParts heap_sites_total(void)
{
    HeapParts parts = {0};
    for (size_t i = 0; i < SHARDS; i++) {
        parts.application += shards[i].total[false];
        parts.driver += shards[i].total[true];
    }
    return parts;
}

void heap_sites_open(bool stacks)
{
    memset(histories, 0, sizeof histories);
    takes_stacks = stacks;
}

/* A block may be counted in one shard after another has been read, and freed before a third is. */
static SiteLevel level_of(HeapSiteId id, size_t shard_count)
{
    SiteLevel level = {
        id, id == 1 ? IN_DRIVER : sites[id].place, (uintptr_t)sites[id].caller, 0, {0}};
    uint64_t held = 0;
    for (size_t i = 0; i < shard_count; i++) {
        held += atomic_load_explicit(&shards[i].sites[id].held, memory_order_relaxed);
        level.calls += atomic_load_explicit(&shards[i].sites[id].calls, memory_order_relaxed);
    }
    if ((int64_t)held > 0)
        level.held = (Holding){(int64_t)(held >> COUNT_SHIFT),
                               (int64_t)(held % (UINT64_C(1) << COUNT_SHIFT)) * GRAIN};
    return level;
}

static void log_witnesses_that_stayed(void)
{
    for (Witness *witness = witnesses; witness < witnesses + WITNESSES; witness++) {
        WitnessState expected = WITNESS_WAITING;
        if (witness->state != WITNESS_WAITING || ++witness->checkpoints < CHECKPOINTS_TO_STAY ||
            !atomic_compare_exchange_strong(&witness->state, &expected, WITNESS_FILLING))
            continue;
        if (!has_left(witness)) {
            files_log_stack(LOG_HEAP_STACK, &witness->stack);
            sites[witness->stack.site].tries = 0;
            sites[witness->stack.site].witness = NULL;
        }
        witness->state = WITNESS_FREE;
    }
}

void heap_sites_log(void)
{
    log_witnesses_that_stayed();
    LevelBatch batch = {.kind = LOG_HEAP_LEVELS};
    const size_t shard_count = threads < SHARDS ? threads : SHARDS;
    for (uint32_t id = 0; id < site_count && id < HEAP_SITES; id++) {
        const SiteLevel level = level_of((HeapSiteId)id, shard_count);
        SiteHistory *history = &histories[id];
        if (level.held.bytes == history->logged.bytes)
            continue;
        history->logged = level.held;
        files_log_level(&batch, &level);
        if (level.held.bytes <= history->most_bytes)
            continue;
        history->most_bytes = level.held.bytes;
        if (++history->rises > 1 && takes_stacks && !history->has_stack && id > 1)
            sites[id].tries = TRIES_PER_CHECKPOINT;
    }
    files_flush_levels(&batch);
}
