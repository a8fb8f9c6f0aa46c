/* A comparison for people. */
#ifndef PRESENT_COMPARE_COMPARE_H
#define PRESENT_COMPARE_COMPARE_H

#include "model/comparison.h"
#include "model/samples.h"
#include "present/document/document.h"

/* Adds a sentence for each device on both sides: its versions, what got worse and what was fixed.
 */
void compare_add_upgrade(Document *document, const Comparison *comparison);

/* Adds the tally, the warnings and the tables. */
void compare_fill_document(Document *document, const Comparison *comparison);

typedef Samples *(*SamplesLoader)(const Run *run, const Result *result, GError **error);

/* Adds a chart with both curves for each change that the tables show. */
void compare_add_charts(Document *document, const Comparison *comparison, SamplesLoader load);

/* Whether the tables show it: something changed, or is wrong on one side. */
bool change_is_shown(const ScenarioComparison *scenario, const MetricChange *change);

#endif
