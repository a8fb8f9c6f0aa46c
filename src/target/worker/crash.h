/* Last words: where a crash or a hang happened, and whether the process had run out of something.
 */
#ifndef TARGET_WORKER_CRASH_H
#define TARGET_WORKER_CRASH_H

#include <stdbool.h>

/* While it is set, a call of exit gets a backtrace too. */
extern bool exit_is_crash;

/* Call it before loading the driver. LLVM and other runtimes then add their own handlers, and pass
 * on to these the signals that are not theirs. */
void crash_handlers_install(void);

/* Sends FACT_EXHAUSTED for each of descriptors, threads and mappings that is used up. */
void send_exhausted(void);

#endif
