/* Which result of one run continues which result of another. */
#ifndef ANALYSIS_COMPARE_PAIRING_H
#define ANALYSIS_COMPARE_PAIRING_H

#include "model/selection.h"

typedef enum {
    /* What the user put side by side: any two devices of one family pair, and two sides that each
     * hold one driver and device always do. */
    PAIR_FREELY,
    /* One machine over time: a device under another name pairs only where something, such as an
     * upgrade, explains the new name. */
    PAIR_SAME_DEVICE,
} PairRule;

enum { UNPAIRED = -1 };

/* Whether two results that are alone on their sides compare under any name: those of watched
 * programs and of logs, which are named after a file. */
bool pair_by_position(const Result *a, const Result *b);

/* For each RunResult of `new`, the index of its partner in `old`, or UNPAIRED. No partner is used
 * twice. Free it with g_free. */
int *pair_devices(const GArray *old, const GArray *new, PairRule rule);

/* The result in `old` that `new` continues, or NULL. */
const Result *pair_result(RunSelection old, RunResult new);

/* The result's partner in a night's second measurement, which may be NULL. Empty where it did not
 * run again. */
RunResult pair_measured_again(const Run *again, RunResult first);

#endif
