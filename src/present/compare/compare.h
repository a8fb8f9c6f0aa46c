/* A comparison for people and for programs. */
#ifndef PRESENT_COMPARE_COMPARE_H
#define PRESENT_COMPARE_COMPARE_H

#include "analysis/compare/comparison.h"
#include "present/document/document.h"

#include <jansson.h>

/* Adds the tally, the warnings and the tables. */
void compare_fill_document(Document *document, const Comparison *comparison);

/* Adds a chart with both curves for each change that the tables show. It reads their samples. */
void compare_add_charts(Document *document, const Comparison *comparison);

/* Whether the tables show it: it is news, or something is wrong on one side. */
bool change_is_shown(const ScenarioComparison *pair, const MetricChange *change);

json_t *compare_json(const Comparison *comparison);

/* Identity, verdict and rates; null for an empty entry. `name`, the metric's, may be NULL. */
json_t *entry_json(RunResult entry, const char *name);
/* The keys "scenario", "variant" and "metric". */
json_t *subject_json(const Result *result, const char *metric);
json_t *episode_json(const Episode *episode);
json_t *texts_json(const GPtrArray *texts);

#endif
