/* How a reproducer is built and run, and what it looks for. docs/tickets.md states the rules. */
#ifndef ANALYSIS_TICKET_SETTINGS_H
#define ANALYSIS_TICKET_SETTINGS_H

#include "model/ticket.h"

ReproSettings repro_settings(const Run *run, const Result *result);

/* The compiler's command line. For a user's scenario it holds the flags that the run recorded. */
char **repro_build_command(const Repro *repro, const Run *run, const Result *result);

/* The NAME=VALUE that the measurement ran with, less those that place a driver or a cache. */
char **repro_environment(const Run *run);

#endif
