#include "target/worker/evidence.h"

#include "target/layer/counts.h"
#include "target/layer/front.h"
#include "target/worker/channel.h"
#include "target/worker/driver.h"

#include <dlfcn.h>
#include <jemalloc/jemalloc.h>
#include <unistd.h>

enum { SETTLE_US = 5000 };

void dump_profile(const char *path)
{
    usleep(SETTLE_US); /* drivers' threads release late */
    bool active = true;
    if (mallctl("prof.active", NULL, NULL, &active, sizeof active) != 0)
        refuse("this jemalloc was built without its profiler");
    if (mallctl("prof.dump", NULL, NULL, &path, sizeof path) != 0)
        refuse("jemalloc cannot write its heap profile");
}

static LayerCounts *read_counts;

void start_counting(const Job *job)
{
    void *loader = dlopen(job->direct ? job->library : LOADER_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    void *front = loader ? dlopen(job->layer, RTLD_LAZY | RTLD_GLOBAL) : NULL;
    if (!front)
        refuse("%s", dlerror());
    ((FrontOpen *)dlsym(front, FRONT_OPEN_SYMBOL))(loader);
    read_counts = dlsym(front, LAYER_COUNTS_SYMBOL);
}

void send_counts(void)
{
    Counts counts[OBJECT_TYPES];
    if (!read_counts || !read_counts(counts))
        return;
    for (size_t type = 0; type < OBJECT_TYPES; type++) {
        const Counts *count = &counts[type];
        if (count->created == 0 && count->retained == 0 && count->released == 0)
            continue;
        send_fact(FACT_CREATED, object_type_names[type], (int64_t)count->created);
        send_fact(FACT_RETAINED, "", (int64_t)count->retained);
        send_fact(FACT_RELEASED, "", (int64_t)count->released);
    }
}
