#include "target/preload/blocks.h"

#include "target/preload/heap_sites.h"
#include "target/recorder/malloc.h"

#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <malloc.h>
#include <string.h>

enum { POLL_EVERY = 32, POLL_FROM_SIZE = 4096, GRAIN = 8 };

/* A block counts for the size that it would have had without its tag. */
typedef struct {
    uint16_t site;
    uint16_t check;  /* a block from jemalloc's own functions has no tag */
    uint32_t excess; /* of its size over what it counts for, in grains */
} BlockTag;

void (*blocks_poll)(void);

static THREAD_LOCAL unsigned allocations;
static THREAD_LOCAL bool polling;

static uint16_t check_of(const void *block, BlockTag tag)
{
    return (uint16_t)(((uintptr_t)block / GRAIN + tag.site + tag.excess) | 0x8000);
}

static void poll(void)
{
    const int saved_errno = errno;
    polling = true;
    blocks_poll();
    polling = false;
    errno = saved_errno;
}

static void *enter(char *block, size_t size, int flags, HeapSiteId site)
{
    const size_t whole = nallocx(size + sizeof(BlockTag), flags), counted = nallocx(size, flags);
    BlockTag tag = {.site = site, .excess = (uint32_t)((whole - counted) / GRAIN)};
    tag.check = check_of(block, tag);
    memcpy(block + whole - sizeof tag, &tag, sizeof tag);
    heap_site_add(site, block, counted);
    if ((++allocations % POLL_EVERY == 0 || size >= POLL_FROM_SIZE) && blocks_poll && !polling)
        poll();
    return block;
}

static bool read_tag(const char *block, size_t whole, BlockTag *tag)
{
    memcpy(tag, block + whole - sizeof *tag, sizeof *tag);
    return tag->check == check_of(block, *tag) && tag->site < HEAP_SITES &&
           (size_t)tag->excess * GRAIN < whole;
}

static void leave(const void *block, size_t whole, BlockTag tag)
{
    heap_site_remove(tag.site, block, whole - (size_t)tag.excess * GRAIN);
}

void *block_allocate(size_t size, int flags, const void *caller)
{
    void *block = size <= PTRDIFF_MAX ? mallocx(size + sizeof(BlockTag), flags) : NULL;
    return block ? enter(block, size, flags, heap_site_find(size, caller)) : NULL;
}

/* It stays with its site, so that a container grows in one place. */
void *block_resize(void *block, size_t size, const void *caller)
{
    const size_t whole = sallocx(block, 0);
    BlockTag tag;
    const bool tagged = read_tag(block, whole, &tag);
    void *moved = size <= PTRDIFF_MAX ? rallocx(block, size + sizeof tag, 0) : NULL;
    if (!moved)
        return NULL;
    if (tagged)
        leave(block, whole, tag);
    return enter(moved, size, 0, tagged ? tag.site : heap_site_find(size, caller));
}

void block_free(void *block)
{
    const size_t whole = sallocx(block, 0);
    BlockTag tag;
    if (read_tag(block, whole, &tag)) {
        memset((char *)block + whole - sizeof tag, 0, sizeof tag);
        leave(block, whole, tag);
    }
    sdallocx(block, whole, 0);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED size_t malloc_usable_size(void *block)
{
    const size_t whole = block ? sallocx(block, 0) : 0;
    BlockTag tag;
    return block && read_tag(block, whole, &tag) ? whole - sizeof tag : whole;
}
