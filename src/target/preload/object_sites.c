#include "target/preload/object_sites.h"

#include "target/preload/files.h"
#include "target/recorder/hash.h"

#include <limits.h>
#include <string.h>

enum {
    SLOTS = 2 * OBJECT_SITES,
    /* The last sites are each for all stacks that make one call. */
    SITES_BY_STACK = OBJECT_SITES - 2 * CALL_IDS,
    SEEN_BITS = 1 << 20,
    /* So many references to one object are a program's ordinary copies of its handle. */
    ORDINARY_COPIES = 4,
};

typedef struct {
    uint64_t key;
    uint64_t longest_life; /* it counts once the site takes another */
    int64_t logged;
    uint16_t phase_stock;
} SiteNotes;

static Record *record;
static struct {
    uint16_t slots[SLOTS]; /* one more than a site's index */
    SiteNotes notes[OBJECT_SITES];
    unsigned char seen[SEEN_BITS / CHAR_BIT];
} known;

void object_sites_open(Record *new_record)
{
    record = new_record;
    memset(&known, 0, sizeof known);
}

static uint16_t *slot_of(uint64_t key)
{
    size_t at = key % SLOTS;
    while (known.slots[at] && known.notes[known.slots[at] - 1].key != key)
        at = (at + 1) % SLOTS;
    return &known.slots[at];
}

uint16_t object_site_find(uint64_t stack, const Call *call, ObjectType type, bool *is_new)
{
    const uint64_t any_stack = hash_word((uint64_t)call->id << 16, type);
    uint64_t key = hash_word(any_stack, stack);
    if (!*slot_of(key) && record->site_count >= SITES_BY_STACK)
        key = any_stack;
    uint16_t *slot = slot_of(key);
    *is_new = !*slot;
    if (*is_new) {
        record->sites[record->site_count] = (ObjectSite){.call = call->id, .type = type};
        known.notes[record->site_count].key = key;
        *slot = (uint16_t)++record->site_count;
    }
    return *slot - 1;
}

/* A site that has given back all of an earlier phase uses that entry again. */
static uint16_t phase_stock_for(uint16_t site, uint32_t phase)
{
    uint16_t *latest = &known.notes[site].phase_stock;
    PhaseStock *entry = *latest ? &record->phase_stocks[*latest - 1] : NULL;
    if (entry && entry->phase == phase)
        return *latest;
    if (!entry || entry->stock.now.count > 0) {
        if (record->phase_stock_count == PHASE_STOCKS)
            return 0;
        *latest = (uint16_t)++record->phase_stock_count;
    }
    record->phase_stocks[*latest - 1] = (PhaseStock){.site = site, .phase = phase};
    return *latest;
}

static void add_stock(Stock *sum, Stock more, int sign)
{
    sum->count += sign * more.count;
    sum->bytes += sign * more.bytes;
    sum->in_use += sign * more.in_use;
}

void object_site_take(Reference *reference, uint32_t phase)
{
    ObjectSite *site = &record->sites[reference->site];
    SiteNotes *notes = &known.notes[reference->site];
    const uint64_t progress = record->launches + record->calls[SERIES_MARKS];
    site->rounds += site->calls == 0 || progress != site->progress;
    site->progress = progress;
    reference->serial = ++site->calls;
    site->shared += reference->beneath >= ORDINARY_COPIES;
    site->longest_life = notes->longest_life;
    site->last_work = record->work;
    site->stock.now.in_use = 0;

    const Stock one = {1, (int64_t)reference->bytes, 0};
    add_stock(&site->stock.now, one, 1);
    reference->phase_stock = phase ? phase_stock_for(reference->site, phase) : 0;
    if (reference->phase_stock)
        add_stock(&record->phase_stocks[reference->phase_stock - 1].stock.now, one, 1);
}

static void release_stock(StockAccount *account, Stock one)
{
    if (account->released_after != record->work)
        account->released = (Stock){0};
    account->released_after = record->work;
    add_stock(&account->now, one, -1);
    add_stock(&account->released, one, 1);
}

void object_site_release(const Reference *reference)
{
    ObjectSite *site = &record->sites[reference->site];
    SiteNotes *notes = &known.notes[reference->site];
    const uint64_t age = site->calls - reference->serial;
    notes->longest_life = age > notes->longest_life ? age : notes->longest_life;
    const int64_t bytes = (int64_t)reference->bytes;
    release_stock(&site->stock, (Stock){1, bytes, reference->used_at == site->calls});
    if (reference->phase_stock)
        release_stock(&record->phase_stocks[reference->phase_stock - 1].stock,
                      (Stock){1, bytes, 0});
}

/* A site's first object does not count: many a loop compares each of its objects with the first. */
void object_site_use(Reference *reference)
{
    ObjectSite *site = &record->sites[reference->site];
    site->last_use = record->work;
    if (reference->used_at == site->calls)
        return;
    reference->used_at = site->calls;
    site->stock.now.in_use++;
    const uint64_t age = site->calls - reference->serial;
    if (reference->serial == 1)
        return;
    site->longest_reach = age > site->longest_reach ? age : site->longest_reach;
    site->revisited += !reference->revisited && age >= reference->serial;
    reference->revisited = reference->revisited || age >= reference->serial;
}

bool object_sites_first_sight(uint64_t hash)
{
    unsigned char *byte = &known.seen[hash % SEEN_BITS / CHAR_BIT];
    const unsigned char bit = 1 << hash % CHAR_BIT;
    const bool first = !(*byte & bit);
    *byte |= bit;
    return first;
}

void object_site_note_content(Reference *reference)
{
    const uint64_t key = known.notes[reference->site].key;
    if (!object_sites_first_sight(hash_word(key, reference->content)) || reference->distinct)
        return;
    reference->distinct = true;
    record->sites[reference->site].distinct++;
}

void object_sites_log(void)
{
    LevelBatch batch = {.kind = LOG_OBJECT_LEVELS};
    for (uint32_t id = 0; id < record->site_count; id++) {
        const ObjectSite *site = &record->sites[id];
        const Stock now = site->stock.now;
        if (now.count != known.notes[id].logged)
            files_log_level(&batch,
                            &(SiteLevel){id, site->call, 0, site->calls, {now.count, now.bytes}});
        known.notes[id].logged = now.count;
    }
    files_flush_levels(&batch);
}
