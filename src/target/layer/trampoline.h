/* Follows a thread where it crosses between application and driver other than by a known call:
 * into the application's callbacks, and into extensions' functions that no table describes. */
#ifndef TARGET_LAYER_TRAMPOLINE_H
#define TARGET_LAYER_TRAMPOLINE_H

#include "common/calls.h"

typedef void (*Function)(void);

/* A function that runs `function` with the thread moved to `place`. NULL stays NULL. */
Function trampoline_to(CallId place, Function function);

#endif
