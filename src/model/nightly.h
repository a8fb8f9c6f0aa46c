/* What `nightly` and `accept` answer. */
#ifndef MODEL_NIGHTLY_H
#define MODEL_NIGHTLY_H

#include "base/error.h"
#include "model/comparison.h"

typedef struct {
    Run *run;
    Comparison *comparison; /* with the baseline */
    bool first;             /* it began the baseline */
    Explored *explored;     /* NULL without a search */
    char **found;           /* the names of its new finds */
    Status status;
} NightOutcome;

typedef struct {
    char *const *patterns; /* scenario names or globs; NULL for everything */
    const char *driver;    /* a label, a family or a glob; NULL for all */
    const char *until;     /* as in ScenarioBaseline */
    const char *note;      /* may be NULL */
    const char *time;
    GPtrArray *taken;      /* filled with each accepted ScenarioBaseline; does not own them */
    GArray *retired;       /* filled with a RunResult for each device that left the baseline */
    bool has_latest_night; /* set once a night has been offered */
} Acceptance;

#endif
