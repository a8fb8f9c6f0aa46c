/* The watch of one process, which begins at its first call through the layer. */
#ifndef TARGET_PRELOAD_RECORDING_H
#define TARGET_PRELOAD_RECORDING_H

#include "common/record.h"
#include "target/recorder/recorder.h"

typedef struct {
    Record *record;
    CallId per; /* IN_APPLICATION where the user named none */
    Recorder recorder;
} Recording;

void recording_attach(cl_icd_dispatch *calls_beneath);

/* NULL until a loader has taken the layer into use. */
const cl_icd_dispatch *recording_beneath(void);

/* Begins the watch where it has not begun. NULL in a process that cannot be watched. */
Recording *recording_get(void);

#endif
