/* What the second worker gathers: heap profiles and reference counts. */
#ifndef TARGET_WORKER_EVIDENCE_H
#define TARGET_WORKER_EVIDENCE_H

#include "common/protocol.h"

/* The first call starts the profiler. */
void dump_profile(const char *path);

/* Before the driver is loaded, puts the job's counting layer in front of it. */
void start_counting(const Job *job);

/* Sends nothing unless counting was started. */
void send_counts(void);

#endif
