/* Finds the blocks that nothing points to. docs/causes.md states the rule and its limits. */
#include "target/probe/probe.h"
#include "target/recorder/recorder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CHUNK = 4096,
    CHUNKS = 1024,
    PAGES_AT_ONCE = 4096,
    SPARE_BLOCKS = 4096,
    SMALL_BLOCK = 64 << 10
};

typedef enum {
    REACHED = 1 << 0,
    HELD_AT_LAST_WORK = 1 << 1,
    BEHIND_POSSIBLE_ROOT = 1 << 2,
    BEHIND_ROOT = 1 << 3,
} Mark;

/* A search lies in a mapping of its own, which is never searched. */
struct Search {
    size_t size;
    int memory; /* reading through a file is safe while other threads unmap */
    bool (*is_allocators)(uintptr_t address);
    uintptr_t stack_from;          /* the frames below this are the search's own */
    Mark mark;                     /* what a pointer that is found now gives its block */
    bool is_in_libc;               /* while the C library's own data is searched */
    uintptr_t gap_start, gap_size; /* the space between blocks that a word last pointed into */
    /* Copies of the memory, since a chunk holds many blocks. The last is for whole chunks. */
    uintptr_t copied_from[CHUNKS + 1], copies[CHUNKS + 1][CHUNK / sizeof(uintptr_t)];
    SiteLoss losses[HEAP_SITES];
    size_t count, waiting_count;
    SiteLoss *owner; /* while the blocks behind one of its roots are marked */
    size_t *waiting; /* the indexes of blocks that are marked, and not yet searched */
    size_t *lost;    /* and of those that were not reached */
    Mark *marks;
    Block blocks[];
};

static uintptr_t end_of(const Block *block)
{
    return block->address + (block->size ? block->size : 1);
}

