/* A log, laid beside one driver: where each record comes from, and what was shown about it. */
#ifndef ANALYSIS_EXPLAIN_EXPLANATION_H
#define ANALYSIS_EXPLAIN_EXPLANATION_H

#include "analysis/explain/origin.h"

/* Why a record has its verdict. docs/explain.md states the rule. */
typedef enum {
    /* leak */
    GROUND_GROWS,
    /* unknown */
    GROUND_OBJECT,
    GROUND_MANY,
    GROUND_NEAR_LEAK,
    GROUND_PINNED,
    GROUND_EXCERPT,
    GROUND_UNSETTLED,
    GROUND_NO_SCENARIO,
    GROUND_OTHER_DRIVER,
    GROUND_CUT_OFF,
    GROUND_NOT_OPENCL,
    /* one-time */
    GROUND_MEASURED,
    GROUND_INITIALISER,
} Ground;

/* "leak", "unknown" or "one-time". */
const char *ground_verdict(Ground ground);
bool ground_is_one_time(Ground ground);
/* A few words, for a table. */
const char *ground_words(Ground ground);

/* For what a driver allocates under no visible call: on its own threads, or deep in a stack that is
 * cut off. Ended by NULL. */
extern const char *const general_scenarios[];

typedef struct {
    const LossRecord *record;
    Origin origin;
    const char *scenario; /* the call's, or the one that decided the verdict; or NULL */
    Ground ground;
    bool repeated; /* it has many blocks, and they look left by a loop */
} ExplainedRecord;

typedef struct {
    const LogRun *run;
    Placement placement;
    bool same_driver;   /* the process used the very driver binary that is measured */
    const char *driver; /* the one that it used most, where that is known by name */
    GArray *findings;   /* ExplainedRecord, in the log's order */
    GArray *accesses;   /* Origin, for each of the run's invalid accesses */
} RunFindings;

typedef struct {
    const FoundDriver *found; /* NULL on a machine without a driver */
    const Run *measured;      /* NULL where nothing was measured */
    GPtrArray *runs;          /* RunFindings */
    Binary *binary;
    char *module;
} Explanation;

/* Finds the origins; explanation_judge then sets the grounds. The arguments must outlive it. */
Explanation *explanation_new(const Log *log, const FoundDriver *found);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

static inline ExplainedRecord *finding_at(const RunFindings *run, guint index)
{
    return &g_array_index(run->findings, ExplainedRecord, index);
}

/* Whether any of the log's runs used the driver. */
bool explanation_same_driver(const Explanation *explanation);

/* The scenarios that the records need, each once. */
char **explanation_scenarios(const Explanation *explanation);

#endif
