/* A scenario that replays a sequence, for machines that have no compiler for its source. */
#ifndef TARGET_WORKER_REPLAYED_H
#define TARGET_WORKER_REPLAYED_H

#include "target/worker/driver.h"

/* From a file that ends in SEQUENCE_MODULE. */
const struct clleak_scenario *replayed_load(const char *path);

#endif
