/* What the files of the layer share. All of it is thread-safe, and none of it allocates. */
#ifndef TARGET_LAYER_LAYER_H
#define TARGET_LAYER_LAYER_H

#include "target/layer/observer.h"

typedef void (*Function)(void);

/* The headers' struct may be shorter or longer than the table that the layer knows. */
typedef union {
    cl_icd_dispatch named;
    Function entries[DISPATCH_ENTRIES];
} Dispatch;

/* Takes the calls that the wrappers go on to, before any wrapper runs. Returns the wrappers. */
const Dispatch *layer_start(const Dispatch *target);

/* NULL below FIRST_CALL. */
Function layer_wrapper(CallId id);

/* Moves the calling thread, and returns where it was. */
CallId layer_move(CallId place);
/* The same for the callback that it is in. */
Callback layer_enter_callback(Callback callback);

void layer_gap(Gap gap, const char *name);

/* A trampoline follows a thread where it crosses between application and driver other than by a
 * known call. It runs `function` with the thread at `place`, and first reports GAP_EXTENSION if it
 * has an `uncounted_name`. Each distinct function gets one trampoline for good, so registering a
 * callback keeps no state, and its user data reaches it untouched. */
Function trampoline_to(Function function, CallId place, const char *uncounted_name);

/* These write the file of protocol/call_log.h, where the environment asks for one. */
extern bool calls_are_logged;
void call_log_start(void);
void call_log_add(const Call *call, bool is_after);

#endif
