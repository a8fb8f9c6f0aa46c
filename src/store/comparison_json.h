/* What --json prints for compare, nightly, accept and history. docs/nightly.md lists the keys. */
#ifndef STORE_COMPARISON_JSON_H
#define STORE_COMPARISON_JSON_H

#include "model/nightly.h"

char *store_comparison_json(const Comparison *comparison, const ComparisonSentences *sentences);
char *store_night_json(const NightOutcome *night, const ComparisonSentences *sentences);
char *store_added_causes_json(const GPtrArray *causes); /* KnownCause */
char *store_acceptance_json(const Acceptance *acceptance);
char *store_history_json(const History *history, const RunIndex *index);

#endif
