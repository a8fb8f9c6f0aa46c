/* What the parts of a reproducer share. ../repro.c pastes the parts into one file, and
 * writes the settings in place of this header. The parts are valid as C and as C++. */
#ifndef REPRO_H
#define REPRO_H

#include <clleak/scenario.h>

#define REPRO_PLATFORM "Platform"
#define REPRO_DEVICE "Device"
#define REPRO_ITERATIONS 1000
#define REPRO_FRESH_CONTEXT false
#define REPRO_TIMEOUT 60

/* For repro_leak.h. */
#define REPRO_METRIC "live heap, in bytes"
#define REPRO_READ repro_heap
#define REPRO_LEAST_RATE 4.0

/* For repro_failure.h. */
#define REPRO_FAILURE REPRO_CRASH
#define REPRO_ERROR_CODE 0

#endif
