/* Two libraries: the program's own, and one of the system's, whose state outlives a round. */
#ifndef PROGRAMS_LIBRARY_H
#define PROGRAMS_LIBRARY_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* Whether its constructor has run once, and this function never before. */
int own_library_is_fresh(void);

/* How often this has been called. */
int library_count(void);
/* Makes it in the first call only. */
cl_context library_context(cl_device_id device);
/* Keeps a copy, and returns whether the one before was still intact. */
int library_remember(const char *text);

#endif
