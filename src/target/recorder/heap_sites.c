/* A stack for every block would be too slow. So a small block's site is its caller, its size and
 * the depth of its stack. Where such a site grows, stacks are taken until one's block stays. */
#include "target/recorder/recorder.h"

#include <string.h>

enum {
    /* These two take the blocks that find no room. */
    APPLICATIONS_REST = 1,
    DRIVERS_REST,
    SLOT_BITS = 17,
    SLOTS = 1 << SLOT_BITS,
    SHARDS = 32,
    WITNESSES = 256,
    FEWEST_TRIES = 16,
    MOST_TRIES = 4096,
    CHECKPOINTS_TO_STAY = 2,
    /* A site begins to rise where it passes its peak for the first time in so many checkpoints. */
    QUIET_CHECKPOINTS = 16,
    /* A peak was a burst where the site climbs so many times in a row beneath it. */
    CLIMBS_BELOW_PEAK = 8,
    /* A site that climbs so many times in a row keeps blocks, so they are worth a longer search. */
    STEADY_CLIMBS = 3,
};

typedef enum { PART_APPLICATION, PART_DRIVER, PART_NONE, PARTS } Part;

typedef struct {
    CallId place;
    Part part;
    _Atomic int tries;
    _Atomic uintptr_t witness; /* inverted, so that it is no pointer to the block */
    const void *caller;
    const char *maker;
} HeapSite;

/* What heap_sites_log() remembers of a site. */
typedef struct {
    Amount logged;
    int64_t most_bytes;
    uint32_t climbs, rises, last_rise;
    bool has_own_stack, has_witness;
} SiteHistory;

typedef enum { WITNESS_FREE, WITNESS_FILLING, WITNESS_WAITING } WitnessState;

typedef struct {
    _Atomic WitnessState state;
    uintptr_t block; /* inverted too */
    unsigned checkpoints;
    SiteStack stack;
} Witness;

/* A thread counts in a shard of its own, and so needs no locked instruction. Those that find none
 * free share the first. Other threads only read a counter, which is one aligned word. */
typedef struct {
    _Alignas(64) int64_t total[PARTS];
    int64_t taken[HEAP_SITES], freed[HEAP_SITES], bytes[HEAP_SITES];
} Shard;

static HeapSite sites[HEAP_SITES];
static _Atomic uint32_t site_count = DRIVERS_REST + 1;
static _Atomic uint64_t slots[SLOTS]; /* a hash above a HeapSiteId */
static char changed[HEAP_SITES];
static SiteHistory histories[HEAP_SITES];
static uint32_t checkpoints = QUIET_CHECKPOINTS;
static Witness witnesses[WITNESSES];
static bool has_log;
static Shard shards[SHARDS];
static atomic_bool shard_is_taken[SHARDS];
static _Atomic size_t shards_used = 1;
static THREAD_LOCAL Shard *own_shard;
static THREAD_LOCAL bool shares_shard;
static size_t whole_stack_size[2] = {SIZE_MAX, SIZE_MAX}; /* by whether it is the driver's */

__attribute__((noinline)) static HeapSiteId new_site(const void *caller, bool wants_stack)
{
    const uint32_t id = site_count++;
    if (id >= HEAP_SITES)
        return 0;
    sites[id].place = thread_place;
    sites[id].part = thread_place == IN_APPLICATION ? PART_APPLICATION : PART_DRIVER;
    sites[id].caller = caller;
    if (wants_stack) {
        SiteStack stack = {.site = id};
        stack_describe(&stack, caller, NULL);
        histories[id].has_own_stack = files_log_stack(&stack);
    }
    return (HeapSiteId)id;
}

/* 0 where it has none, and there are `most_sites` already. */
static inline HeapSiteId site_by_key(uint64_t key, const void *caller, bool wants_stack,
                                     uint32_t most_sites)
{
    const uint64_t id_mask = UINT16_MAX;
    for (size_t at = key >> (64 - SLOT_BITS);; at = (at + 1) % SLOTS) {
        uint64_t slot = atomic_load_explicit(&slots[at], memory_order_acquire);
        if (slot && (slot & ~id_mask) == (key & ~id_mask))
            return (HeapSiteId)slot;
        if (slot)
            continue;
        const HeapSiteId id = site_count < most_sites ? new_site(caller, wants_stack) : 0;
        if (id) /* where another thread wins, this site has only the one block */
            atomic_compare_exchange_strong(&slots[at], &slot, (key & ~id_mask) | id);
        return id;
    }
}

static inline uint64_t size_group(size_t size)
{
    enum { STEP = 16, STEPS = 17, PAGE = 4096 };
    const size_t steps = (size + STEP - 1) / STEP;
    return (steps < STEPS ? steps : STEPS) + (size >= PAGE);
}

/* As the table fills, new sites are told apart by less, and a compiler in the driver may not take
 * the application's room. */
