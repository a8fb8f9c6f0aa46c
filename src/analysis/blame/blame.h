/* Whose leak or failure a result is. docs/blame.md states the rule. */
#ifndef ANALYSIS_BLAME_BLAME_H
#define ANALYSIS_BLAME_BLAME_H

#include "model/run.h"

#include <stddef.h>

/* Sets a judged result's blame and culprit, and adds the findings that they rest on. */
void blame_assign(Result *result, const Run *run);

/* Whose crash, hang or error it is, whatever leaks beside it. */
Blame blame_failure(const Result *result, const Run *run);

/* Whose code a frame lies in. */
typedef enum {
    ROLE_OTHER,   /* a library that anyone may call, such as a compiler */
    ROLE_RUNTIME, /* the C or C++ library, which only allocates for its caller */
    ROLE_APPLICATION,
    ROLE_LOADER,
    ROLE_LAYER,
    ROLE_DRIVER,
} Role;

typedef struct {
    Role owner;  /* the application, the loader, a layer or the driver; else ROLE_OTHER */
    size_t site; /* the first frame outside the runtime; the count where there is none */
} Ownership;

/* Whose code allocated a block. `roles` are those of its stack, innermost first. `otherwise` is the
 * owner where no frame tells: what is known of the thread, or ROLE_OTHER. */
Ownership stack_ownership(const Role *roles, size_t count, Role otherwise);

#endif
