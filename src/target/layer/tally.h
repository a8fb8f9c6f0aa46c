/* Follows where each thread is, and tells the observer, where there is one, of each call.
 * Thread-safe; never allocates. */
#ifndef TARGET_LAYER_TALLY_H
#define TARGET_LAYER_TALLY_H

#include "target/layer/observer.h"

/* Before any other. */
void tally_start(cl_icd_dispatch *beneath);

/* Moves the calling thread, and returns where it was. */
CallId tally_move(CallId place);

void tally_begin(Call *call, CallId id, const void *caller);
/* A null object is no reference. */
void tally_releasing(const Call *call, ObjectType type, const void *object);
void tally_change(Call *call, CountChange change, ObjectType type, void *object);
void tally_end(const Call *call);

void tally_gap(Gap gap, const char *name);

#endif
