/* Reads a scenario's source, and keeps it in a run. */
#ifndef STORE_SOURCE_H
#define STORE_SOURCE_H

#include "base/error.h"
#include "model/run.h"
#include "model/source.h"

/* Kernels are looked for beside the file, then among the built-in ones. */
Source *source_read(const char *path, GError **error);

/* The source that a run keeps for this result. */
Source *source_load(const Run *run, const Result *result, GError **error);

/* Keeps the source in the run directory, and sets the result's source and source_sha256. */
bool source_store(const Source *source, const Run *run, Result *result, GError **error);

#endif
