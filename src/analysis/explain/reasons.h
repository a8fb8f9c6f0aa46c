/* Gives each record its verdict. */
#ifndef ANALYSIS_EXPLAIN_REASONS_H
#define ANALYSIS_EXPLAIN_REASONS_H

#include "analysis/explain/explanation.h"

/* `measured` may be NULL, and must outlive the explanation. */
void explanation_judge(Explanation *explanation, const Run *measured);

/* Whether the scenario ran to its end, on every device, without a heap leak. */
bool scenario_is_clean(const Run *measured, const char *scenario);

#endif
