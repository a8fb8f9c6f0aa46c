#include "target/worker/account.h"

#include "target/layer/front.h"
#include "target/recorder/counts.h"
#include "target/recorder/heap.h"
#include "target/worker/channel.h"
#include "target/worker/driver.h"
#include "target/worker/lost_blocks.h"

#include <dlfcn.h>
#include <unistd.h>

enum { SETTLE_US = 5000 };

/* In the middle of a build a compiler holds some 500,000 blocks, from 20,000 stacks. */
static const LedgerPlan BLOCKS_PLAN = {.sites = 1 << 16, .buckets = 1 << 19};
static const LedgerPlan REFERENCES_PLAN = {.sites = 1 << 12, .buckets = 1 << 14};

static CallCounts counts;
static Ledger references, blocks;

static void releasing(ObjectType type, const void *object)
{
    ledger_remove(&references, object_key(type, object));
}

static void change(const Call *call, CountChange what, ObjectType type, void *object)
{
    counts.changes[type][what]++;
    if (what != CHANGE_RELEASED)
        ledger_add(&references, object_key(type, object), 0, call->id, type);
}

static void end(const Call *call)
{
    counts_end_call(&counts, call);
}

static void gap(Gap which, const char *name)
{
    counts_note_gap(&counts, which, name);
}

EXPORTED const Observer clleak_observer = {.place = thread_place_address,
                                           .releasing = releasing,
                                           .change = change,
                                           .end = end,
                                           .gap = gap};

void account_open(const Job *job)
{
    if (!ledger_open(&references, REFERENCES_PLAN) || !ledger_open(&blocks, BLOCKS_PLAN))
        refuse("there is no memory for the tables of stacks");
    /* Taking every block's stack from the start would be far too slow. */
    blocks.bare = true;
    heap_keep_ledger(job->traces_blocks ? &blocks : NULL);
    void *loader = dlopen(job->direct ? job->library : LOADER_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    void *front = loader ? dlopen(job->front, RTLD_LAZY | RTLD_GLOBAL) : NULL;
    if (!front)
        refuse("%s", dlerror());
    ((FrontOpen *)dlsym(front, FRONT_OPEN_SYMBOL))(loader);
}

static void send_sites(MessageType type, Ledger *ledger)
{
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; i < ledger->plan.sites; i++)
        if (ledger->keys[i] && site_has_held(&ledger->sites[i]))
            send_site(type, &ledger->sites[i]);
    pthread_mutex_unlock(&ledger->lock);
}

void account_checkpoint(void)
{
    usleep(SETTLE_US); /* drivers' threads release late */
    blocks.bare = false;
    ledger_checkpoint(&references);
    ledger_checkpoint(&blocks);
    send_counts(&counts);
    send_sites(MESSAGE_BLOCK_SITE, &blocks);
}

void account_before_teardown(void)
{
    blocks.bare = true;
    if (lost_blocks_find(&blocks))
        send_fact(FACT_SEARCHED, "", 0);
}

void account_close(void)
{
    usleep(SETTLE_US);
    heap_keep_ledger(NULL);
    send_counts(&counts);
    send_sites(MESSAGE_BLOCK_SITE, &blocks);
    send_sites(MESSAGE_REFERENCE_SITE, &references);
}
