/* Where each thread is. One that is started from inside the driver is the driver's. */
#ifndef TARGET_RECORDER_THREADS_H
#define TARGET_RECORDER_THREADS_H

#include "common/calls.h"

#include <stdatomic.h>

#define EXPORTED __attribute__((visibility("default")))
/* In any other model, a thread's first use would allocate. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

extern THREAD_LOCAL CallId thread_place;
CallId *thread_place_address(void);

/* False while a driver may run outside any call that the layer follows. */
extern atomic_bool thread_places_are_known;

/* Whether new threads can handle a signal after their stack has overflowed. */
extern bool threads_get_signal_stacks;

#endif
