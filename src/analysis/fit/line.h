/* The slope of one stretch of a view, apart from the one-time jumps in it. */
#ifndef ANALYSIS_FIT_LINE_H
#define ANALYSIS_FIT_LINE_H

#include "analysis/fit/regress.h"

/* With fewer points, the margin is infinite. */
enum { FEWEST_IN_LINE = 3 };

/* `part` is a part of `view`. */
Line line_through(Points part, Points view);

#endif
