/* Finds the blocks that nothing points to. docs/causes.md states the rule and its limits. */
#ifndef TARGET_WORKER_LOST_BLOCKS_H
#define TARGET_WORKER_LOST_BLOCKS_H

#include "target/recorder/ledger.h"

/* The ledger has every live block. Gives each site its `lost`, or returns false where the process
 * cannot be searched. */
bool lost_blocks_find(Ledger *ledger);

#endif
