/* Whether a log was made with the very library that is measured here, and where it was loaded. */
#ifndef COLLECT_LOGS_LOAD_ADDRESS_H
#define COLLECT_LOGS_LOAD_ADDRESS_H

#include "host/drivers.h"
#include "model/leak_log.h"

/* Sets each run's `load`, and marks the driver's frames, in place of any earlier driver's. */
void load_address_find(LeakLog *log, const FoundDriver *found);

#endif
