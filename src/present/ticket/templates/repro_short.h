/* What ../repro_short.c writes before the main of a reproducer in plain OpenCL C. */
#ifndef REPRO_SHORT_H
#define REPRO_SHORT_H

#include "repro.h"

#include <malloc.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPRO_HANGS 0
#define CHECK(status) ((status) ? exit(125) : (void)0)
static cl_platform_id platform;
static cl_device_id device;
void setup(void);
void iterate(void);

#endif
