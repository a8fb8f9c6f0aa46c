/* What the records of a leak report are, and whose. */
#ifndef ANALYSIS_EXPLAIN_EXPLAIN_H
#define ANALYSIS_EXPLAIN_EXPLAIN_H

#include "model/leak_report.h"

/* calls.c: the OpenCL calls that frames stand for, and the scenario that repeats each. */

/* The call that a function implements: "clFinish", "clFinish@@OPENCL_1.0", PoCL's "POclFinish".
 * NULL for any other function, and for NULL. Calls are static strings. */
const char *api_call_named(const char *function);

/* The call that a method of the C++ bindings makes, as in "cl::Program::build(char const*)". */
const char *api_call_wrapped(const char *function);

/* Of the scenarios that declare this very call, the one after the first `skip`; or NULL. */
const char *api_scenario_declaring(const GPtrArray *catalogue, const char *call, guint skip);

/* The first scenario that declares the call, or else one much like it; or NULL. */
const char *api_scenario(const GPtrArray *catalogue, const char *call);

/* Whether the call can hand the application something that it has to release. */
bool api_creates(const char *call);

/* Whether it only finds platforms and devices, so that nothing under it is the application's. */
bool api_discovers(const char *call);

/* sites.c: whose code each frame is in, and so where each stack comes from. */

/* Sets each stack's `site`, and each run's `vendor` and `same_driver`, by the run's `load`. */
void sites_find(LeakReport *report);

/* verdicts.c: gives each record its verdict. */

/* The scenarios that the records need, each once. The sites must have been found. */
char **explanation_scenarios(const Explanation *explanation);

/* Sets each record's finding and blame. */
void explanation_judge(const Explanation *explanation);

/* Whether the scenario ran to its end, on every device, without a heap leak. */
bool scenario_is_clean(const Run *measured, const char *scenario);

#endif
