/* Asks a device what it offers. A query that fails means that it lacks the feature. */
#ifndef TARGET_WORKER_CAPABILITIES_H
#define TARGET_WORKER_CAPABILITIES_H

#include "common/sequence.h"
#include "target/worker/driver.h"

Capabilities capabilities_of(const LoadedDriver *driver, size_t index);

#endif
