/* Takes samples. Which call marks the loop is known only afterwards, so each call that might has a
 * series of its own, always taken just before it. Thread-safe. */
#ifndef TARGET_PRELOAD_SAMPLER_H
#define TARGET_PRELOAD_SAMPLER_H

#include "target/preload/recording.h"

void sampler_open(Recording *recording);
void sampler_open_device(Recording *recording, cl_uint vendor_id);

void sampler_before(Recording *recording, CallId call);

void sampler_close(Recording *recording);

#endif
