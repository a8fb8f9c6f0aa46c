/* Amends a watched program's fits by what its evidence says beyond its curves. */
#ifndef ANALYSIS_AMEND_H
#define ANALYSIS_AMEND_H

#include "model/result.h"
#include "model/samples.h"

void amend_watched(Result *result, const Samples *samples);

#endif
