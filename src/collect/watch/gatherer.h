/* Turns the records of one run of the command into results, on a thread of its own: each process as
 * it ends, and now and then those that still run. */
#ifndef COLLECT_WATCH_GATHERER_H
#define COLLECT_WATCH_GATHERER_H

#include "collect/watch/child.h"
#include "collect/watch/monitor.h"
#include "collect/watch/watch.h"
#include "host/drivers.h"

typedef struct Gatherer Gatherer;

typedef struct {
    const WatchOrder *order;
    const FoundDriver *driver; /* or NULL */
    Run *run;                  /* the gatherer's until it is done */
    const char *records;
    Monitor *monitor;
    const Child *child;
} GatherPlan;

Gatherer *gatherer_start(GatherPlan plan);

/* Whether a process has called OpenCL, and whether one that has is still running. */
bool gatherer_has_seen_calls(const Gatherer *gatherer);
bool gatherer_awaits_process(const Gatherer *gatherer);

/* Lets it end once it has taken all that is there. */
void gatherer_wind_up(Gatherer *gatherer);
bool gatherer_is_done(const Gatherer *gatherer);

/* Waits for it, completes the results with how the command ended, and frees it. Returns whether
 * all samples could be stored. */
bool gatherer_finish(Gatherer *gatherer);

#endif
