/* From the recorded calls of a program to a sequence that shows its fault. */
#ifndef ANALYSIS_REDUCE_REDUCE_H
#define ANALYSIS_REDUCE_REDUCE_H

#include "model/run.h"
#include "model/sequence/sequence.h"

/* anonymous.c: takes an application's own text and data out of its recording. */

/* Zeroes the patterns of fills. The contents of buffers are never recorded. */
void recording_drop_data(Recording *recording);

/* Gives each program empty kernels that take the same arguments, under new names. Build options go
 * unless they are OpenCL's own, and numbers that are passed to kernels become 0. */
void recording_drop_kernels(Recording *recording);

/* excerpt.c: makes a part of a recording a sequence that can be repeated. */

/* The steps from `first` up to `end` become the iteration, and what they need of earlier ones the
 * set-up. It need not be a whole round of the program's loop: what it leaves is released. */
Sequence *recording_excerpt(const Recording *recording, size_t first, size_t end);

/* same_fault.c: whether a reduced result has the fault that it was reduced from. */

/* Whether it leaks or fails in any place where the original does. */
bool reduced_shows_fault(const Result *reduced, const Result *original);

/* Whether it does so in the place of this cause of the original's. */
bool reduced_shows_cause(const Result *reduced, const Cause *cause);

/* uses.c: where in a recording to look for the leak of a call. */

/* A program may use one call in several ways, of which one leaks. Returns the index (guint) of a
 * late use of each way, the most frequent first, since a late one is likelier to lie in a loop. For
 * a call that it never makes, that of a late step. */
GArray *recording_late_uses(const Recording *recording, CallId call);

#endif
