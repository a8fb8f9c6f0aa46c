/* A scenario that can be run. */
#ifndef MODEL_SCENARIO_H
#define MODEL_SCENARIO_H

#include <stdbool.h>

typedef struct {
    char *name;
    char *source; /* its .c or .cpp file; NULL for an executable */
    char *module; /* what the worker loads; NULL until a user's own has been compiled */
    char **command; /* for a program, whose module is its executable; else NULL */
    bool own;     /* the user's */

    /* What the module declares; NULL until it has been surveyed. */
    char *summary; /* optional */
    char **calls;  /* the OpenCL calls that it tests */
} Scenario;

#endif
