/* The calling thread's stack, with its Python frames. Thread-safe; never allocates. */
#ifndef TARGET_PRELOAD_STACKS_H
#define TARGET_PRELOAD_STACKS_H

#include "common/record_log.h"

/* A hash of it, cheap enough for every call. `caller` is any return address on it. */
uint64_t stack_key(const void *caller);

/* Fills all but the site. `event` is where the call puts its event, or NULL. */
void stack_describe(SiteStack *stack, const cl_event *event);

#endif
