#include "target/worker/survivors.h"

#include "target/recorder/hash.h"
#include "target/recorder/heap.h"
#include "target/recorder/trace.h"
#include "target/worker/channel.h"

#include <sys/mman.h>

/* In the middle of a build a compiler holds some 500,000 blocks. */
enum { BUCKETS = 1 << 19, WAYS = 4, KINDS = 1 << 16, MOST_SITES = 4096 };

typedef struct {
    uintptr_t address;
    uint32_t bytes;
    uint16_t kind;
    uint16_t site; /* 0 where no stack was taken */
} LiveBlock;

/* Kinds whose hashes collide count as one, which only costs time. */
typedef struct {
    int32_t count, at_checkpoint;
    uint32_t windows_grown;
} BlockKindCount;

typedef struct {
    LiveBlock blocks[BUCKETS][WAYS];
    BlockKindCount kinds[KINDS];
    uint16_t used_kinds[KINDS];
    bool kind_is_used[KINDS];
    uint64_t keys[MOST_SITES];
    Site sites[MOST_SITES];
    size_t kind_count, site_count;
    uint32_t windows;
} SurvivorTables;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static SurvivorTables *tables;

static LiveBlock *bucket_of(const void *block)
{
    return tables->blocks[hash_word(0, (uintptr_t)block) % BUCKETS];
}

static uint16_t site_of(const Trace *trace)
{
    const uint64_t key = hash_bytes(thread_place, (const char *)trace->address,
                                    trace->depth * sizeof *trace->address);
    for (size_t i = 1; i <= tables->site_count; i++)
        if (tables->keys[i] == key)
            return (uint16_t)i;
    if (tables->site_count == MOST_SITES - 1)
        return 0;
    const size_t added = ++tables->site_count;
    tables->keys[added] = key;
    tables->sites[added] = (Site){.place = thread_place, .trace = *trace};
    return (uint16_t)added;
}

static void count(const LiveBlock *block, int change)
{
    if (!tables->kind_is_used[block->kind])
        tables->used_kinds[tables->kind_count++] = block->kind;
    tables->kind_is_used[block->kind] = true;
    tables->kinds[block->kind].count += change;
    tables->sites[block->site].now.count += change;
    tables->sites[block->site].now.bytes += change * (int64_t)block->bytes;
}

/* The caller is often operator new. The depth of the stack tells most of its callers apart. A block
 * for which there is no room is left out, so that it cannot seem to stay. */
static void on_allocated(const void *address, size_t bytes, const void *caller)
{
    enum { DEPTH_MASK = 0xfff, LARGE = 4096 };
    const uintptr_t depth = (uintptr_t)__builtin_frame_address(0) & DEPTH_MASK;
    const uint64_t key =
        hash_word(hash_word(depth, (uintptr_t)caller), bytes < LARGE ? bytes : LARGE);
    LiveBlock block = {(uintptr_t)address, bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX,
                       (uint16_t)key, 0};
    pthread_mutex_lock(&lock);
    if (tables->windows > 0 && tables->kinds[block.kind].windows_grown == tables->windows) {
        Trace trace;
        pthread_mutex_unlock(&lock); /* unwinding may wait for a thread that is allocating */
        trace_take(&trace);
        pthread_mutex_lock(&lock);
        block.site = site_of(&trace);
    }
    LiveBlock *bucket = bucket_of(address);
    for (size_t way = 0; way < WAYS; way++) {
        if (bucket[way].address == 0) {
            bucket[way] = block;
            count(&block, 1);
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

static void on_freed(const void *address)
{
    pthread_mutex_lock(&lock);
    LiveBlock *bucket = bucket_of(address);
    for (size_t way = 0; way < WAYS; way++) {
        if (bucket[way].address == (uintptr_t)address) {
            count(&bucket[way], -1);
            bucket[way].address = 0;
        }
    }
    pthread_mutex_unlock(&lock);
}

void survivors_open(void)
{
    tables = mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (tables == MAP_FAILED)
        refuse("there is no memory for the tables of stacks");
    madvise(tables, sizeof *tables, MADV_NOHUGEPAGE); /* most sequences touch only a few pages */
}

void survivors_begin(void)
{
    static const HeapListener listener = {on_allocated, on_freed};
    pthread_mutex_lock(&lock);
    madvise(tables, sizeof *tables, MADV_DONTNEED);
    pthread_mutex_unlock(&lock);
    heap_listener = &listener;
}

bool survivors_checkpoint(void)
{
    bool any = false;
    pthread_mutex_lock(&lock);
    tables->windows++;
    for (size_t i = 0; i < tables->kind_count; i++) {
        BlockKindCount *kind = &tables->kinds[tables->used_kinds[i]];
        kind->windows_grown += kind->count > kind->at_checkpoint;
        kind->at_checkpoint = kind->count;
        any |= kind->windows_grown == tables->windows;
    }
    for (size_t i = 1; i <= tables->site_count; i++)
        tables->sites[i].at[tables->windows - 1] = tables->sites[i].now;
    pthread_mutex_unlock(&lock);
    return any;
}

void survivors_end(bool send)
{
    heap_listener = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 1; send && i <= tables->site_count; i++) {
        const Site *site = &tables->sites[i];
        bool always_grew = true;
        for (size_t k = 1; k < CHECKPOINTS; k++)
            always_grew &= site->at[k].count > site->at[k - 1].count;
        if (always_grew)
            send_site(MESSAGE_BLOCK_SITE, site);
    }
    pthread_mutex_unlock(&lock);
}
