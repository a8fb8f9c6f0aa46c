/* Under a garbage collector, memory rises and falls in teeth that may dwarf a leak, or grow without
 * one. What is left after each collection tells. docs/logs.md states the rule. */
#ifndef ANALYSIS_FIT_FLOOR_H
#define ANALYSIS_FIT_FLOOR_H

#include "model/fit.h"

#include <stdbool.h>

typedef struct {
    Fit fit;
    bool teeth_grow;       /* above a floor that does not leak: the collector is taking more room */
    bool returns_to_start; /* it halves to its first value, as a program that is restarted does */
} FloorFit;

/* fit_series, corrected by the floor where the curve has large and sudden falls. */
FloorFit fit_by_floor(Series series);

/* The deepest fall after the first quarter, where it is a large one. Otherwise 0. */
double tooth_depth(Series series);

/* The series up to its peak, where the rest is a program freeing its memory and ending. */
Series series_before_cleanup(Series series);

/* It leaks, and then falls back to its start for most of the log: the end of a program, or only of
 * its start-up. */
bool leaked_until_idle(Series series);

#endif
