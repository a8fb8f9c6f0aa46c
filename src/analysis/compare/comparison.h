/* The whole answer of `compare` or of one night. It borrows from its runs. */
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/history.h"

typedef struct {
    GPtrArray *sections;   /* DeviceComparison */
    GPtrArray *warnings;   /* sentences */
    GPtrArray *lost;       /* sentences: what a baseline covers and the night does not */
    GArray *episodes;      /* Episode, where a run's drivers are compared in turn */
    GPtrArray *references; /* those of the sections that it owns */
} Comparison;

/* An empty one. */
Comparison *comparison_new(void);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

Comparison *compare_selections(RunSelection old, RunSelection new);

/* Each of the run's drivers with the one before it. */
Comparison *compare_drivers(const Run *run);

bool comparison_regressed(const Comparison *comparison);

#endif
