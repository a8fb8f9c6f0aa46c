#include "target/worker/account.h"

#include "target/layer/front.h"
#include "target/recorder/heap.h"
#include "target/recorder/recorder.h"
#include "target/worker/channel.h"
#include "target/worker/driver.h"
#include "target/worker/lost_blocks.h"

#include <dlfcn.h>
#include <unistd.h>

enum { SETTLE_US = 5000 };

/* In the middle of a build a compiler holds some 500,000 blocks, from 20,000 stacks. */
static const LedgerPlan BLOCKS_PLAN = {.sites = 1 << 16, .buckets = 1 << 19, .exact = true};
static const LedgerPlan REFERENCES_PLAN = {.sites = 1 << 12, .buckets = 1 << 14, .exact = true};

static CallCounts counts;
static Recorder recorder = {.counts = &counts};

static void change(const Call *call, CountChange what, ObjectType type, void *object)
{
    recorder_change(&recorder, call, what, type, object);
}

static void end(const Call *call)
{
    recorder_end(&recorder, call);
}

static void gap(Gap which, const char *name)
{
    recorder_gap(&recorder, which, name);
}

EXPORTED const Observer clleak_observer = {
    .place = recorder_place, .change = change, .end = end, .gap = gap};

void account_open(const Job *job)
{
    if (!ledger_open(&recorder.references, REFERENCES_PLAN, NULL) ||
        !ledger_open(&recorder.blocks, BLOCKS_PLAN, NULL))
        refuse("there is no memory for the tables of stacks");
    /* Taking every block's stack from the start would be far too slow. */
    recorder.blocks.bare = true;
    heap_keep_ledger(job->traces_blocks ? &recorder.blocks : NULL);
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
    recorder.blocks.bare = false;
    recorder_checkpoint(&recorder);
    send_counts(&counts);
    send_sites(MESSAGE_BLOCK_SITE, &recorder.blocks);
}

void account_before_teardown(void)
{
    recorder.blocks.bare = true;
    if (lost_blocks_find(&recorder.blocks))
        send_fact(FACT_SEARCHED, "", 0);
}

void account_close(void)
{
    usleep(SETTLE_US);
    heap_keep_ledger(NULL);
    send_counts(&counts);
    send_sites(MESSAGE_BLOCK_SITE, &recorder.blocks);
    send_sites(MESSAGE_REFERENCE_SITE, &recorder.references);
}
