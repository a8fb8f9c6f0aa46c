/* What the second worker gathers: counts of references, and the sites that hold them and blocks. */
#ifndef TARGET_WORKER_ACCOUNT_H
#define TARGET_WORKER_ACCOUNT_H

#include "common/protocol.h"

/* Before the driver is loaded, puts the job's counting layer in front of it. */
void account_open(const Job *job);

void account_checkpoint(void);

/* Finds the blocks that are lost. */
void account_before_teardown(void);

/* Sends the blocks and references as teardown has left them. */
void account_close(void);

#endif
