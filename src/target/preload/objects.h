/* Follows each OpenCL object from its creation, through its uses, to its release. Thread-safe. */
#ifndef TARGET_PRELOAD_OBJECTS_H
#define TARGET_PRELOAD_OBJECTS_H

#include "common/record.h"
#include "target/layer/observer.h"

/* False where memory is lacking. */
bool objects_open(Record *record);

void objects_take(const Call *call, CountChange change, ObjectType type, void *object,
                  uint32_t phase);
void objects_release(ObjectType type, const void *object);

/* Notes the objects that the call has used, and counts it as work, a launch or new code. */
void objects_end_call(const Call *call);

void objects_log(void);

#endif
