#include "target/worker/lost_blocks.h"

#include "target/probe/procfs.h"
#include "target/worker/own_mappings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORDS_AT_ONCE = 8192, PAGES_AT_ONCE = 4096 };
enum { MAPS_PERMISSIONS = 1, MAPS_PATH = 5 };

/* What it points to lies in jemalloc's memory, and so is never searched itself. */
typedef struct {
    int memory;          /* reading through a file is safe while other threads unmap */
    LedgerEntry *blocks; /* by address */
    size_t count;
    bool *reached;
    size_t *waiting; /* the indexes of blocks that are reached, and not yet searched */
    size_t waiting_count;
    uintptr_t *words;
} Search;

static int by_address(const void *a, const void *b)
{
    const LedgerEntry *one = a, *other = b;
    return (one->address > other->address) - (one->address < other->address);
}

static int place_in_block(const void *address, const void *entry)
{
    const uintptr_t word = *(const uintptr_t *)address;
    const LedgerEntry *block = entry;
    return word < block->address ? -1 : word - block->address >= block->bytes;
}

static void follow(Search *search, uintptr_t word)
{
    if (word < search->blocks[0].address)
        return;
    const LedgerEntry *block =
        bsearch(&word, search->blocks, search->count, sizeof *block, place_in_block);
    if (block && !search->reached[block - search->blocks]) {
        search->reached[block - search->blocks] = true;
        search->waiting[search->waiting_count++] = (size_t)(block - search->blocks);
    }
}

static void search_words(Search *search, uintptr_t start, uintptr_t end)
{
    const size_t most = WORDS_AT_ONCE * sizeof *search->words;
    for (; start < end; start += most) {
        const ssize_t got = pread(search->memory, search->words,
                                  end - start < most ? end - start : most, (off_t)start);
        for (ssize_t i = 0; i < got / (ssize_t)sizeof *search->words; i++)
            follow(search, search->words[i]);
    }
}

/* Reading a page that was never used would make it resident. */
static void search_pages(Search *search, uintptr_t start, uintptr_t end, bool skips_own)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    unsigned char resident[PAGES_AT_ONCE];
    for (uintptr_t at = start & -page; at < end; at += PAGES_AT_ONCE * page) {
        const size_t length = end - at < PAGES_AT_ONCE * page ? end - at : PAGES_AT_ONCE * page;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const bool known = mincore((void *)at, length, resident) == 0;
        for (size_t i = 0; i * page < length; i++) {
            const uintptr_t from = at + i * page, to = from + page;
            if ((!known || resident[i] & 1) && !(skips_own && own_mappings_hold(from)))
                search_words(search, from < start ? start : from, to < end ? to : end);
        }
    }
}

/* This thread's stack counts from the search upwards. A device's memory may not bear reading. */
static void search_mapping(const char *line, void *data)
{
    char *dash;
    uintptr_t start = (uintptr_t)strtoull(line, &dash, 16);
    const uintptr_t end = (uintptr_t)strtoull(dash + 1, NULL, 16);
    const char *path = procfs_field(line, MAPS_PATH);
    const bool device = strncmp(path, "/dev/", strlen("/dev/")) == 0 && !strstr(path, "(deleted)");
    if (strncmp(procfs_field(line, MAPS_PERMISSIONS), "rw", 2) != 0 || device)
        return;
    if ((uintptr_t)data >= start && (uintptr_t)data < end)
        start = (uintptr_t)((Search *)data + 1);
    search_pages(data, start, end, true);
}

static bool search_all(Search *search)
{
    qsort(search->blocks, search->count, sizeof *search->blocks, by_address);
    if (!procfs_each_line("/proc/self/maps", search_mapping, search))
        return false;
    while (search->waiting_count > 0) {
        const LedgerEntry *block = &search->blocks[search->waiting[--search->waiting_count]];
        if (block->bytes > WORDS_AT_ONCE * sizeof *search->words)
            search_pages(search, block->address, block->address + block->bytes, false);
        else
            search_words(search, block->address, block->address + block->bytes);
    }
    return own_mappings_are_known();
}

bool lost_blocks_find(Ledger *ledger)
{
    Search search = {.memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC)};
    search.blocks = ledger_entries(ledger, &search.count);
    search.reached = calloc(search.count + 1, sizeof *search.reached);
    search.waiting = calloc(search.count + 1, sizeof *search.waiting);
    search.words = calloc(WORDS_AT_ONCE, sizeof *search.words);
    const bool searched = search.memory >= 0 && search.count > 0 && search.reached &&
                          search.waiting && search.words && search_all(&search);
    for (size_t i = 0; searched && i < search.count; i++)
        if (!search.reached[i])
            ledger_note_lost(ledger, &search.blocks[i]);
    free(search.words);
    free(search.waiting);
    free(search.reached);
    free(search.blocks);
    close(search.memory);
    return searched;
}
