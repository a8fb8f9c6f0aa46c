/* Why two sides may differ for another reason than the driver. */
#ifndef ANALYSIS_COMPARE_WARNINGS_H
#define ANALYSIS_COMPARE_WARNINGS_H

#include "analysis/compare/section.h"

/* Adds a sentence for each reason, unless `warnings`, an array of owned strings, has it. */
void warnings_add_for(GPtrArray *warnings, const GPtrArray *sections);

void warnings_add(GPtrArray *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
