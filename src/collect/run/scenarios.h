/* Which scenarios a command line means. */
#ifndef COLLECT_RUN_SCENARIOS_H
#define COLLECT_RUN_SCENARIOS_H

#include "base/error.h"
#include "model/run.h"
#include "model/scenario.h"

/* A Scenario for each one that the names, globs, "all" and paths stand for, and for each command
 * line in `programs`. With neither, the core six. */
GPtrArray *scenarios_resolve(char *const *arguments, char *const *programs, GError **error);

/* Whether it ends like a C or C++ file. */
bool names_source(const char *argument);
/* Whether it is a path, an executable in this directory, or a source with a main. */
bool names_program(const char *argument);
Scenario *program_new(char *const *command, GError **error);
/* The command, quoted as for a shell. */
char *program_line(char *const *command);
/* Sets the options' programs from the lines of these files and from a command. Either may be NULL.
 */
bool programs_take(Options *options, char *const *files, char *const *command, GError **error);

/* Every built-in Scenario, with what it declares: the core six, then the rest by name. */
GPtrArray *scenarios_catalogue(const Options *options, GError **error);

/* Whether the C compiler is installed. */
bool scenario_has_compiler(void);

/* Compiles a user's scenario into `dir`. The compiler's own messages go to stderr as they are. */
bool scenario_compile(Scenario *scenario, const Options *options, const char *dir, GError **error);

#endif
