/* Why two sides may differ for another reason than the driver. */
#ifndef ANALYSIS_COMPARE_WARNINGS_H
#define ANALYSIS_COMPARE_WARNINGS_H

#include "model/comparison.h"

/* Adds a warning for each such reason. */
void warn_of_differences(Comparison *comparison);

/* Adds a warning, unless the array has it. `name` and `on`, a result on the device that it is
 * about, may be NULL. */
void warnings_add(GArray *warnings, WarningKind kind, const char *name, const Result *on);

#endif
