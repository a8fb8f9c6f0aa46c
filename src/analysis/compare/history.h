/* Results over time, and when each leak and failure came and went. It borrows from its runs. */
#ifndef ANALYSIS_COMPARE_HISTORY_H
#define ANALYSIS_COMPARE_HISTORY_H

#include "analysis/compare/section.h"

/* A leak or a failure, from its first result to its end. */
typedef struct {
    const char *metric;  /* NULL for a crash, hang or error */
    RunResult last_good; /* empty where no result shows that it was ever better: no regression */
    RunResult first_bad;
    RunResult against; /* what it was judged against: older than last_good where a leak crept up */
    RunResult fixed;   /* empty while it lasts */
} Episode;

/* One scenario on one device of one host. */
typedef struct {
    const DeviceBaseline *lane; /* shared by the timelines of one device */
    const char *job;            /* as given to history_add */
    GArray *entries;            /* RunResult, the oldest first; never empty */
    GArray *episodes;           /* Episode, in the order that they began */
    GArray *good; /* MetricBaseline: the latest result that was no worse than those before it */
} Timeline;

typedef struct {
    PairRule rule;
    GPtrArray *timelines;    /* Timeline, in the order that they began */
    GHashTable *references;  /* for each host and job */
    GHashTable *timeline_of; /* for each ScenarioBaseline of those */
} History;

History *history_new(PairRule rule);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Sides are added oldest first. Those of different hosts never pair, and nor do those of different
 * jobs, which lets one host keep two drivers of a family apart. `job` may be NULL. */
void history_add(History *history, RunSelection side, const char *job);

RunResult timeline_latest(const Timeline *timeline);

/* The names of the metrics worth following: each that ever leaked, else the one that sums the
 * scenario up. Empty where nothing was ever measured. */
GPtrArray *timeline_metrics(const Timeline *timeline);

/* The metric's one-time growth; for the heap, with loading and set-up. NAN where unknown. */
double entry_one_time(RunResult entry, const char *name);

/* Whether the driver changed just before the entry with this index. */
bool timeline_driver_changed(const Timeline *timeline, guint index);

/* The Episodes of all timelines, oldest first. */
GArray *history_episodes(const History *history);

/* The regressions, oldest first, each as an array of the Episodes that are the same one: of one
 * driver family and version, scenario and metric, on whichever hosts and devices. */
GPtrArray *history_regressions(const History *history);

#endif
