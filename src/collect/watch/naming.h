/* What a watched process's result is called, and which of the run's drivers it belongs to. */
#ifndef COLLECT_WATCH_NAMING_H
#define COLLECT_WATCH_NAMING_H

#include "collect/account/account.h"
#include "host/drivers.h"

/* A result with only its names and its samples' path. Adds its driver and device to the run where
 * they are new. `chosen` is the driver that the program was given, or NULL, as `variant` may be. */
Result *name_result(const Process *process, const char *variant, const FoundDriver *chosen,
                    Run *run);

/* Gives a result a name that is free in the run, and its samples' path. */
void name_by_arguments(Result *result, char *const *arguments, const Run *run);

#endif