SELDOM static HeapSiteId find_or_add_site(uint64_t key, size_t size, const void *caller)
{
    enum { EIGHTH = HEAP_SITES / 8 };
    const bool drivers = thread_place != IN_APPLICATION;
    const uint32_t most_sites = drivers ? 5 * EIGHTH : 7 * EIGHTH;
    const uint64_t from = hash_word((uint64_t)thread_place << 48, (uintptr_t)caller);
    HeapSiteId id = 0;
    if (size >= whole_stack_size[drivers])
        id = site_by_key(hash_word(from, stack_key(caller)), caller, true, most_sites - 2 * EIGHTH);
    if (!id)
        id = site_by_key(key, caller, false, most_sites);
    if (!id)
        id = site_by_key(hash_word(from, ~size_group(size)), caller, false, HEAP_SITES);
    if (!id && drivers)
        sites[DRIVERS_REST] = (HeapSite){.place = IN_DRIVER, .part = PART_DRIVER};
    return id ? id : APPLICATIONS_REST + drivers;
}

/* The caller is often operator new or another wrapper. The depth of the stack tells most of their
 * callers apart; its low bits are the same on every thread. Inside an OpenCL call it counts from
 * that call, so that a leak of the driver's is one site whoever calls. */
HeapSiteId heap_site_find(size_t size, const void *caller)
{
    enum { PLACE_AT = 38, GROUP_AT = 47, DEPTH_AT = 52 };
    const CallId place = thread_place;
    const uintptr_t base = place >= (CallId)FIRST_CALL ? thread_call_frame : 0;
    const uint64_t depth = (uintptr_t)__builtin_frame_address(0) - base;
    const uint64_t key = ((uintptr_t)caller + ((uint64_t)place << PLACE_AT) +
                          (size_group(size) << GROUP_AT) + (depth << DEPTH_AT)) *
                         HASH_FACTOR;
    const uint64_t slot = slots[key >> (64 - SLOT_BITS)];
    if (slot && (slot ^ key) <= UINT16_MAX && size < whole_stack_size[place != IN_APPLICATION])
        return (HeapSiteId)slot;
    return find_or_add_site(key, size, caller);
}

HeapSiteId heap_site_find_resource(const char *maker, const void *caller)
{
    if (!has_log)
        return 0;
    const bool wants_stack = whole_stack_size[false] < SIZE_MAX;
    const uint64_t key = hash_word(hash_word(thread_place, (uintptr_t)maker),
                                   wants_stack ? stack_key(caller) : (uintptr_t)caller);
    const HeapSiteId id = site_by_key(key, caller, wants_stack, HEAP_SITES);
    sites[id].part = PART_NONE;
    sites[id].maker = maker;
    return id;
}

static bool claim(Witness *witness, WitnessState from, WitnessState to)
{
    return witness->state == from && atomic_compare_exchange_strong(&witness->state, &from, to);
}

/* Blocks are tried by lot, or of two callers that take turns the same one would be every time. */
SELDOM static void try_witness(HeapSiteId id, uintptr_t address)
{
    HeapSite *site = &sites[id];
    const uint64_t calls = (uint64_t)(own_shard ? own_shard : shards)->taken[id];
    if (site->witness || (calls > FEWEST_TRIES && hash_word(id, calls) % 4 == 0) ||
        site->tries-- <= 0)
        return;
    for (size_t i = 0; i < WITNESSES; i++) {
        Witness *witness = &witnesses[(id + i) % WITNESSES];
        if (!claim(witness, WITNESS_FREE, WITNESS_FILLING))
            continue;
        site->witness = witness->block = ~address;
        witness->checkpoints = 0;
        witness->stack.site = id;
        stack_describe(&witness->stack, site->caller, NULL);
        witness->state = WITNESS_WAITING;
        return;
    }
}

SELDOM static void lose_witness(HeapSiteId id, uintptr_t address)
{
    sites[id].witness = 0;
    for (size_t i = 0; i < WITNESSES; i++) {
        Witness *witness = &witnesses[(id + i) % WITNESSES];
        if (witness->block == ~address && claim(witness, WITNESS_WAITING, WITNESS_FREE))
            return;
    }
}

static inline void add(int64_t *counter, int64_t more, bool is_shared)
{
    if (is_shared)
        __atomic_fetch_add(counter, more, __ATOMIC_RELAXED);
    else
        *counter += more;
}

static inline void count_in(Shard *shard, HeapSiteId id, size_t size, bool taken, bool is_shared)
{
    const int64_t bytes = taken ? (int64_t)size : -(int64_t)size;
    add(taken ? &shard->taken[id] : &shard->freed[id], 1, is_shared);
    add(&shard->bytes[id], bytes, is_shared);
    add(&shard->total[sites[id].part], bytes, is_shared);
    if (!changed[id])
        changed[id] = true;
}

/* A thread that has no shard of its own gets one, where any is free. */
SELDOM static void count_shared(HeapSiteId id, size_t size, bool taken)
{
    for (size_t i = 1; i < SHARDS && !own_shard && !shares_shard; i++) {
        atomic_compare_exchange_strong(&shards_used, &(size_t){i}, i + 1);
        own_shard = atomic_exchange(&shard_is_taken[i], true) ? NULL : &shards[i];
    }
    shares_shard = !own_shard;
    count_in(own_shard ? own_shard : shards, id, size, taken, true);
}

