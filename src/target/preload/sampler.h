/* Takes samples. Which call marks the loop is known only afterwards, so each call that might has a
 * series of its own, always taken just before it. Thread-safe. */
#ifndef TARGET_PRELOAD_SAMPLER_H
#define TARGET_PRELOAD_SAMPLER_H

#include "common/record.h"

/* `per` is the call that the user named, or IN_APPLICATION. */
void sampler_open(Record *record, CallId per);
void sampler_open_device(cl_uint vendor_id);

/* Counts a call or a mark, and takes a sample and a checkpoint where they are due. */
void sampler_before(SeriesId series);

#endif
