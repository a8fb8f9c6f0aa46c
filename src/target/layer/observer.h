/* How the layer tells the worker or the preloaded library what the application does. It is a
 * library of its own, since one that holds jemalloc cannot be loaded late. */
#ifndef TARGET_LAYER_OBSERVER_H
#define TARGET_LAYER_OBSERVER_H

#include "common/account.h"

#define OBSERVER_SYMBOL "clleak_observer"

enum { MOST_HANDLES = 4 };

/* What a call was given, found by the types of its arguments. Each is 0 where it has none. */
typedef struct {
    const void *handles[MOST_HANDLES]; /* OpenCL objects and untyped pointers, in order */
    size_t handle_count;
    const cl_event *waits;
    cl_uint wait_count;
    const cl_event *event;    /* where its event goes */
    cl_uint number;           /* the last cl_uint, such as the count of `texts` */
    size_t size;              /* the last size_t */
    const char *text;         /* options, or a name */
    const char *const *texts; /* a program's sources or binaries */
    const size_t *lengths;
} Arguments;

/* One call, while it is under way. */
typedef struct {
    CallId id;
    const void *caller; /* its return address */
    CallId outer;  /* where the thread was before: IN_APPLICATION, or the call is not counted */
    bool enqueued; /* it has put a command in a queue */
    bool blocks;   /* and waited for it */
    bool created;
    bool failed;
    Arguments arguments;
    const cl_icd_dispatch *beneath; /* for the observer's own queries */
} Call;

typedef struct {
    /* Once for each build of the layer, with the calls beneath it, which it may replace. Optional.
     */
    void (*attach)(cl_icd_dispatch *beneath);
    /* Where the calling thread is. The layer keeps it up to date. */
    CallId *(*place)(void);
    /* For the application's calls only. `begin` is optional. */
    void (*begin)(const Call *call);
    /* Before a release, since afterwards another thread may be given the same handle. Optional. */
    void (*releasing)(ObjectType type, const void *object);
    void (*change)(const Call *call, CountChange change, ObjectType type, void *object);
    void (*end)(const Call *call);
    /* `name` is the extension's function, or NULL. */
    void (*gap)(Gap gap, const char *name);
} Observer;

#endif
