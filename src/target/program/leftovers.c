/* The system's libraries allocate for the program too, and they outlive a round. So a
 * block is freed only where none of their static data leads to it. */
#include "target/program/program.h"
#include "target/worker/worker.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 1 << 17, MOST_BLOCKS = 1 << 23, MOST_DESCRIPTORS = 1024 };

typedef struct {
    uintptr_t *address; /* NULL in an entry that is free */
    uint32_t next;
    bool is_new; /* in this round */
    bool is_reached;
} OwnBlock;

atomic_bool leftovers_are_followed = true; /* from the libraries' constructors on */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint32_t buckets[BUCKETS];
static OwnBlock blocks[MOST_BLOCKS]; /* the first is never used */
static uint32_t used, first_free;
static uint32_t sorted[MOST_BLOCKS], sorted_count;
static uint32_t waiting[MOST_BLOCKS], waiting_count;
static bool opened[MOST_DESCRIPTORS];

static bool is_programs(void)
{
    return leftovers_are_followed && thread_place == IN_APPLICATION;
}

static _Atomic uint32_t *bucket_of(const void *address)
{
    return &buckets[hash_word(0, (uintptr_t)address) % BUCKETS];
}

/* The dynamic linker keeps its blocks in lists that pass through the driver's. */
static bool is_dynamic_linker(const void *caller)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)_r_debug.r_ldbase; /* NOLINT(performance-*) */
    const struct dl_phdr_info linker = {
        .dlpi_addr = (uintptr_t)header,
        .dlpi_phdr = (const ElfW(Phdr) *)((const char *)header + header->e_phoff),
        .dlpi_phnum = header->e_phnum};
    return module_holds(&linker, (uintptr_t)caller);
}

void block_is_taken(void *address, const void *caller)
{
    const char *library =
        thread_place == IN_APPLICATION ? NULL : process_module_at((uintptr_t)caller);
    if (library && *library)
        refuse("the driver uses its library %s, which each round would reset", library);
    if (!is_programs() || is_dynamic_linker(caller))
        return;
    pthread_mutex_lock(&lock);
    const uint32_t index = first_free ? first_free : ++used;
    if (index == MOST_BLOCKS)
        refuse("it holds more than %d blocks of heap at once", MOST_BLOCKS);
    first_free = blocks[index].next;
    blocks[index] = (OwnBlock){address, *bucket_of(address), true, false};
    *bucket_of(address) = index;
    pthread_mutex_unlock(&lock);
}

/* 0 where it is not the program's. */
static uint32_t find(const void *address, uint32_t *before)
{
    uint32_t index = *bucket_of(address);
    for (*before = 0; index && blocks[index].address != address; index = blocks[index].next)
        *before = index;
    return index;
}

void block_is_freed(void *address)
{
    if (!*bucket_of(address))
        return;
    pthread_mutex_lock(&lock);
    uint32_t before;
    const uint32_t index = find(address, &before);
    if (index) {
        if (before)
            blocks[before].next = blocks[index].next;
        else
            *bucket_of(address) = blocks[index].next;
        blocks[index] = (OwnBlock){.next = first_free};
        first_free = index;
    }
    pthread_mutex_unlock(&lock);
}

static int lowest_first(const void *a, const void *b)
{
    const uintptr_t *one = blocks[*(const uint32_t *)a].address;
    const uintptr_t *other = blocks[*(const uint32_t *)b].address;
    return (one > other) - (one < other);
}

static int compare_with_block(const void *word, const void *index)
{
    uintptr_t *address = blocks[*(const uint32_t *)index].address;
    const uintptr_t value = *(const uintptr_t *)word, start = (uintptr_t)address;
    return value < start ? -1 : !address || value - start >= malloc_usable_size(address);
}

static void search(uintptr_t start, uintptr_t end)
{
    const uintptr_t lowest = (uintptr_t)blocks[sorted[0]].address;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    for (const uintptr_t *word = (uintptr_t *)(start & -sizeof *word); (uintptr_t)word < end;
         word++) {
        const uint32_t *found = *word < lowest ? NULL
                                               : bsearch(word, sorted, sorted_count, sizeof *sorted,
                                                         compare_with_block);
        if (found && !blocks[*found].is_reached) {
            blocks[*found].is_reached = true;
            waiting[waiting_count++] = *found;
        }
    }
}

/* Data that is read-only after relocation comes first in its segment, and points to no block. */
static int search_module(struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                         __attribute__((unused)) void *data)
{
    if (module_holds(module, (uintptr_t)blocks) || module_holds(module, (uintptr_t)clFinish))
        return 0;
    const ElfW(Phdr) *end = module->dlpi_phdr + module->dlpi_phnum;
    uintptr_t from = 0;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < end; segment++)
        from = segment->p_type == PT_GNU_RELRO ? segment->p_vaddr + segment->p_memsz : from;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            search(module->dlpi_addr + (segment->p_vaddr > from ? segment->p_vaddr : from),
                   module->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        else if (segment->p_type == PT_TLS && module->dlpi_tls_data)
            search((uintptr_t)module->dlpi_tls_data,
                   (uintptr_t)module->dlpi_tls_data + segment->p_memsz);
    return 0;
}

/* Returns false, and marks nothing, where the round has left no block. */
static bool mark_reached(void)
{
    bool any_new = false;
    sorted_count = 0;
    for (uint32_t i = 1; i <= used; i++) {
        any_new |= blocks[i].is_new;
        blocks[i].is_new = blocks[i].is_reached = false;
        if (blocks[i].address)
            sorted[sorted_count++] = i;
    }
    if (!any_new)
        return false;
    qsort(sorted, sorted_count, sizeof *sorted, lowest_first);
    dl_iterate_phdr(search_module, NULL);
    while (waiting_count > 0) {
        uintptr_t *block = blocks[waiting[--waiting_count]].address;
        search((uintptr_t)block, (uintptr_t)block + malloc_usable_size(block));
    }
    return true;
}

void descriptor_changes(int fd, bool is_open)
{
    if (fd > STDERR_FILENO && fd < MOST_DESCRIPTORS)
        opened[fd] = is_open && is_programs();
}

static void close_files(bool releases)
{
    extern FILE *_IO_list_all; /* NOLINT(*-reserved-identifier, cert-dcl*) */
    uint32_t before;
    for (FILE *file = _IO_list_all, *next; releases && file; file = next) {
        next = file->_chain;
        if (blocks[find(file, &before)].is_new)
            fclose(file);
    }
    for (int file = 0; releases && file < MOST_DESCRIPTORS; file++)
        if (opened[file])
            close(file);
    memset(opened, 0, sizeof opened);
}

int64_t leftovers_end_round(bool releases)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !releases && i < BUCKETS;
         i++) /* so that none adds to resident memory later */
        atomic_store(&buckets[i], atomic_load(&buckets[i]));
    pthread_mutex_unlock(&lock);
    close_files(releases);
    int64_t bytes = 0;
    for (uint32_t i = mark_reached() ? sorted_count : 0; i-- > 0;) {
        void *address = blocks[sorted[i]].address;
        if (!address || blocks[sorted[i]].is_reached)
            continue;
        bytes += (int64_t)malloc_usable_size(address);
        (releases ? free : block_is_freed)(address);
    }
    return bytes;
}
