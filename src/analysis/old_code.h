/* Fits a curve without what happened where the program reached code that it had not run before. */
#ifndef ANALYSIS_OLD_CODE_H
#define ANALYSIS_OLD_CODE_H

#include "model/samples.h"

typedef enum { LEAVE_OUT_CHANGES, LEAVE_OUT_RISES } LeaveOut;

/* `new_code` is the evidence's. False where nothing was gained at new
 * code in the loop's second half, or where too little of the curve is left. */
bool fit_old_code(const Samples *samples, const Column *column, const GArray *new_code,
                  LeaveOut what, Fit *fit);

#endif
