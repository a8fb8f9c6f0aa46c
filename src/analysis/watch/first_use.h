/* What a program pays when it first launches a kernel, or first comes to a line that does. Such
 * steps can be as regular as a leak's, but they end with its code. */
#ifndef ANALYSIS_WATCH_FIRST_USE_H
#define ANALYSIS_WATCH_FIRST_USE_H

#include "model/samples.h"

#include <stdbool.h>

/* `new_code` is the evidence's. Whether a change between these iterations may be a first use's. */
bool first_use_between(const GArray *new_code, double from, double to);

/* How the curve grows where the program repeats itself. GROWTH_LEAK where it ran no new code late
 * enough to matter. */
Growth growth_without_first_uses(Series series, const GArray *new_code);

#endif
