/* Loads a run without its stacks, which are most of its bytes, for reading thousands of runs. */
#ifndef STORE_SKIM_H
#define STORE_SKIM_H

#include "base/error.h"
#include "model/run.h"

/* As store_load for a directory, but that the lists of stacks are neither checked nor kept. */
Run *store_skim(const char *dir, GError **error);

#endif
