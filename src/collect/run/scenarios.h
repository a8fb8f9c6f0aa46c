/* Which scenarios a command line means. */
#ifndef COLLECT_RUN_SCENARIOS_H
#define COLLECT_RUN_SCENARIOS_H

#include "base/error.h"
#include "model/run.h"
#include "model/scenario.h"

/* A Scenario for each one that the names, globs, "all" and paths stand for; NULL: the core six. */
GPtrArray *scenarios_resolve(char *const *arguments, GError **error);

/* Every built-in Scenario, with what it declares: the core six, then the rest by name. */
GPtrArray *scenarios_catalogue(const Options *options, GError **error);

/* Whether the C compiler is installed. */
bool scenario_has_compiler(void);

/* Compiles a user's scenario into `dir`. The compiler's own messages go to stderr as they are. */
bool scenario_compile(Scenario *scenario, const Options *options, const char *dir, GError **error);

#endif
