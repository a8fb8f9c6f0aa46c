/* Finds the stacks whose blocks pile up, fast enough for a compiler. Blocks are first told apart by
 * their caller and size, and a stack is taken only for those kinds that have kept growing. */
#ifndef TARGET_WORKER_SURVIVORS_H
#define TARGET_WORKER_SURVIVORS_H

#include <stdbool.h>

void survivors_open(void);

/* Forgets all, and follows the blocks that are allocated from now on. */
void survivors_begin(void);

/* Ends a window. Returns whether some kind of block has grown in each so far. */
bool survivors_checkpoint(void);

/* Stops. Where `send`, after CHECKPOINTS of those, sends each site that grew between all of them.
 */
void survivors_end(bool send);

#endif
