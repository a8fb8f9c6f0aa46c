/* What the library that is preloaded into a watched program adds to the recorder. Thread-safe. */
#ifndef TARGET_PRELOAD_PRELOAD_H
#define TARGET_PRELOAD_PRELOAD_H

#include "target/recorder/recorder.h"

/* allocator.c */

/* Notes in the record how much of the heap can be seen. */
void allocator_describe(void);
/* What glibc's allocator has taken from the kernel, or 0 where that is not known. */
int64_t allocator_address_space(void);
/* The least that it keeps resident and has not handed out, or 0 likewise. It takes milliseconds. */
int64_t allocator_keeps(void);

/* sampler.c: which call marks the loop is known only afterwards, so each call that might has a
 * series of samples of its own, always taken just before it. */

/* `per` is the call that the user named, or IN_APPLICATION. */
void sampler_open(CallId per);
void sampler_open_device(cl_uint vendor_id);
/* Counts a call or a mark, and takes a sample and a checkpoint where they are due. */
void sampler_before(SeriesId series);

/* devices.c: hides the devices that --device did not choose, and the platforms that are left
 * without one. */

/* Where DEVICES_VARIABLE is set, puts a filter in the table. */
void devices_filter(cl_icd_dispatch *cl);

/* identity.c: notes in the record which driver and device the application uses. */

/* When the layer is attached. */
void identity_find_loader(const cl_icd_dispatch *beneath);
void identity_open(void);
/* For each new context and queue. */
void identity_learn(const cl_icd_dispatch *cl, ObjectType type, void *object);

/* faults.c: only a process's parent learns how it died, and that may be a wrapper script. So this
 * catches the faults that the program leaves unhandled. */
void faults_catch(void);

#endif
