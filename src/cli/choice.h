/* How `ticket` and `reduce` are told which result to take. */
#ifndef CLI_CHOICE_H
#define CLI_CHOICE_H

#include "base/error.h"
#include "model/run.h"

/* --driver, --device and --variant. */
extern const GOptionEntry choice_options[];

/* Loads a run, or a nightly directory's latest night, and sets `result` to one of its own. */
Run *choice_load(const char *path, char *scenario, const Result **result, GError **error);

/* A run, or the latest finished night of a nightly directory. */
Run *choice_load_run(const char *path, GError **error);

#endif
