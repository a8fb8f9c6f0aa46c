/* Finds the blocks that nothing points to. docs/causes.md states the rule and its limits. */
#include "target/probe/probe.h"
#include "target/recorder/recorder.h"

#include <fcntl.h>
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

typedef enum { UNREFERENCED, HELD_AT_LAST_WORK, REFERENCED, REACHED } Reach;

/* A search lies in a mapping of its own, which is never searched. */
typedef struct {
    size_t size;
    int memory; /* reading through a file is safe while other threads unmap */
    bool (*is_allocators)(uintptr_t address);
    uintptr_t stack_from;          /* the frames below this are the search's own */
    Reach marks;                   /* what a pointer that is found now makes of its block */
    uintptr_t gap_start, gap_size; /* the space between blocks that a word last pointed into */
    /* Copies of the memory, since a chunk holds many blocks. The last is for whole chunks. */
    uintptr_t copied_from[CHUNKS + 1], copies[CHUNKS + 1][CHUNK / sizeof(uintptr_t)];
    SiteLoss losses[HEAP_SITES];
    size_t count, waiting_count;
    size_t *waiting; /* the indexes of blocks that are reached, and not yet searched */
    Reach *reach;
    Block blocks[];
} Search;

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

static void follow(Search *search, uintptr_t word)
{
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
    if (word < block->address || search->reach[index] >= search->marks)
        return;
    search->reach[index] = search->marks;
    if (search->marks == REACHED)
        search->waiting[search->waiting_count++] = index;
}

static void search_words(Search *search, uintptr_t start, uintptr_t end)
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
            follow(search, search->copies[slot][i]);
    }
}

/* A page that holds part of a block is the allocator's. */
static bool is_root(const Search *search, uintptr_t page, size_t page_size)
{
    const size_t index = block_from(search, page);
    return (index == search->count || search->blocks[index].address >= page + page_size) &&
           page - (uintptr_t)search >= search->size &&
           !(search->is_allocators && search->is_allocators(page));
}

/* Reading a page that was never used would make it resident. */
static void search_pages(Search *search, uintptr_t start, uintptr_t end, bool only_roots)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    unsigned char resident[PAGES_AT_ONCE];
    for (uintptr_t at = start & -page; at < end; at += PAGES_AT_ONCE * page) {
        const size_t length = end - at < PAGES_AT_ONCE * page ? end - at : PAGES_AT_ONCE * page;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const bool known = mincore((void *)at, length, resident) == 0;
        for (size_t i = 0; i * page < length; i++) {
            const uintptr_t from = at + i * page, to = from + page;
            if ((!known || resident[i] & 1) && (!only_roots || is_root(search, from, page)))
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

/* A device's memory may not bear reading. */
static void search_mapping(Mapping mapping, void *data)
{
    Search *search = data;
    const char *path = mapping.path;
    const bool device = strncmp(path, "/dev/", strlen("/dev/")) == 0 && !strstr(path, "(deleted)");
    const bool is_stack = search->stack_from >= mapping.start && search->stack_from < mapping.end;
    if (!device && strcmp(path, "[heap]") != 0)
        search_pages(search, is_stack ? search->stack_from : mapping.start, mapping.end, true);
}

static bool search_all(Search *search)
{
    search->marks = REACHED;
    if (!procfs_each_mapping(search_mapping, search))
        return false;
    while (search->waiting_count > 0)
        search_block(search, &search->blocks[search->waiting[--search->waiting_count]]);
    search->marks = REFERENCED;
    for (size_t i = 0; i < search->count; i++)
        if (search->reach[i] != REACHED)
            search_block(search, &search->blocks[i]);
    search->marks = HELD_AT_LAST_WORK;
    uintptr_t word;
    for (size_t i = 0; last_work_word(i, &word); i++)
        follow(search, word);
    Block freed;
    for (size_t i = 0; last_work_freed(i, &freed); i++)
        search_block(search, &freed);
    return true;
}

static void log_losses(Search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        SiteLoss *loss = &search->losses[search->blocks[i].site];
        if (search->reach[i] == REACHED)
            continue;
        loss->site = search->blocks[i].site;
        loss->unreachable.count++;
        loss->unreachable.bytes += (int64_t)search->blocks[i].size;
        loss->unreferenced += search->reach[i] < REFERENCED;
        loss->lost_late += search->reach[i] == HELD_AT_LAST_WORK;
    }
    size_t count = 0;
    for (size_t site = 0; site < HEAP_SITES; site++)
        if (search->losses[site].site)
            search->losses[count++] = search->losses[site];
    files_log(LOG_LOSSES, search->losses, count * sizeof *search->losses);
}

bool lost_blocks_log(bool (*is_allocators)(uintptr_t address))
{
    const size_t room = blocks_list(NULL, 0) + SPARE_BLOCKS;
    const size_t size = sizeof(Search) + room * (sizeof(Block) + sizeof(size_t) + sizeof(Reach));
    Search *search = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (search == MAP_FAILED)
        return false;
    search->size = size;
    search->memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    search->is_allocators = is_allocators;
    search->stack_from = (uintptr_t)__builtin_frame_address(0);
    search->waiting = (size_t *)(search->blocks + room);
    search->reach = (Reach *)(search->waiting + room);
    search->count = blocks_list(search->blocks, room);
    const bool searched =
        search->memory >= 0 && search->count > 0 && search->count <= room && search_all(search);
    if (searched)
        log_losses(search);
    close(search->memory);
    munmap(search, size);
    return searched;
}
