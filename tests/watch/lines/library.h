/* Stands for an installed library: it is built without source lines. */
#ifndef LIBRARY_H
#define LIBRARY_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

typedef struct Plan Plan;

/* The library keeps a list of its plans, each of which owns a buffer. */
Plan *plan_begin(cl_context context);
/* The caller has to free it. */
char *text_new(void);
/* Each loses something that its caller never sees. */
void lose_buffer(cl_context context);
void lose_block(void);

/* The caller has to free the event and the result. */
void event_loop_step(void (*take)(void *event));
void *await_result(void);

#endif
