/* Takes the steps of a sequence, as its scenario file would. */
#ifndef TARGET_WORKER_REPLAY_H
#define TARGET_WORKER_REPLAY_H

#include "common/screening.h"

void replay_open(cl_platform_id platform, cl_device_id device);

/* Notes the calls in `outcome`. At a failure that the sequence does not allow for, it notes that,
 * finishes and releases all that is not shared, and returns false. */
bool replay_stage(const Sequence *sequence, Stage stage, Screening *outcome);

#endif
