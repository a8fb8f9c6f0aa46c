/* Whose code allocated a block, by its stack. */
#ifndef ANALYSIS_BLAME_OWNER_H
#define ANALYSIS_BLAME_OWNER_H

#include <stddef.h>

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

/* `roles` are innermost first. `otherwise` is the owner where no frame tells: what is known of the
 * thread, or ROLE_OTHER. */
Ownership stack_ownership(const Role *roles, size_t count, Role otherwise);

#endif
