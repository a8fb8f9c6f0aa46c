/* A place in a program or a scenario that takes references or heap blocks, and what became of them.
 * Ownership is as in result.h. docs/blame.md states how one is judged. */
#ifndef MODEL_SITE_H
#define MODEL_SITE_H

#include "model/fit.h"
#include "model/stack.h"
#include "protocol/calls.h"

#define SITE_HEAP "heap"
/* What explains a metric whose sites have been judged to be less than its curve suggests. */
#define INVENTORY "inventory"

/* A place on the heap that does not grow is listed from this size on. */
enum { LEAST_LARGE_HEAP = 64 << 10 };

typedef enum {
    /* No leak. */
    SITE_SETTLED,
    SITE_IN_USE,   /* it rose and stopped, and its objects were used on */
    SITE_GROWS,    /* with the program's input, by too little to be a leak */
    SITE_NEW_CODE, /* only stored runs have this and the next */
    SITE_RUNTIME,
    /* Too early to tell. */
    SITE_UNDECIDED,
    /* Leaks. */
    SITE_FORGOTTEN, /* never released, or lost */
    SITE_KEPT,      /* released only as the program ended */
    SITE_GROWING,   /* the heap, or any site of a program that has not ended by itself */
    SITE_PINNED,    /* heap that comes with what the program holds */
} SiteState;

/* Why growth in the driver cannot be the program's doing. */
typedef enum {
    PROOF_NONE,
    PROOF_SAME_HOLDINGS,
    PROOF_LOST,
    PROOF_OUTLIVES_OBJECTS,
    PROOF_OUTLIVES_PROGRAMS, /* of what a build allocates */
} Proof;

/* The public words, ended by NULL. */
extern const char *const site_state_names[], *const proof_names[];

/* What a site took in one of the phases that the program names, and still held. */
typedef struct {
    char *phase; /* always */
    guint64 held;
    guint64 bytes;
} PhaseShare;
DECLARE_SCHEMA(PhaseShare, phase_share)

/* Arrays of double, all of one length. */
typedef struct {
    GArray *seconds; /* since the process's record began */
    GArray *iterations;
    GArray *held;
    GArray *bytes;
} SiteCurve;

typedef struct {
    char *type;  /* always; an object type, SITE_HEAP, "fds" or "threads" */
    char *call;  /* the OpenCL call that takes the reference, or that the block is allocated in */
    Place place; /* of a block */
    GPtrArray *frames; /* Frame, innermost first */
    /* Likewise of a retain, where most of its objects have had one that a release only undid. */
    GPtrArray *retained_at;
    char *library;  /* that which the user's code went through */
    guint64 stacks; /* those that it stands for */
    bool is_rest;   /* it is all of its part of the heap that no other site has */

    guint64 calls;
    guint64 held; /* when the program had done its last work; likewise the next */
    guint64 bytes;
    guint64 left; /* when the process ended; likewise the next */
    guint64 left_bytes;
    SiteCurve curve;
    GPtrArray *phases; /* PhaseShare, the largest first */

    /* Of the references that it held then: those that are older than any that the site gave back,
     * and whose objects were not used on; and in how many rounds it took them, or its lost blocks.
     */
    guint64 unused, unused_rounds;
    bool handed_over; /* the user's own code was given them */

    /* Of the blocks, where the process was searched. */
    guint64 lost_bytes;
    guint64 roots;       /* lost blocks to which no other lost structure leads; one for a cycle */
    guint64 lost_late;   /* those that the program could still reach at its last work */
    guint64 owned_bytes; /* of other sites' blocks that were lost with its roots */

    /* Of the driver's blocks, after the first quarter of the loop: how often they rose and fell
     * between two close moments at which the program held the same of everything. */
    guint64 steps_up, steps_down;

    /* As judged. */
    SiteState state;
    Proof proof;
    Fate fate;
    bool is_rising; /* by its own curve, whatever the total does; never stored */
    bool in_phase;  /* it leaked in a part of the run, so its rates are averages */
    double rate;    /* of a leak: references or bytes per iteration */
    double blocks;  /* per iteration */
    double leaked;  /* the bytes that its growth adds up to, with those that it pins */

    /* A stored run may have these counts, which nothing reads. */
    struct {
        guint64 rounds, longest_life, longest_reach, revisited, shared, distinct;
        bool late;
    } retired;
} Site;
DECLARE_SCHEMA(Site, site)

/* The length of its curve, even where a stored run is damaged. */
guint site_points(const Site *site);

bool site_is_of(const Site *site, ObjectType type);
bool site_is_heap(const Site *site);
/* Whether it makes descriptors or threads. Outside the driver, its call is the C library's. */
bool site_is_resource(const Site *site);
/* Whether its blocks are those that the dynamic linker allocates for each thread. */
bool site_is_thread_table(const Site *site);
Growth site_growth(const Site *site);
/* A leak that is not only pinned by another. */
bool site_leaks_itself(const Site *site);

/* The references that it left. A mapped region is none, since it ends with its buffer. */
guint64 site_unreleased(const Site *site);

/* How many of its references or blocks its leak amounts to. */
guint64 site_leaked_count(const Site *site);

/* Whether that retain is the user's own, and so the one too many. A library's is part of its
 * design. */
bool site_is_retained_too_often(const Site *site);

/* The name of the metric that it is part of. */
const char *site_metric(const Site *site);

/* The innermost frame that is neither the C library's, a loader's nor a language binding's. NULL
 * without one. */
const Frame *site_maker(const Site *site);

#endif
