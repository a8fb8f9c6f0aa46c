#include "target/preload/references.h"

#include "target/recorder/hash.h"

#include <string.h>
#include <sys/mman.h>

enum { BUCKETS = 1 << 18, MOST_REFERENCES = 1 << 22 };

/* Its address space is taken at once, so that it never shows as growth. Index 0 is none. */
static struct {
    uint32_t used;
    uint32_t free; /* linked by `next` */
    uint32_t buckets[BUCKETS];
    Reference all[MOST_REFERENCES];
} * table;

bool references_open(void)
{
    if (table)
        munmap(table, sizeof *table);
    table = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    table = table == MAP_FAILED ? NULL : table;
    if (table) /* so that filling them adds nothing to resident memory */
        memset(table->buckets, 0, sizeof table->buckets);
    return table;
}

static Reference *at(uint32_t index)
{
    return index ? &table->all[index] : NULL;
}

/* The link that leads to the object's newest reference, or that ends its bucket. */
static uint32_t *link_to(const void *handle)
{
    uint32_t *link = &table->buckets[hash_word(0, (uintptr_t)handle) % BUCKETS];
    while (*link && table->all[*link].handle != handle)
        link = &table->all[*link].next;
    return link;
}

Reference *references_push(const void *handle)
{
    uint32_t index = table->free;
    if (index)
        table->free = table->all[index].next;
    else if (table->used + 1 < MOST_REFERENCES)
        index = ++table->used;
    else
        return NULL;
    uint32_t *link = link_to(handle);
    const Reference *older = at(*link);
    table->all[index] = older
                            ? (Reference){handle,
                                          older->parent,
                                          older->content,
                                          older->name,
                                          .beneath = older->beneath + (older->beneath < UINT8_MAX),
                                          .next = older->next,
                                          .older = *link}
                            : (Reference){.handle = handle};
    *link = index;
    return at(index);
}

bool references_pop(const void *handle, Reference *taken)
{
    uint32_t *link = link_to(handle);
    const uint32_t index = *link;
    if (!index)
        return false;
    *taken = table->all[index];
    if (taken->older)
        table->all[taken->older].next = taken->next;
    *link = taken->older ? taken->older : taken->next;
    table->all[index].next = table->free;
    table->free = index;
    return true;
}

Reference *references_newest(const void *handle)
{
    return handle ? at(*link_to(handle)) : NULL;
}

Reference *references_older(const Reference *reference)
{
    return at(reference->older);
}