/* The index of the first block that ends after this address, or the count. */
static size_t block_from(const Search *search, uintptr_t address)
{
    size_t low = 0, high = search->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (end_of(&search->blocks[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Lock-free containers and interpreters keep a tag in a pointer's top 16 bits. */
void search_follow(Search *search, uintptr_t word)
{
    word &= (uintptr_t)((UINT64_C(1) << ADDRESS_BITS) - 1);
    const Block *last = &search->blocks[search->count - 1];
    if (word < search->blocks[0].address || word > last->address + last->size ||
        word - search->gap_start < search->gap_size)
        return;
    const size_t index = block_from(search, word);
    if (index == search->count)
        return;
    const Block *block = &search->blocks[index];
    if (word < block->address) {
        search->gap_start = end_of(block - 1);
        search->gap_size = block->address - search->gap_start;
    }
    /* glibc's free lists point to a free chunk's header, which is the last word of the block
     * before. */
    const bool is_header =
        search->is_in_libc && word > block->address && end_of(block) - word <= sizeof word;
    if (word < block->address || is_header || search->marks[index] & (search->mark | REACHED))
        return;
    search->marks[index] |= search->mark;
    if (search->owner && search->owner->site != block->site)
        search->owner->owned_bytes += (int64_t)block->size;
    search->waiting[search->waiting_count++] = index;
}

void search_words(Search *search, uintptr_t start, uintptr_t end)
{
    for (uintptr_t from = start - start % CHUNK; from < end; from += CHUNK) {
        const size_t slot = from >= start && from + CHUNK <= end ? CHUNKS : from / CHUNK % CHUNKS;
        if (search->copied_from[slot] != from &&
            pread(search->memory, search->copies[slot], CHUNK, (off_t)from) != CHUNK)
            continue;
        search->copied_from[slot] = from;
        const size_t size = end - from < CHUNK ? end - from : CHUNK;
        for (size_t i = (from < start ? start - from : 0) / sizeof from; i < size / sizeof from;
             i++)
            search_follow(search, search->copies[slot][i]);
    }
}

/* A page that holds part of a block is the allocator's. */
static bool is_outside_heap(const Search *search, uintptr_t page, size_t page_size)
{
    const size_t index = block_from(search, page);
    return (index == search->count || search->blocks[index].address >= page + page_size) &&
           page - (uintptr_t)search >= search->size &&
           !(search->is_allocators && search->is_allocators(page));
}

/* Reading a page that was never used would make it resident. */
static void search_pages(Search *search, uintptr_t start, uintptr_t end, bool skips_heap)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    unsigned char resident[PAGES_AT_ONCE];
    for (uintptr_t at = start & -page; at < end; at += PAGES_AT_ONCE * page) {
        const size_t length = end - at < PAGES_AT_ONCE * page ? end - at : PAGES_AT_ONCE * page;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const bool known = mincore((void *)at, length, resident) == 0;
        for (size_t i = 0; i * page < length; i++) {
            const uintptr_t from = at + i * page, to = from + page;
            if ((!known || resident[i] & 1) && (!skips_heap || is_outside_heap(search, from, page)))
                search_words(search, from < start ? start : from, to < end ? to : end);
        }
    }
}

static void search_block(Search *search, const Block *block)
{
    if (block->size > SMALL_BLOCK)
        search_pages(search, block->address, block->address + block->size, false);
    else
        search_words(search, block->address, block->address + block->size);
}

/* The size of a heap of one of glibc's thread arenas that starts here, or else 0. Its free pages
 * are full of stale pointers. It is aligned, and its header leads to the arena, which follows the
 * header of such a heap. */
static size_t thread_heap_at(const Search *search, uintptr_t start)
{
    enum { ALIGNMENT = 64 << 20, LONGEST_HEADER = 64 };
    struct {
        uintptr_t arena, previous, size, writable;
    } heap;
    const bool is_heap = start % ALIGNMENT == 0 &&
                         pread(search->memory, &heap, sizeof heap, (off_t)start) == sizeof heap &&
                         heap.arena % ALIGNMENT - 1 < LONGEST_HEADER && heap.size > 0 &&
                         heap.size <= heap.writable && heap.writable <= ALIGNMENT &&
                         heap.writable % CHUNK == 0;
    return is_heap ? heap.writable : 0;
}

/* A device's memory may not bear reading. */
static void search_mapping(Mapping mapping, void *data)
{
    Search *search = data;
    const char *path = mapping.path;
    const bool device = strncmp(path, "/dev/", strlen("/dev/")) == 0 && !strstr(path, "(deleted)");
    const bool is_stack = search->stack_from >= mapping.start && search->stack_from < mapping.end;
    if (device || strcmp(path, "[heap]") == 0)
        return;
    const uintptr_t start = is_stack ? search->stack_from : mapping.start;
    search->is_in_libc = strstr(path, "/libc.so") || strstr(path, "/libc-2");
    search_pages(search, start + thread_heap_at(search, start), mapping.end, true);
    search->is_in_libc = false;
}

static void search_waiting_blocks(Search *search)
{
    while (search->waiting_count > 0)
        search_block(search, &search->blocks[search->waiting[--search->waiting_count]]);
}

static bool search_all(Search *search)
{
    search->mark = REACHED;
    if (!procfs_each_mapping(search_mapping, search))
        return false;
    search_waiting_blocks(search);
    search->mark = HELD_AT_LAST_WORK;
    last_work_search(search);
    search_waiting_blocks(search);
    return true;
}

/* Marks a block and all that it leads to. Returns false where it has that mark already. */
static bool search_from(Search *search, size_t index, Mark mark)
{
    if (search->marks[index] & mark)
        return false;
    search->mark = mark;
    search_follow(search, search->blocks[index].address);
    search_waiting_blocks(search);
    return true;
}

static int oldest_site_first(const void *a, const void *b, void *data)
{
    const Block *blocks = data;
    return blocks[*(const size_t *)a].site - blocks[*(const size_t *)b].site;
}

/* A root is a lost block to which no other lost structure leads. A cycle has one root, which is its
 * block of the oldest site, since an object is allocated before its parts. No possible root leads
 * to a later one. So going backwards, each is a root unless a root that is already known leads to
 * it. */
static void count_roots(Search *search, size_t lost_count)
{
    size_t *const lost = search->lost;
    blocks_poll_is_barred = true; /* or a checkpoint would count qsort's buffer */
    qsort_r(lost, lost_count, sizeof *lost, oldest_site_first, search->blocks);
    blocks_poll_is_barred = false;
    size_t possible = 0;
    for (size_t i = 0; i < lost_count; i++)
        if (search_from(search, lost[i], BEHIND_POSSIBLE_ROOT))
            lost[possible++] = lost[i];
    while (possible > 0) {
        const size_t index = lost[--possible];
        SiteLoss *loss = search->owner = &search->losses[search->blocks[index].site];
        if (!search_from(search, index, BEHIND_ROOT))
            continue;
        loss->roots++;
        loss->lost_late += (search->marks[index] & HELD_AT_LAST_WORK) != 0;
    }
}

static void log_losses(Search *search)
{
    size_t lost_count = 0;
    for (size_t i = 0; i < search->count; i++) {
        SiteLoss *loss = &search->losses[search->blocks[i].site];
        if (search->marks[i] & REACHED)
            continue;
        search->lost[lost_count++] = i;
        loss->site = search->blocks[i].site;
        loss->unreachable.count++;
        loss->unreachable.bytes += (int64_t)search->blocks[i].size;
    }
    count_roots(search, lost_count);
    size_t count = 0;
    for (size_t site = 0; site < HEAP_SITES; site++)
        if (search->losses[site].site)
            search->losses[count++] = search->losses[site];
    files_log(LOG_LOSSES, search->losses, count * sizeof *search->losses);
}

bool lost_blocks_log(bool (*is_allocators)(uintptr_t address))
{
    KEEP_THREAD_STATE;
    const size_t room = blocks_list(NULL, 0) + SPARE_BLOCKS;
    const size_t size = sizeof(Search) + room * (sizeof(Block) + 2 * sizeof(size_t) + sizeof(Mark));
    Search *search = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (search == MAP_FAILED)
        return false;
    search->size = size;
    search->memory = procfs_open(THIS_PROCESS, "mem");
    search->is_allocators = is_allocators;
    search->stack_from = (uintptr_t)__builtin_frame_address(0);
    search->waiting = (size_t *)(search->blocks + room);
    search->lost = search->waiting + room;
    search->marks = (Mark *)(search->lost + room);
    search->count = blocks_list(search->blocks, room);
    const bool searched =
        search->memory >= 0 && search->count > 0 && search->count <= room && search_all(search);
    if (searched)
        log_losses(search);
    close(search->memory);
    munmap(search, size);
    return searched;
}
