/* JOB_SCREEN: runs one sequence after another, each only for as long as something grows. */
#ifndef TARGET_WORKER_SCREEN_H
#define TARGET_WORKER_SCREEN_H

#include "common/protocol.h"

_Noreturn void screen_sequences(const Job *job);

#endif
