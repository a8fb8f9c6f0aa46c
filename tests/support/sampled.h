/* Made-up results with samples, for testing what draws them. */
#ifndef SUPPORT_SAMPLED_H
#define SUPPORT_SAMPLED_H

#include "model/samples.h"
#include "support/runs.h"

/* Breaks out of a gnuplot string, HTML, a path, a format or a terminal's line, wherever it can. */
#define HOSTILE "'\"`touch hit`<script>a_b^c@x</script>../\n%s\033[2J&#x1;]]>\\"

/* A heap that follows `heap` for so many iterations, and an RSS that stays level. */
Samples *made_samples(double (*heap)(unsigned iteration), unsigned iterations);

/* 236 MB in the first iteration, and 16 B in each of the others. */
double heap_of_builds(unsigned iteration);

/* Writes 200 iterations of heap_of_builds for each result that has metrics, then run.json, into
 * "run" in the test's directory. */
void made_store(Run *run);

/* Adds a stack of one frame. */
Stack *made_stack(GPtrArray *stacks, const char *function, const char *module);

/* A leak in which every name and message is HOSTILE. */
Run *made_hostile_run(void);

#endif
