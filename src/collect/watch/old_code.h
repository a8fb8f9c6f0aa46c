/* Fits a curve without what happened where the program reached code that it had not run before. */
#ifndef COLLECT_WATCH_OLD_CODE_H
#define COLLECT_WATCH_OLD_CODE_H

#include "model/samples.h"

typedef enum { LEAVE_OUT_CHANGES, LEAVE_OUT_RISES } LeaveOut;

/* `rows` are the Row that the samples were made from. False where nothing was gained at new code
 * in the loop's second half, or where too little of the curve is left. */
bool fit_old_code(const Samples *samples, const Column *column, const GArray *rows, LeaveOut what,
                  Fit *fit);

#endif
