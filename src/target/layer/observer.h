/* How the layer tells a preloaded library what the application does. They are two libraries since
 * one that holds jemalloc cannot be loaded late. */
#ifndef TARGET_LAYER_OBSERVER_H
#define TARGET_LAYER_OBSERVER_H

#include "common/calls.h"

#include <stdbool.h>

#define OBSERVER_SYMBOL "clleak_observer"

/* In a watched process, the variable that names the directory for its records. The layer leaves a
 * file of the second name there when it finds no observer. */
#define WATCH_DIR_VARIABLE "CLLEAK_WATCH_DIR"
#define UNOBSERVED_FILE "unobserved"

typedef enum { CHANGE_CREATED, CHANGE_RETAINED, CHANGE_RELEASED } Change;
enum { CHANGES = CHANGE_RELEASED + 1 };

/* One call, while it is under way. */
typedef struct {
    CallId id;
    const void *caller; /* its return address */
    CallId outer;  /* where the thread was before: IN_APPLICATION, or the call is not counted */
    bool enqueued; /* it has put a command in a queue */
    bool blocks;   /* and waited for it */
} Call;

/* What the layer cannot see. */
typedef enum {
    GAP_EXTENSION,   /* references that an extension's function may hand out */
    GAP_LOADER,      /* calls through a second loader */
    GAP_TRAMPOLINES, /* whether some function is the application's or the driver's */
} Gap;
enum { GAPS = GAP_TRAMPOLINES + 1 };

typedef struct {
    /* Once, with the calls beneath the layer, which it may replace. */
    void (*attach)(cl_icd_dispatch *beneath);
    /* Where the calling thread is. The layer keeps it up to date. */
    CallId *(*place)(void);
    /* For the application's calls only. */
    void (*begin)(const Call *call);
    void (*change)(const Call *call, Change change, ObjectType type, void *object);
    void (*end)(const Call *call);
    /* `name` is the extension's function, or NULL. */
    void (*gap)(Gap gap, const char *name);
} Observer;

#endif
