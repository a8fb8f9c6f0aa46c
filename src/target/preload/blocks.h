/* A watched program's heap. Each block ends in a tag that names its site, so the counts are exact
 * whoever frees it, and neither a lock nor a table of blocks is needed. */
#ifndef TARGET_PRELOAD_BLOCKS_H
#define TARGET_PRELOAD_BLOCKS_H

#include "common/record_log.h"

/* Called now and then from malloc, outside jemalloc, and never from within itself. Optional. */
extern void (*blocks_poll)(void);

#endif
