#ifndef TARGET_WORKER_LOOP_H
#define TARGET_WORKER_LOOP_H

#include "common/protocol.h"

/* Takes one scenario through load, setup, loop and teardown, sampling as it goes. */
void measure_scenario(const Job *job);

#endif
