/* From samples to a result's metrics and verdict. */
#ifndef ANALYSIS_JUDGE_H
#define ANALYSIS_JUDGE_H

#include "model/result.h"
#include "model/samples.h"

/* Fits each measured column, and replaces the result's metrics, growth and iterations. Where it has
 * an account, its sites are judged too. The verdict becomes the growth, unless it is a failure or
 * unsupported. */
void judge(Result *result, const Samples *samples);

/* The iteration at which to look at these samples again, or 0 when they have told enough.
 * With `awaits_end`, a heap leak is followed far, in case it is a cache that fills. */
uint64_t judge_next_look(const Samples *samples, double seconds, bool awaits_end);

#endif
