/* A scenario's source, with the kernels that it declares as `extern const char NAME_cl[];`. */
#ifndef STORE_SOURCE_H
#define STORE_SOURCE_H

#include "base/error.h"
#include "model/run.h"

typedef struct {
    char *name; /* "stamp" for stamp.cl */
    char *text;
} KernelSource;

typedef struct {
    char *file_name; /* "build.c" */
    char *text;
    GPtrArray *kernels; /* KernelSource */
} Source;

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Kernels are looked for beside the file, then among the built-in ones. */
Source *source_read(const char *path, GError **error);

/* The source that a run keeps for this result. */
Source *source_load(const Run *run, const Result *result, GError **error);

/* Keeps the source in the run directory, and sets the result's source and source_sha256. */
bool source_store(const Source *source, const Run *run, Result *result, GError **error);

/* Readable definitions of the kernels, valid as C and as C++. */
char *source_kernel_definitions(const Source *source);

#endif
