/* How the layer tells the worker or the preloaded library what the application does. It is a
 * library of its own, since one that holds malloc cannot be loaded late. */
#ifndef TARGET_LAYER_OBSERVER_H
#define TARGET_LAYER_OBSERVER_H

#include "protocol/account.h"

#define OBSERVER_SYMBOL "clleak_observer"

/* One call, while it is under way. */
typedef struct {
    CallId id;
    const void *caller; /* its return address */
    CallId outer; /* where the thread was before: IN_APPLICATION, or the call is not counted */
    const uintptr_t *arguments; /* as the application gave them, one for each of its parameters */
    /* A call that failed changes no count. A link that returns its program along with
     * CL_LINK_PROGRAM_FAILURE has not failed, since the caller has to release that program. */
    bool failed;
    uintptr_t result;               /* once it has returned */
    const cl_icd_dispatch *beneath; /* for the observer's own queries */
} Call;

/* A function of the application's that a driver has called, and the layer's function between. */
typedef struct {
    uintptr_t function, caller;
} Callback;

typedef struct {
    /* Once for each build of the layer, with the calls beneath it, which it may replace. Optional.
     */
    void (*attach)(cl_icd_dispatch *beneath);
    /* Where the calling thread is. The layer keeps it up to date. */
    CallId *(*place)(void);
    /* Likewise the callback that it is in, if any. Optional. */
    Callback *(*callback)(void);
    /* For the application's calls only. `begin` is optional. */
    void (*begin)(const Call *call);
    /* Before a release, since another thread may be given the same handle before the call returns.
     * `released` follows it, also where the call has failed. An observer has both or neither. */
    void (*releasing)(const Call *call, ObjectType type, const void *object);
    void (*released)(const Call *call, ObjectType type, const void *object);
    void (*change)(const Call *call, CountChange change, ObjectType type, void *object);
    void (*end)(const Call *call);
    /* `name` is the extension's function, or NULL. */
    void (*gap)(Gap gap, const char *name);
} Observer;

#endif
