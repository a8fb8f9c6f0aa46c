/* Takes an application's own text and data out of its recording. */
#ifndef ANALYSIS_REDUCE_ANONYMOUS_H
#define ANALYSIS_REDUCE_ANONYMOUS_H

#include "model/sequence/recording.h"

/* Zeroes the patterns of fills. The contents of buffers are never recorded. */
void recording_drop_data(Recording *recording);

/* Gives each program empty kernels that take the same arguments, under new names. Build options go
 * unless they are OpenCL's own, and numbers that are passed to kernels become 0. */
void recording_drop_kernels(Recording *recording);

#endif
