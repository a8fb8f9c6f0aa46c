/* The calling thread's stack. Nothing here allocates. */
#ifndef TARGET_RECORDER_TRACE_H
#define TARGET_RECORDER_TRACE_H

#include "common/account.h"

void trace_take(Trace *trace);

/* The path of the innermost loader on the stack, or NULL. */
const char *trace_loader(void);

#endif
