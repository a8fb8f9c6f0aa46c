/* Gives each record its verdict. */
#ifndef ANALYSIS_EXPLAIN_REASONS_H
#define ANALYSIS_EXPLAIN_REASONS_H

#include "model/explanation.h"

/* The scenarios that the records need, each once. The origins must have been found. */
char **explanation_scenarios(const Explanation *explanation);

/* Sets each record's findings. */
void explanation_judge(const Explanation *explanation);

/* Whether the scenario ran to its end, on every device, without a heap leak. */
bool scenario_is_clean(const Run *measured, const char *scenario);

#endif
