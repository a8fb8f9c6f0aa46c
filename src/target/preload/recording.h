/* The watch of one process. It begins at the first OpenCL call or mark; or once the heap is large,
 * since the process may be the parent of those that call OpenCL. */
#ifndef TARGET_PRELOAD_RECORDING_H
#define TARGET_PRELOAD_RECORDING_H

#include "common/record.h"

void recording_attach(cl_icd_dispatch *calls_beneath);

/* Once there is a context, the loader has started its drivers and read its settings. */
void recording_note_context(void);

/* Begins to follow calls where that has not begun. NULL in a process that cannot be watched. */
Record *recording_of_calls(void);

#endif
