/* A scenario's source, with the kernels that it declares as `extern const char NAME_cl[];`. */
#ifndef MODEL_SOURCE_H
#define MODEL_SOURCE_H

#include "protocol/calls.h"
#include "util/util.h"

typedef struct {
    char *name; /* "stamp" for stamp.cl */
    char *text;
} KernelSource;

typedef struct {
    char *file_name; /* "build.c" */
    char *text;
    GPtrArray *kernels; /* KernelSource */
} Source;

/* The first line of the comment that closes a scenario which clleak wrote. */
#define SOURCE_FACTS_HEADING                                                                       \
    "// clleak wrote this file, and trusts what follows until it is edited.\n"

Source *source_new(void);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Readable definitions of the kernels, valid as C and as C++. */
char *source_kernel_definitions(const Source *source);

/* Appends the macro without which OpenCL's header warns of this call, unless the code has it. */
void source_allow_deprecated(GString *code, CallId call);

/* A scenario that can be run. */

typedef struct {
    char *name;
    char *source;   /* its .c or .cpp file; NULL for an executable */
    char *module;   /* what the worker loads; NULL until a user's own has been compiled */
    char **command; /* for a program, whose module is its executable; else NULL */
    bool own;       /* the user's */

    /* What the module declares; NULL until it has been surveyed. */
    char *summary; /* optional */
    char **calls;  /* the OpenCL calls that it tests */
} Scenario;

#endif
