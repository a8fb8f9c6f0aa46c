/* baseline.json, which points into the runs that lie beside it. docs/nightly.md describes it. */
#ifndef STORE_BASELINE_H
#define STORE_BASELINE_H

#include "base/error.h"
#include "model/baseline.h"

typedef struct {
    char *dir;
    Baseline *baseline; /* without devices before the first night */
    GHashTable *runs;   /* owns each Run that was loaded, by its directory's name */
} StoredBaseline;

typedef enum {
    MISSING_RUN_FAILS,
    MISSING_RUN_IS_FORGOTTEN, /* with the scenarios that rest on it */
} MissingRun;

bool store_has_baseline(const char *dir);

/* An empty baseline where `dir` has none. */
StoredBaseline *store_load_baseline(const char *dir, MissingRun missing, GError **error);
void stored_baseline_free(StoredBaseline *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredBaseline, stored_baseline_free)

/* Every result of the baseline must be of a run directly in its directory. */
bool store_save_baseline(const StoredBaseline *stored, GError **error);

/* Loads the run of that name once. `stored` owns it. */
const Run *stored_baseline_run(StoredBaseline *stored, const char *name, GError **error);

/* The names of the runs that the baseline points into, as a set. */
GHashTable *stored_baseline_run_names(const StoredBaseline *stored);

#endif
