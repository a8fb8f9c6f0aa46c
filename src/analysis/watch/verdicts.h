/* A watched program's verdicts. Its origins decide on references and the heap, and its curves give
 * the rates. docs/watch.md states the rule. */
#ifndef ANALYSIS_WATCH_VERDICTS_H
#define ANALYSIS_WATCH_VERDICTS_H

#include "model/result.h"
#include "model/samples.h"

/* For a result whose metrics have the fits of their curves. Judges and sorts its origins, gives
 * each metric its verdict, and derives the holders and the stacks. */
void judge_watched(Result *result, const Samples *samples);

#endif
