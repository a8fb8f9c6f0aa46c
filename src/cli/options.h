/* The options of the commands that measure. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"
#include "model/run.h"

/* --driver, --device, --env, --time and --label. */
extern const GOptionEntry measure_options[];
/* Only --driver and --env. */
extern const GOptionEntry driver_options[];
/* What `run` and `nightly` add: -n, --timeout, --max-memory, --no-stacks, -j and so on. */
extern const GOptionEntry scenario_options[];
/* --fail-on. */
extern const GOptionEntry gate_options[];

/* After cli_parse: checks what those tables were given and fills `options`, but for its
 * scenarios. The time is 0 where none was given. */
bool options_take(Options *options, GError **error);

/* Whether a result's verdict or growth is one that --fail-on lists. */
bool options_gate_fails(const Run *run);

#endif
