/* baseline.json, which points into the runs that lie beside it. docs/nightly.md describes it. */
#ifndef STORE_BASELINE_H
#define STORE_BASELINE_H

#include "analysis/compare/reference.h"
#include "base/error.h"

typedef struct {
    char *dir;
    Baseline *reference; /* without lanes before the first night */
    GHashTable *runs;    /* owns each Run that was loaded, by its directory's name */
} StoredBaseline;

typedef enum {
    MISSING_RUN_FAILS,
    MISSING_RUN_IS_FORGOTTEN, /* with the scenarios that rest on it */
} MissingRun;

bool baseline_exists(const char *dir);

/* An empty baseline where `dir` has none. */
StoredBaseline *baseline_load(const char *dir, MissingRun missing, GError **error);
void stored_baseline_free(StoredBaseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredBaseline, stored_baseline_free)

/* Every RunResult of the reference must be of a run directly in the baseline's directory. */
bool baseline_save(const StoredBaseline *baseline, GError **error);

/* Loads the run of that name once. The baseline owns it. */
const Run *baseline_run(StoredBaseline *baseline, const char *name, GError **error);

/* The names of the runs that the reference points into, as a set. */
GHashTable *baseline_run_names(const StoredBaseline *baseline);

#endif
