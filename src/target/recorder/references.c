/* The record's table of references, with its index by handle and its sites. */
#include "target/recorder/references.h"

#include <string.h>
#include <sys/mman.h>

enum {
    BUCKETS = 1 << 18,
    SITE_SLOTS = 2 * OBJECT_SITES,
    /* The last sites are each for all stacks that make one call. */
    SITES_BY_STACK = OBJECT_SITES - 2 * CALL_IDS,
    MOST_LINKS = 1 << 20,
    REFERENCES_AT_ONCE = 4096,
};

/* An object that a kernel has as an argument, or that a command buffer uses. */
typedef struct {
    uint32_t next;
    uint32_t argument;
    uint32_t object;
    uint64_t number;
    uintptr_t inverted; /* its handle, which must be no pointer to the search for lost blocks */
} Link;

/* The address space of these tables is taken at once, so that it never shows as growth. */
static struct {
    uint64_t objects_made;
    uint64_t sites_key; /* the sum of a hash of each reference's site */
    uint32_t free_reference, free_link, link_count, logged_sites;
    uint32_t buckets[BUCKETS];
    uint16_t site_slots[SITE_SLOTS]; /* one more than a site's index */
    struct {
        uint64_t key;
        uint64_t longest_life; /* it counts once the site takes another */
        Amount logged;
    } sites[OBJECT_SITES];
    Link links[MOST_LINKS];
} * tables;

bool references_open(void)
{
    if (tables)
        munmap(tables, sizeof *tables);
    void *memory = mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    tables = memory == MAP_FAILED ? NULL : memory;
    if (tables) /* so that filling them adds nothing to resident memory */
        memset(tables->buckets, 0, sizeof tables->buckets);
    return tables;
}

static Reference *at(uint32_t index)
{
    return index ? &record->references[index] : NULL;
}

/* The link that leads to the object, or that ends its bucket. */
static uint32_t *link_to(uintptr_t handle)
{
    uint32_t *link = &tables->buckets[hash_word(0, handle) % BUCKETS];
    while (*link && at(*link)->handle != handle)
        link = &at(*link)->next;
    return link;
}

Reference *object_find(uintptr_t handle)
{
    return handle ? at(*link_to(handle)) : NULL;
}

Reference *object_parent(const Reference *object)
{
    Reference *parent = object_find(object->parent_handle);
    return parent && parent->number == object->parent_number ? parent : NULL;
}

static uint16_t *site_slot(uint64_t key)
{
    size_t index = key % SITE_SLOTS;
    while (tables->site_slots[index] && tables->sites[tables->site_slots[index] - 1].key != key)
        index = (index + 1) % SITE_SLOTS;
    return &tables->site_slots[index];
}

uint32_t references_site(uint64_t stack, CallId call, ObjectType type)
{
    const uint64_t any_stack = hash_word((uint64_t)call << 16, type);
    uint64_t key = hash_word(any_stack, stack);
    const uint32_t room = SITES_BY_STACK / (signatures[call].action == ACTION_RELEASE ? 2 : 1);
    if (!*site_slot(key) && record->site_count >= room)
        key = any_stack;
    uint16_t *slot = site_slot(key);
    if (!*slot) {
        record->sites[record->site_count] = (ObjectSite){.call = call, .type = type};
        tables->sites[record->site_count].key = key;
        *slot = (uint16_t)++record->site_count;
    }
    return *slot - 1U;
}

/* 0 where there is no room. */
static uint32_t new_entry(void)
{
    const uint32_t index = tables->free_reference, count = record->reference_count;
    if (index) {
        tables->free_reference = at(index)->next;
        return index;
    }
    if ((count == 0 || (count + 1) % REFERENCES_AT_ONCE == 0) &&
        !files_extend_record((count + 1) / REFERENCES_AT_ONCE * REFERENCES_AT_ONCE +
                             REFERENCES_AT_ONCE))
        return 0;
    return ++record->reference_count;
}

void object_link(Reference *user, uint32_t argument, const Reference *used)
{
    uint32_t index = user->links;
    while (index && tables->links[index].argument != argument)
        index = tables->links[index].next;
    if (!index && used && (tables->free_link || tables->link_count + 1 < MOST_LINKS)) {
        index = tables->free_link ? tables->free_link : ++tables->link_count;
        tables->free_link = tables->links[index].next;
        tables->links[index].next = user->links;
        user->links = index;
    }
    if (index)
        tables->links[index] = (Link){tables->links[index].next, argument, used ? used->object : 0,
                                      used ? used->number : 0, used ? ~used->handle : UINTPTR_MAX};
}

static Reference *linked(const Link *link)
{
    return link->object && at(link->object)->number == link->number ? at(link->object) : NULL;
}

uint32_t object_released_argument(const Reference *kernel)
{
    uint32_t site = NO_SITE;
    for (uint32_t i = kernel->links; i && site == NO_SITE; i = tables->links[i].next)
        site = misuse_of_argument(~tables->links[i].inverted, tables->links[i].number);
    return site;
}

void object_copy_links(Reference *to, const Reference *from, bool are_arguments)
{
    for (uint32_t i = from->links; i; i = tables->links[i].next) {
        const Link link = tables->links[i];
        object_link(to, are_arguments ? link.argument : link.object, linked(&link));
    }
}

