#include "target/worker/worker.h"

#include "target/layer/front.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

enum {
    SETTLE_US = 5000,
    /* Blocks are told apart by their whole stacks from the first size on. Once the compiler has
     * started it is the second, so that a container has one site from early on. */
    LARGE_AT_START = 64 << 10,
    LARGE_IN_LOOP = 256,
};

EXPORTED Observer clleak_observer = {.place = thread_place_address,
                                     .callback = stack_callback_address,
                                     .begin = objects_begin_call,
                                     .releasing = objects_begin_release,
                                     .released = objects_end_release,
                                     .change = objects_change,
                                     .end = objects_end_call,
                                     .gap = objects_note_gap};

static void open_record(const Job *job)
{
    if (!files_set_dir(job->records) || !files_create_record() || !objects_open())
        refuse("it cannot keep an account: %s", strerror(errno));
    record->uses_opencl = true;
    blocks_are_followed = record->sees_heap = job->traces_blocks;
    heap_sites_take_stacks(LARGE_AT_START, LARGE_AT_START);
    checkpoints_open();
}

void account_open(const Job *job)
{
    if (job->records[0])
        open_record(job);
    if (!job->front[0])
        return;
    void *loader = dlopen(job->direct ? job->library : LOADER_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    void *front = loader ? dlopen(job->front, RTLD_LAZY | RTLD_GLOBAL) : NULL;
    if (!front)
        refuse("%s", dlerror());
    ((FrontOpen *)dlsym(front, FRONT_OPEN_SYMBOL))(loader);
}

void account_before_iteration(void)
{
    if (!record)
        return;
    if (record->calls[SERIES_MARKS].count == 1)
        heap_sites_take_stacks(LARGE_IN_LOOP, LARGE_IN_LOOP);
    checkpoints_count_call(SERIES_MARKS, true);
}

/* The loop's curves end with the checkpoint before its last mark. */
void account_before_teardown(void)
{
    if (!record)
        return;
    usleep(SETTLE_US); /* drivers' threads release late */
    checkpoints_take(false);
    checkpoints_count_call(SERIES_MARKS, false);
    record->searched =
        record->sees_heap && lost_blocks_log(own_mappings_hold) && own_mappings_are_known();
}

void account_close(void)
{
    if (!record)
        return;
    usleep(SETTLE_US);
    checkpoints_take(true);
    record->ending.exited = true;
}
