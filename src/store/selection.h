/* Loads what a command line calls RUN or RUN:DRIVER. */
#ifndef STORE_SELECTION_H
#define STORE_SELECTION_H

#include "base/error.h"
#include "model/run.h"

/* Sets `driver` to the label, which the run owns, or to NULL where none is named. A path that is a
 * run as it stands is never split, so it may hold colons. */
Run *store_load_selection(const char *argument, const char **driver, GError **error);

/* Pairing takes time by the square of a run's size, so a run beyond any real one is bad input. */
bool store_check_comparable(const Run *run, GError **error);

#endif
