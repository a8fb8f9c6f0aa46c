/* The JSON that commands other than a measurement print. */
#ifndef STORE_EXPORTS_H
#define STORE_EXPORTS_H

#include "model/comparison.h"
#include "model/leak_report.h"

/* comparison_json.c: what --json prints for compare, nightly, accept and history. docs/nightly.md
 * lists the keys. */

char *store_comparison_json(const Comparison *comparison, const ComparisonSentences *sentences);
char *store_night_json(const NightOutcome *night, const ComparisonSentences *sentences);
char *store_added_causes_json(const GPtrArray *causes); /* KnownCause */
char *store_acceptance_json(const Acceptance *acceptance);
char *store_history_json(const History *history, const RunIndex *index);

/* explanation_json.c: what `clleak explain --json` prints. */

/* `advice` holds sentences, and `why` the words for each Reason. */
char *store_explanation_json(const Explanation *explanation, const GPtrArray *advice,
                             const char *const *why);

/* list_json.c: what `list --json` prints. */

char *store_scenarios_json(const GPtrArray *scenarios); /* Scenario */
char *store_drivers_json(const GPtrArray *drivers);     /* Driver */

#endif
