/* Logs what every site holds, at ever longer intervals: by the program's calls, and by the clock
 * while it makes none. Thread-safe. */
#ifndef TARGET_PRELOAD_CHECKPOINTS_H
#define TARGET_PRELOAD_CHECKPOINTS_H

#include "common/record.h"

void checkpoints_open(Record *record);

/* Before each call that may mark a loop, which the record has counted. Takes one where it is due.
 */
void checkpoints_before_call(SeriesId series);
/* Likewise, from malloc. */
void checkpoints_by_clock(int64_t now_ns);

void checkpoints_take(CheckpointCause cause);

/* The phase that the program is in; 0 for none. */
uint32_t checkpoints_phase(void);
/* NULL or "" for none. */
void checkpoints_enter_phase(const char *name);

#endif
