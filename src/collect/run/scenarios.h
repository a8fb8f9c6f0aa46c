/* Which scenarios a command line means. */
#ifndef COLLECT_RUN_SCENARIOS_H
#define COLLECT_RUN_SCENARIOS_H

#include "base/error.h"
#include "model/run.h"

typedef struct {
    char *name;
    char *source; /* its .c or .cpp file */
    char *module; /* what the worker loads; NULL until a user's own has been compiled */
    bool own;     /* the user's */
} Scenario;

/* A Scenario for each one that the names, globs, "all" and paths stand for; NULL: the core six. */
GPtrArray *scenarios_resolve(char *const *arguments, GError **error);

/* Compiles a user's scenario into `dir`. The compiler's own messages go to stderr as they are. */
bool scenario_compile(Scenario *scenario, const Options *options, const char *dir, GError **error);

/* Puts $CFLAGS (or $CXXFLAGS) and $LDFLAGS before the options' own flags, as compiling does. */
void scenario_inherit_flags(const Scenario *scenario, Options *options);

/* The scenario's one line, or "". Fails as bad input where the module is no scenario. */
char *scenario_describe(const Scenario *scenario, const Options *options, GError **error);

#endif
