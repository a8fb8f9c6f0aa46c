/* Failures that come and go. docs/nightly.md states the rules. */
#ifndef ANALYSIS_NIGHTLY_FLAKES_H
#define ANALYSIS_NIGHTLY_FLAKES_H

#include "model/comparison.h"

/* Counts the night towards the scenario's flake, which it may be the first to show, and gives the
 * scenario the change that follows. `second` is empty where it was measured once. */
void flake_follow(ScenarioComparison *scenario, RunResult second);

bool flake_is_like(const Flake *flake, const Result *result);

#endif
