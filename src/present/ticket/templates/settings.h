/* Stands in for what ../repro.c writes above the templates, so that the linters can read them.
 * The templates are valid as C and as C++. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <clleak/scenario.h>

#define PART_leak 1
#define PART_heap 1
#define PART_no_guard 1

#define REPRO_PLATFORM "Platform"
#define REPRO_DEVICE "Device"
#define REPRO_ITERATIONS 1000
#define REPRO_FRESH_CONTEXT false
#define REPRO_TIMEOUT 60
#define REPRO_METRIC "live heap, in bytes"
#define REPRO_READ repro_heap
#define REPRO_LEAST_RATE 4.0

/* Only short.c has these. */
#define CHECK(status) ((status) ? _exit(125) : (void)0)
extern cl_platform_id platform;
extern cl_device_id device;
void setup(void);
void iterate(void);

#endif
