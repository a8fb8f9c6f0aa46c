/* The options of the commands that measure. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "analysis/gate.h"
#include "base/error.h"
#include "model/run.h"

/* --driver, --device, --env, --time and --label. */
extern const GOptionEntry measure_options[];
/* Only --driver and --env. */
extern const GOptionEntry driver_options[];
/* What `run` and `nightly` add: -n, --no-stacks and so on. */
extern const GOptionEntry scenario_options[];
/* --timeout, --max-memory and -j. */
extern const GOptionEntry worker_options[];
/* --max-memory as `watch` has it. */
extern const GOptionEntry memory_options[];
/* --mine. */
extern const GOptionEntry source_options[];
/* --fail-on and --tolerate. */
extern const GOptionEntry gate_options[];
/* --footprint. */
extern const GOptionEntry footprint_options[];

/* After cli_parse: checks what those tables were given and fills `options`, but for its
 * scenarios. The time is 0 where none was given. */
bool options_take(Options *options, GError **error);

/* Adds the scenarios and the programs. `words` is what cli_parse has left of `argv`. */
bool options_take_scenarios(Options *options, char *const *argv, char *const *words,
                            GError **error);

/* As options_take, where --fail-on may also list "status". */
bool options_take_for_watch(Options *options, GError **error);

/* A command's default applies only where it is not, since `--min-time 0` turns that off. */
bool options_min_time_is_given(void);

/* Leaves `seconds` as it is where `text` is NULL. */
bool options_take_seconds(const char *option, const char *text, double *seconds, GError **error);

/* Likewise, for a whole number from 1. */
bool options_take_count(const char *option, const char *text, guint64 most, guint64 *count,
                        GError **error);

/* NAN where none was given. */
bool options_take_footprint(double *percent, GError **error);

const Gate *options_gate(void);

/* Makes the gate fail on any leak, crash or hang, unless --fail-on was given. */
void options_gate_faults_by_default(void);

/* The exit status that the gate gives. A result that fails it wins over one that it cannot decide.
 * Says which those are, and which leaks are tolerated. */
Status options_gate_status(const Run *run);

#endif
