/* A compiled scenario. */
#ifndef TARGET_WORKER_MODULE_H
#define TARGET_WORKER_MODULE_H

#include "target/worker/driver.h"

/* Defined where the worker is preloaded into a program, which then takes the module's place. */
__attribute__((weak, visibility("hidden"))) const struct clleak_scenario *
program_scenario(const Job *job, const LoadedDriver *driver);

/* Sends what the scenario says of itself. Refuses a module that is no scenario. */
const struct clleak_scenario *module_load(const char *path, bool bind_now);

/* Stops `t` as unsupported where its device lacks the version or the extension asked for. */
void module_check_needs(const struct clleak_scenario *scenario, const LoadedDriver *driver,
                        struct clleak *t);

/* Makes the scenario unsupported where it failed for want of a compiler or a linker that the device
 * does not claim to have. */
void module_excuse_failure(const LoadedDriver *driver, struct clleak *t);

#endif
