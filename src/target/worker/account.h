/* The account that a second worker keeps, in the files of common/record.h. Each function does
 * nothing where the job asks for none. */
#ifndef TARGET_WORKER_ACCOUNT_H
#define TARGET_WORKER_ACCOUNT_H

#include "common/protocol.h"

/* Before the driver is loaded, puts the job's layer in front of it. */
void account_open(const Job *job);

void account_before_iteration(void);
/* Finds the blocks that are lost. */
void account_before_teardown(void);
void account_close(void);

#endif
