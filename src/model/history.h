/* Results over time, and when each leak and failure came and went. It borrows from its runs. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/run.h"

typedef struct {
    char *path;
    char *job;         /* the nightly directory that holds it, relative to the root, or NULL */
    Run *run;          /* without its stacks; NULL where it is skipped */
    char *problem;     /* why it is skipped */
    Run *again;        /* a night's second measurement, or NULL */
    Status status;     /* that a night ended with; STATUS_DONE for any other run */
    GHashTable *notes; /* what a night said of a Result that was accepted or known; may be NULL */
    char *page;        /* its compare.html or report.html, relative to the root, or NULL */
} IndexedRun;

/* Every run under a directory. */
typedef struct {
    GPtrArray *runs;       /* IndexedRun, the oldest first */
    GPtrArray *skipped;    /* IndexedRun */
    GHashTable *baselines; /* the Baseline of each job, where "" stands for none */
} RunIndex;

RunIndex run_index_new(void);
void run_index_clear(RunIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunIndex, run_index_clear)

/* A leak or a failure, from its first result to its end. */
typedef struct {
    const char *metric;  /* NULL for a crash, hang or error */
    RunResult last_good; /* empty where no result shows that it was ever better: no regression */
    RunResult first_bad;
    RunResult against; /* what it was judged against: older than last_good where a leak crept up */
    RunResult fixed;   /* empty while it lasts */
    RunResult earlier_fix; /* empty unless it had been fixed before, and came back */
    bool flaky;            /* a failure that comes and goes, and so is never fixed */
    guint failures;        /* the runs that failed, of */
    guint runs;            /* those since it began */
    const struct ScenarioBaseline *accepted; /* NULL unless it lasts, and is accepted */
    const char *note; /* the latest that it was accepted or known with, or NULL */
} Episode;

/* One scenario on one device of one host. */
typedef struct {
    RunResult device;   /* the latest result on the device; the same in all of its timelines */
    const char *job;    /* as in IndexedRun */
    GArray *entries;    /* RunResult, the oldest first; never empty */
    GArray *episodes;   /* Episode, in the order that they began */
    GPtrArray *metrics; /* the names worth following; one NULL where nothing was ever measured */
    GArray *good;     /* MetricBaseline: the latest result that was no worse than those before it */
    const char *note; /* that the latest night had for it */
} Timeline;

/* The episodes of one driver family and version, scenario and metric, on any host and device. */
typedef struct {
    GArray *episodes;  /* Episode, the oldest first */
    char **hosts;      /* the labels of their hosts, each once */
    char **open_hosts; /* those on which it lasts */
    RunResult fixed;   /* the latest episode's fix; empty unless all are fixed */
} Regression;

/* One cause, in all runs. */
typedef struct {
    const Cause *cause; /* from the latest run that has it */
    const Run *first, *latest;
    guint runs;
    char **hosts;      /* their labels, each once */
    const char *known; /* its latest note from a file of known causes, or NULL */
    bool current;      /* the latest result of some scenario shows it */
} CauseHistory;

typedef struct {
    GPtrArray *causes;      /* CauseHistory, the current ones first */
    GPtrArray *timelines;   /* Timeline, by host, job and device */
    GArray *episodes;       /* those of all timelines, the oldest first */
    GPtrArray *regressions; /* Regression, the oldest first */
} History;

History *history_new(void);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

RunResult timeline_latest(const Timeline *timeline);

/* Whether the driver changed just before the entry with this index. */
bool timeline_driver_changed(const Timeline *timeline, guint index);

#endif
