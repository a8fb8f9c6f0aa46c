/* A place in a watched program that takes references or heap blocks, and what it holds. Ownership
 * is as in result.h. docs/watch.md states how one is judged. */
#ifndef MODEL_ORIGIN_H
#define MODEL_ORIGIN_H

#include "common/calls.h"
#include "model/fit.h"
#include "model/stack.h"

#define ORIGIN_HEAP "heap"

/* A place on the heap that does not grow is listed from this size on. */
enum { LEAST_LARGE_HEAP = 64 << 10 };

typedef enum {
    /* No leak. */
    HOLD_SETTLED,  /* a few, or no more than it gives back in time */
    HOLD_IN_USE,   /* a working set */
    HOLD_NEW_CODE, /* one for each kernel or program */
    HOLD_RUNTIME,  /* a language runtime's own */
    /* Too early to tell. */
    HOLD_UNDECIDED,
    /* Leaks. */
    HOLD_FORGOTTEN, /* never released */
    HOLD_KEPT,      /* released only as the program ended */
    HOLD_GROWING,   /* the heap, or any origin of a program that has not ended by itself */
    HOLD_PINNED,    /* heap that only comes with objects that leak */
} Hold;

/* The public words, ended by NULL. */
extern const char *const hold_names[];

/* What an origin took in one of the phases that the program names, and still held. */
typedef struct {
    char *phase; /* always */
    guint64 held;
    guint64 bytes;
} PhaseShare;

/* Arrays of double, all of one length. */
typedef struct {
    GArray *seconds; /* since the process's record began */
    GArray *iterations;
    GArray *held;
    GArray *bytes;
} OriginCurve;

typedef struct {
    char *type;  /* always; an object type, or ORIGIN_HEAP */
    char *call;  /* the OpenCL call that takes the reference, or that the block is allocated in */
    Place place; /* of a block */
    GPtrArray *frames; /* Frame, innermost first */
    char *library;     /* that which the user's code went through */
    guint64 stacks;    /* several that pass through one line of the user's are one origin */

    guint64 calls;
    guint64 held; /* when the program had done its last work; likewise the next two */
    guint64 bytes;
    guint64 unused; /* not used since the origin last took one */
    guint64 left;   /* when the process ended */
    OriginCurve curve;
    GPtrArray *phases; /* PhaseShare, the largest first */

    /* Of references. The age of one is how many more the origin has taken since. */
    guint64 rounds;        /* the calls that came after a further launch or mark */
    guint64 longest_life;  /* the highest age at a release that another call followed */
    guint64 longest_reach; /* the highest age at a use */
    guint64 revisited;     /* objects that were used while in the older half */
    guint64 shared;        /* references to an object that had many already */
    guint64 distinct;      /* programs and kernels whose code differs */
    bool late;             /* it was still called in the last quarter of the work */
    bool handed_over;      /* the user's own code was given them */

    /* As judged. */
    Hold hold;
    double rate;   /* of a leak: references or bytes per iteration */
    double leaked; /* the bytes that a leak adds up to, with those that it pins */
} Origin;

Origin *origin_new(void);
void origin_free(Origin *origin);
PhaseShare *phase_share_new(void);

/* The length of its curve, even where a stored run is damaged. */
guint origin_points(const Origin *origin);

bool origin_is_of(const Origin *origin, ObjectType type);
bool origin_is_heap(const Origin *origin);
Growth origin_growth(const Origin *origin);
/* A leak that is not only pinned by another. */
bool origin_leaks_itself(const Origin *origin);

/* The name of the metric that it is part of. */
const char *origin_metric(const Origin *origin);

/* The innermost frame that is neither the C library's, a loader's nor a language binding's. NULL
 * without one. */
const Frame *origin_maker(const Origin *origin);

#endif
