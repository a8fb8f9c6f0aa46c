/* The account that a second worker keeps, in the files of common/record.h. Each function does
 * nothing where the job asks for none. */
#ifndef TARGET_WORKER_ACCOUNT_H
#define TARGET_WORKER_ACCOUNT_H

#include "common/protocol.h"
#include "target/recorder/recorder.h"

extern EXPORTED Observer clleak_observer;

/* Before the driver is loaded, puts the job's layer in front of it. */
void account_open(const Job *job);

Record *account_record(void);
void account_before_iteration(void);
/* Finds the blocks that are lost. */
void account_before_teardown(void);
void account_close(void);

#endif
