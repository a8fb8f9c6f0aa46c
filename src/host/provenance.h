/* Where a run was made. */
#ifndef HOST_PROVENANCE_H
#define HOST_PROVENANCE_H

#include "model/run.h"

/* A run without results, started now on this machine, to be stored in `dir`. */
Run *provenance_begin(const Options *options, const char *dir);
void provenance_finish(Run *run, bool complete);

/* Which package a library belongs to, or NULL. */
char *provenance_package(const char *library, const char *prefix);

#endif