void reference_take(Reference made)
{
    ObjectSite *site = &record->sites[made.site];
    const ObjectType type = site->type;
    uint32_t *link = link_to(made.handle);
    Reference *object = at(*link);
    made.bytes = object ? 0 : made.bytes;
    made.taken = made.used = site->last_round = record->rounds;
    tables->sites_key += hash_word(0, made.site);
    site->calls++;
    site->longest_life = tables->sites[made.site].longest_life;
    site->held = (Amount){site->held.count + 1, site->held.bytes + (int64_t)made.bytes};
    misuse_forget(made.handle);
    const uint32_t index = new_entry();
    if (!index) {
        record->gaps[GAP_REFERENCES] = true;
        return;
    }
    if (object) {
        *at(index) = (Reference){.object = object->object,
                                 .next = object->newest,
                                 .site = made.site,
                                 .taken = made.taken};
        object->newest = index;
        record->holdings[type] += type == OBJECT_REGION; /* one address can be mapped many times */
        return;
    }
    Reference *parent = object_find(made.parent_handle);
    if (parent && type == OBJECT_MEM)
        parent->view = made.handle;
    made.object = *link = index;
    made.number = ++tables->objects_made;
    made.parent_number = parent ? parent->number : 0;
    *at(index) = made;
    if (parent && site->call == CALL_clCloneKernel)
        object_copy_links(at(index), parent, true);
    record->holdings[type]++;
    record->holdings[HOLDING_BYTES] += (int64_t)made.bytes;
}

/* Commands that wait in a queue outlast its last reference. */
static void forget_object(Reference *object, ObjectType type)
{
    Reference *view = type == OBJECT_MEM ? object_find(object->view) : NULL;
    if (view && object_parent(view) == object) { /* which keeps its bytes alive */
        view->bytes += object->bytes;
        record->sites[view->site].held.bytes += (int64_t)object->bytes;
    } else {
        record->holdings[HOLDING_BYTES] -= (int64_t)object->bytes;
    }
    *link_to(object->handle) = object->next;
    for (uint32_t next; object->links; object->links = next) {
        next = tables->links[object->links].next;
        tables->links[object->links].next = tables->free_link;
        tables->free_link = object->links;
    }
    record->holdings[type]--;
    record->holdings[HOLDING_USED] -= __builtin_popcountll(object->used_by);
    record->holdings[HOLDING_BUILT] -= object->was_built;
    record->holdings[HOLDING_CALLBACKS] -= object->callbacks;
    if (type == OBJECT_COMMAND_BUFFER)
        record->holdings[HOLDING_COMMANDS] -= (int64_t)object->commands;
}

void reference_release(Reference *object)
{
    const uint32_t index = object->newest ? object->newest : object->object;
    Reference *reference = at(index);
    ObjectSite *site = &record->sites[reference->site];
    tables->sites_key -= hash_word(0, reference->site);
    if (site->released_after != record->work)
        site->released = (Amount){0};
    site->released_after = record->work;
    const int64_t bytes = (int64_t)reference->bytes;
    site->held = (Amount){site->held.count - 1, site->held.bytes - bytes};
    site->released = (Amount){site->released.count + 1, site->released.bytes + bytes};
    uint64_t *longest = &tables->sites[reference->site].longest_life;
    if (record->rounds - reference->taken > *longest)
        *longest = record->rounds - reference->taken;

    if (reference == object)
        forget_object(object, site->type);
    else
        object->newest = reference->next;
    if (reference != object && !object->newest && !object->retained_at)
        object->retained_at = reference->site + 1;
    record->holdings[site->type] -= reference != object && site->type == OBJECT_REGION;
    reference->released_after = record->work;
    /* A user event that is never set keeps its handle, so that what waits for it is not lost. */
    if (reference->is_unset && reference->awaited)
        return;
    reference->handle = reference->parent_handle = reference->number = 0;
    reference->next = tables->free_reference;
    tables->free_reference = index;
}

/* NOLINTNEXTLINE(misc-no-recursion): an object is younger than its parent, and is marked first. */
void object_use(Reference *object, CallId call)
{
    const uint64_t bit = UINT64_C(1) << call % 64;
    if (!object || (object->used_by & bit && object->used == record->rounds))
        return;
    record->holdings[HOLDING_USED] += !(object->used_by & bit);
    object->used_by |= bit;
    object->used = record->rounds;
    object_use(object_parent(object), call);
    for (uint32_t i = object->links; i; i = tables->links[i].next)
        object_use(linked(&tables->links[i]), call);
}

uint64_t references_key(void)
{
    return hash_bytes(tables->sites_key, (const char *)record->holdings, sizeof record->holdings);
}

bool references_log(void)
{
    for (uint32_t id = 0; id < record->site_count; id++) {
        const Amount held = record->sites[id].held, logged = tables->sites[id].logged;
        if (held.count != logged.count || held.bytes != logged.bytes)
            files_log_level((SiteLevel){.site = FIRST_OBJECT_SITE + id, .held = held});
        tables->sites[id].logged = held;
    }
    const bool any_new = record->site_count > tables->logged_sites;
    tables->logged_sites = record->site_count;
    return any_new;
}