/* The next thread takes the shard over, or each new one would add to the resident memory. */
void heap_sites_end_thread(void)
{
    if (own_shard)
        shard_is_taken[own_shard - shards] = false;
    own_shard = NULL;
    shares_shard = true;
}

static inline void count_block(Block block, bool taken)
{
    if (own_shard)
        count_in(own_shard, block.site, block.size, taken, false);
    else
        count_shared(block.site, block.size, taken);
}

void heap_site_add(Block block)
{
    count_block(block, true);
    if (sites[block.site].tries > 0)
        try_witness(block.site, block.address);
}

void heap_site_remove(Block block)
{
    count_block(block, false);
    if (sites[block.site].witness == ~block.address)
        lose_witness(block.site, block.address);
}

HeapParts heap_sites_total(void)
{
    HeapParts parts = {.tables = blocks_table_resident() + last_work_resident()};
    for (size_t i = 0; i < shards_used; i++) {
        parts.application += shards[i].total[PART_APPLICATION];
        parts.driver += shards[i].total[PART_DRIVER];
    }
    return parts;
}

void heap_sites_take_stacks(size_t application_size, size_t driver_size)
{
    whole_stack_size[false] = application_size;
    whole_stack_size[true] = driver_size;
}

void heap_sites_begin_log(void)
{
    const size_t used = site_count < HEAP_SITES ? site_count : HEAP_SITES;
    memset(histories, 0, used * sizeof *histories);
    memset(changed, true, used);
    has_log = true;
}

HeapSiteId heap_sites_next_changed(HeapSiteId after)
{
    const size_t used = site_count < HEAP_SITES ? site_count : HEAP_SITES;
    char *found = memchr(changed + after + 1, true, used - after - 1);
    if (found)
        *found = false;
    atomic_thread_fence(memory_order_seq_cst);
    return found ? (HeapSiteId)(found - changed) : 0;
}

/* A block may be freed in one shard after the one that counted it has been read. */
SiteLevel heap_site_level(HeapSiteId id)
{
    SiteLevel level = {.site = id, .place = sites[id].place, .caller = (uintptr_t)sites[id].caller};
    if (sites[id].maker)
        strncpy(level.maker, sites[id].maker, sizeof level.maker - 1);
    for (size_t i = 0; i < shards_used; i++) {
        const int64_t taken = shards[i].taken[id];
        level.calls += (uint64_t)taken;
        level.held.count += taken - shards[i].freed[id];
        level.held.bytes += shards[i].bytes[id];
    }
    level.held = level.held.count > 0 && level.held.bytes > 0 ? level.held : (Amount){0};
    return level;
}

void heap_site_seek_witness(HeapSiteId id, uint64_t rarity)
{
    const uint64_t tries = FEWEST_TRIES + 4 * rarity;
    sites[id].tries = id <= DRIVERS_REST ? 0 : tries < MOST_TRIES ? (int)tries : MOST_TRIES;
}

void heap_sites_take_witnesses(unsigned calls, void (*take)(const SiteStack *stack))
{
    for (Witness *witness = witnesses; witness < witnesses + WITNESSES; witness++) {
        if (witness->state != WITNESS_WAITING || ++witness->checkpoints < calls ||
            !claim(witness, WITNESS_WAITING, WITNESS_FILLING))
            continue;
        HeapSite *site = &sites[witness->stack.site];
        if (site->witness == witness->block) {
            take(&witness->stack);
            histories[witness->stack.site].has_witness = true;
            site->tries = 0;
            site->witness = 0;
        }
        witness->state = WITNESS_FREE;
    }
}

static void log_witness(const SiteStack *stack)
{
    files_log_stack(stack);
}

/* A site gets a new witness each time that its count of rises doubles, since the first may have
 * been part of the warm-up. */
bool heap_sites_log(bool is_last)
{
    heap_sites_take_witnesses(is_last ? 0 : CHECKPOINTS_TO_STAY, log_witness);
    if (is_last)
        memset(changed, true, sizeof changed);
    checkpoints++;
    bool begins_to_rise = false;
    for (HeapSiteId id = 0; (id = heap_sites_next_changed(id));) {
        const SiteLevel level = heap_site_level(id);
        SiteHistory *history = &histories[id];
        if (level.held.bytes == history->logged.bytes && level.held.count == history->logged.count)
            continue;
        history->climbs = level.held.bytes > history->logged.bytes ? history->climbs + 1 : 0;
        history->logged = level.held;
        files_log_level(level);
        if (level.held.bytes <= history->most_bytes && history->climbs < CLIMBS_BELOW_PEAK)
            continue;
        history->most_bytes = level.held.bytes;
        begins_to_rise |= checkpoints - history->last_rise > QUIET_CHECKPOINTS;
        history->last_rise = checkpoints;
        const uint32_t rises = ++history->rises;
        if (whole_stack_size[false] < SIZE_MAX && !history->has_own_stack && rises > 1 &&
            (!history->has_witness || (rises & (rises - 1)) == 0))
            heap_site_seek_witness(id, history->climbs >= STEADY_CLIMBS ? level.calls / rises : 1);
    }
    return begins_to_rise;
}
