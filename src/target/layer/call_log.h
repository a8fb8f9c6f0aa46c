/* Writes the file of common/call_log.h. Thread-safe; never allocates. */
#ifndef TARGET_LAYER_CALL_LOG_H
#define TARGET_LAYER_CALL_LOG_H

#include "common/call_log.h"

/* Set by call_log_start, where the environment asks for a log. */
extern bool calls_are_logged;
void call_log_start(void);

/* `words` are the call's arguments. */
void call_log_before(CallId call, const uintptr_t words[MOST_PARAMETERS]);
void call_log_after(CallId call, const uintptr_t words[MOST_PARAMETERS], uintptr_t result,
                    bool failed);

#endif
