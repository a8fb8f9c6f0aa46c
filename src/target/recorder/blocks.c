/* The table of live blocks lies beside the heap, so the heap is laid out as it is unwatched. It has
 * a cell for each address at which a block can start. Only a block's owner writes its cell, so it
 * needs no lock, and pages of the table that are never written cost nothing. */
#include "target/recorder/recorder.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ADDRESS_BITS = sizeof(void *) > 4 ? 48 : 32, REGION_BITS = 28 };
enum { REGIONS = 1 << (ADDRESS_BITS - REGION_BITS), POLL_EVERY = 256, POLL_FROM_SIZE = 4096 };

/* A cell has the site above the size. A larger size fills the block's next two cells. */
typedef uint32_t Cell;
enum { SIZE_BITS = 16, LARGE = (1 << SIZE_BITS) - 1, CELL_BITS = 32 };

unsigned allocator_grain_bits = 3;
atomic_bool blocks_are_followed;
void (*blocks_poll)(void);
THREAD_LOCAL bool blocks_poll_is_barred;

static _Atomic(Cell *) regions[REGIONS];
static _Atomic int64_t table_size;

static size_t cells_in_region(void)
{
    return (size_t)1 << (REGION_BITS - allocator_grain_bits);
}

__attribute__((noinline)) static Cell *map_region(size_t index)
{
    const int saved_errno = errno;
    const size_t size = cells_in_region() * sizeof(Cell);
    Cell *other = NULL, *cells = mmap(NULL, size, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cells != MAP_FAILED && atomic_compare_exchange_strong(&regions[index], &other, cells)) {
        madvise(cells, size, MADV_NOHUGEPAGE);
        table_size += (int64_t)size;
    } else if (cells != MAP_FAILED) {
        munmap(cells, size);
    }
    errno = saved_errno;
    return regions[index];
}

/* NULL where its region has no table, and `make` is false or memory is lacking. */
static inline Cell *cell_at(uintptr_t address, size_t after, bool make)
{
    address += after << allocator_grain_bits;
    const size_t index = (address >> REGION_BITS) % REGIONS;
    Cell *cells = atomic_load_explicit(&regions[index], memory_order_acquire);
    cells = cells || !make ? cells : map_region(index);
    return cells ? cells + (address % (1 << REGION_BITS) >> allocator_grain_bits) : NULL;
}

static inline Block block_at(uintptr_t address, Cell cell)
{
    Block block = {address, cell & LARGE, (HeapSiteId)(cell >> SIZE_BITS)};
    const Cell *high = block.size == LARGE ? cell_at(address, 2, false) : NULL;
    if (high)
        block.size = (size_t)((uint64_t)*high << CELL_BITS | *cell_at(address, 1, false));
    return block;
}

static inline Block take_out(uintptr_t address, Cell *cell)
{
    const Block block = block_at(address, *cell);
    *cell = 0;
    if (block.size >= LARGE)
        *cell_at(address, 1, false) = *cell_at(address, 2, false) = 0;
    heap_site_remove(block);
    return block;
}

Block blocks_take_out(const void *address)
{
    Cell *cell = cell_at((uintptr_t)address, 0, false);
    return cell && *cell ? take_out((uintptr_t)address, cell) : (Block){0};
}

__attribute__((noinline)) static void poll(void)
{
    const int saved_errno = errno;
    blocks_poll_is_barred = true;
    blocks_poll();
    blocks_poll_is_barred = false;
    errno = saved_errno;
}

/* A cell is still taken where its last block was freed by a function of the allocator's own. */
void blocks_enter(Block block)
{
    static THREAD_LOCAL unsigned entered;
    Cell *cell = cell_at(block.address, 0, true);
    if (!cell || (block.size >= LARGE && !cell_at(block.address, 2, true)))
        return;
    if (*cell)
        take_out(block.address, cell);
    if (block.size >= LARGE) {
        *cell_at(block.address, 1, false) = (Cell)block.size;
        *cell_at(block.address, 2, false) = (Cell)((uint64_t)block.size >> CELL_BITS);
    }
    *cell = (Cell)block.site << SIZE_BITS | (block.size < LARGE ? (Cell)block.size : LARGE);
    heap_site_add(block);
    if ((++entered % POLL_EVERY == 0 || block.size >= POLL_FROM_SIZE) && blocks_poll &&
        !blocks_poll_is_barred)
        poll();
}

size_t blocks_list(Block *blocks, size_t room)
{
    enum { PAGES_AT_ONCE = 256 };
    const size_t in_page = (size_t)getpagesize() / sizeof(Cell);
    size_t count = 0;
    uintptr_t free_from = 0;
    unsigned char resident[PAGES_AT_ONCE];
    for (size_t index = 0; index < REGIONS; index++) {
        Cell *cells = regions[index];
        for (size_t page = 0; cells && page < cells_in_region() / in_page; page++) {
            if (page % PAGES_AT_ONCE == 0 &&
                mincore(cells + page * in_page, PAGES_AT_ONCE * in_page * sizeof(Cell), resident))
                return 0;
            for (size_t i = page * in_page;
                 resident[page % PAGES_AT_ONCE] & 1 && i < (page + 1) * in_page; i++) {
                const uintptr_t address = index << REGION_BITS | i << allocator_grain_bits;
                const Block block = address >= free_from ? block_at(address, cells[i]) : (Block){0};
                if (block.site == 0 || block.site >= HEAP_SITES)
                    continue;
                free_from = address + block.size;
                if (count++ < room)
                    blocks[count - 1] = block;
            }
        }
    }
    return count;
}

int64_t blocks_table_size(void)
{
    return table_size;
}
