/* Finds out which driver and device the application uses. */
#ifndef TARGET_PRELOAD_IDENTITY_H
#define TARGET_PRELOAD_IDENTITY_H

#include "common/record.h"

/* When the layer is attached. */
void identity_find_loader(const cl_icd_dispatch *beneath);

void identity_open(Identity *identity);

/* For each new context and queue. Returns the vendor id of a device that it has described, and
 * otherwise 0. Thread-safe. */
cl_uint identity_learn(Identity *identity, const cl_icd_dispatch *cl, ObjectType type,
                       void *object);

#endif
