/* The table of live blocks lies beside the heap, so the heap is laid out as it is unwatched. It has
 * a cell for each address at which a block can start. Only a block's owner writes its cell, so it
 * needs no lock, and pages of the table that are never written cost nothing. */
#include "target/recorder/recorder.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { REGION_BITS = 28 };
enum {
    REGIONS = 1 << (ADDRESS_BITS - REGION_BITS),
    REGIONS_IN_GROUP = sizeof(void *) > 4 ? 1024 : 1
};
enum { POLL_FROM_SIZE = 4096 };

/* A cell has the site above the size. A larger size fills the block's next two cells. */
typedef uint32_t Cell;
enum { SIZE_BITS = 16, LARGE = (1 << SIZE_BITS) - 1, CELL_BITS = 32 };

enum { FINEST_GRAIN_BITS = 3, CELLS_IN_PAGE = 1024 };
enum { MOST_PAGES = (1 << (REGION_BITS - FINEST_GRAIN_BITS)) / CELLS_IN_PAGE };
typedef struct {
    bool is_written[MOST_PAGES];
    Cell cells[];
} Region;

unsigned allocator_grain_bits = FINEST_GRAIN_BITS;
atomic_bool blocks_are_followed;
void (*blocks_poll)(void);
THREAD_LOCAL bool blocks_poll_is_barred;

static _Atomic(Region *) regions[REGIONS];
static bool has_regions[REGIONS / REGIONS_IN_GROUP];
static _Atomic int64_t table_size, table_resident;

SELDOM static Region *map_region(size_t index)
{
    const int saved_errno = errno;
    const size_t size = sizeof(Region) + (sizeof(Cell) << (REGION_BITS - allocator_grain_bits));
    Region *other = NULL, *region = mmap(NULL, size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region != MAP_FAILED && atomic_compare_exchange_strong(&regions[index], &other, region)) {
        madvise(region, size, MADV_NOHUGEPAGE);
        has_regions[index / REGIONS_IN_GROUP] = true;
        table_size += (int64_t)size;
    } else if (region != MAP_FAILED) {
        munmap(region, size);
    }
    errno = saved_errno;
    return regions[index];
}

static inline size_t region_index(uintptr_t address)
{
    return (address >> REGION_BITS) % REGIONS;
}

static inline size_t cell_index(uintptr_t address)
{
    return address % (1 << REGION_BITS) >> allocator_grain_bits;
}

/* NULL where its region has no table, and `make` is false or memory is lacking. */
static inline Cell *cell_at(uintptr_t address, size_t after, bool make)
{
    address += after << allocator_grain_bits;
    const size_t index = region_index(address), cell = cell_index(address);
    Region *region = atomic_load_explicit(&regions[index], memory_order_acquire);
    region = region || !make ? region : map_region(index);
    if (make && region && !region->is_written[cell / CELLS_IN_PAGE]) {
        region->is_written[cell / CELLS_IN_PAGE] = true;
        table_resident += (int64_t)(CELLS_IN_PAGE * sizeof(Cell));
    }
    return region ? &region->cells[cell] : NULL;
}

static inline Block block_at(uintptr_t address, Cell cell)
{
    Block block = {address, cell & LARGE, (HeapSiteId)(cell >> SIZE_BITS)};
    const Cell *high = block.size == LARGE ? cell_at(address, 2, false) : NULL;
    if (high)
        block.size = (size_t)((uint64_t)*high << CELL_BITS | *cell_at(address, 1, false));
    return block;
}

SELDOM static size_t take_out_size(uintptr_t address)
{
    const size_t size = block_at(address, LARGE).size;
    *cell_at(address, 1, false) = *cell_at(address, 2, false) = 0;
    return size;
}

Block blocks_take_out(const void *start)
{
    const uintptr_t address = (uintptr_t)start;
    Cell *cell = cell_at(address, 0, false);
    if (!cell || !*cell)
        return (Block){0};
    const Cell was = *cell;
    *cell = 0;
    const Block block = {address, (was & LARGE) == LARGE ? take_out_size(address) : was & LARGE,
                         (HeapSiteId)(was >> SIZE_BITS)};
    heap_site_remove(block);
    return block;
}

/* A cell is still taken where its last block was freed by a function of the allocator's own. */
SELDOM static void enter_and_poll(uintptr_t address, size_t size, HeapSiteId site)
{
    Cell *cell = cell_at(address, 0, true);
    if (!cell || (size >= LARGE && !cell_at(address, 2, true)))
        return;
    blocks_take_out((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
    if (size >= LARGE) {
        *cell_at(address, 1, false) = (Cell)size;
        *cell_at(address, 2, false) = (Cell)((uint64_t)size >> CELL_BITS);
    }
    *cell = (Cell)site << SIZE_BITS | (size < LARGE ? (Cell)size : LARGE);
    heap_site_add((Block){address, size, site});
    if (!blocks_poll || blocks_poll_is_barred)
        return;
    blocks_poll_is_barred = true;
    blocks_poll();
    blocks_poll_is_barred = false;
}

void blocks_enter(Block block)
{
    static THREAD_LOCAL uint8_t entered; /* it polls each time that this wraps */
    Region *region = regions[region_index(block.address)];
    const size_t cell = cell_index(block.address);
    if (++entered == 0 || block.size >= POLL_FROM_SIZE || !region ||
        !region->is_written[cell / CELLS_IN_PAGE] || region->cells[cell]) {
        enter_and_poll(block.address, block.size, block.site);
        return;
    }
    region->cells[cell] = (Cell)block.site << SIZE_BITS | (Cell)block.size;
    heap_site_add(block);
}

bool blocks_start_near(uintptr_t address)
{
    const size_t index = address >> REGION_BITS;
    const Region *region = index < REGIONS ? regions[index] : NULL;
    return region && region->is_written[cell_index(address) / CELLS_IN_PAGE];
}

size_t blocks_list(Block *blocks, size_t room)
{
    size_t count = 0;
    uintptr_t free_from = 0;
    for (size_t index = 0; index < REGIONS;
         index += has_regions[index / REGIONS_IN_GROUP] ? 1 : REGIONS_IN_GROUP) {
        const Region *region = regions[index];
        for (size_t page = 0; region && page < MOST_PAGES; page++) {
            for (size_t i = page * CELLS_IN_PAGE;
                 region->is_written[page] && i < (page + 1) * CELLS_IN_PAGE; i++) {
                const uintptr_t address = index << REGION_BITS | i << allocator_grain_bits;
                if (!region->cells[i] || address < free_from)
                    continue;
                const Block block = block_at(address, region->cells[i]);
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

int64_t blocks_table_resident(void)
{
    return table_resident;
}
