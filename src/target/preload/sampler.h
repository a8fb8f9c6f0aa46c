/* Takes samples. Which call marks the loop is known only afterwards, so each call that might has a
 * series of its own, always taken just before it. Thread-safe. */
#ifndef TARGET_PRELOAD_SAMPLER_H
#define TARGET_PRELOAD_SAMPLER_H

#include "target/preload/session.h"

void sampler_open(Session *session);
void sampler_open_device(Session *session, cl_uint vendor_id);

void sampler_before(Session *session, CallId call);
void sampler_after(Session *session, const Call *call);

void sampler_close(Session *session);

#endif
