/* What following a process's OpenCL calls has shown, and the findings that are drawn from it. */
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "model/stack.h"
#include "protocol/account.h"

/* The references of one type that the application took and gave back. */
typedef struct {
    char *type; /* always; "cl_event" */
    guint64 created;
    guint64 retained;
    guint64 released;
    double rate;    /* for a scenario: how fast its sites leak them. NAN for a watched program */
    bool rose_late; /* for a scenario: a site of theirs was still rising, or may have been */
} Balance;
DECLARE_SCHEMA(Balance, balance)

/* The references that one line of the application took and did not give back. */
typedef struct {
    char *type;        /* always; "cl_event" */
    char *call;        /* always; "clEnqueueNDRangeKernel" */
    double rate;       /* per iteration; 0 unless they are a leak */
    guint64 held;      /* when the process ended */
    GPtrArray *frames; /* Frame, from the application's own outwards */
    char *through;     /* the library that it called, if any */
    bool by_library;   /* which keeps them for itself */
} KeptReferences;
DECLARE_SCHEMA(KeptReferences, kept_references)

/* A place that was given a handle after the application's last release of it. */
typedef struct {
    MisuseKind kind;
    char *type; /* always */
    char *call; /* always */
    guint64 count;
    GPtrArray *frames;      /* Frame, innermost first */
    GPtrArray *released_at; /* likewise, of that release */
} Misuse;
DECLARE_SCHEMA(Misuse, misuse)

extern const char *const misuse_kind_names[];

/* The heap that keeps growing inside one OpenCL call, over all of its stacks. */
typedef struct {
    char *call; /* always */
    double rate;
} CallGrowth;
DECLARE_SCHEMA(CallGrowth, call_growth)

/* How much the application held of one thing that can pin the driver's memory. */
typedef struct {
    char *name;     /* always; a holding_name() */
    GArray *levels; /* double, at the evidence's iterations; empty where it did not change */
    guint64 left;   /* when the process ended */
} Holding;
DECLARE_SCHEMA(Holding, holding)

typedef struct {
    GPtrArray *grows_in; /* CallGrowth */
    char **layers;       /* the file names of the OpenCL layers in the process, other than ours */
    bool backlog;        /* the commands that the application had not seen end kept rising */

    /* What could not be followed. */
    bool second_loader;
    bool too_many_functions; /* callbacks and extensions' functions */
    bool too_many_references;
    char *uncounted_extension;

    /* The iterations that the curves count. NAN where a stored run has none to judge again. */
    double loop_end;
    GArray *iterations;  /* double */
    GPtrArray *holdings; /* Holding */
    bool ended;          /* by itself: the program exited, or the scenario was torn down */
    bool searched;       /* for lost blocks */

    /* A stored run may have these, which nothing reads. */
    struct {
        GArray *new_code;
        bool freed_by_wait;
    } retired;
} Evidence;
DECLARE_SCHEMA(Evidence, evidence)

typedef enum {
#define ROW(kind, word, tells) kind,
#include "model/findings.def"
#undef ROW
} FindingKind;

typedef enum { TELLS_OWNER, TELLS_PLACE, TELLS_DOUBT, TELLS_UNDECIDED, TELLS_NO_LEAK } FindingTells;

/* Indexed by FindingKind. */
extern const FindingTells finding_tells[];

/* The public words, ended by NULL. */
extern const char *const finding_kind_names[];

typedef struct {
    FindingKind kind;
    char *subject;
    double rate;  /* per iteration, or NAN */
    double bytes; /* in all, or NAN */
} Finding;
DECLARE_SCHEMA(Finding, finding)

/* Taken and not given back. */
double balance_outstanding(const Balance *balance);

/* Of an ObjectType or a HoldingId. */
const char *holding_name(size_t id);

/* Whether all calls and objects could be followed. */
bool evidence_is_complete(const Evidence *evidence);

/* NULL where the application never had any. */
const Holding *evidence_holding(const Evidence *evidence, size_t id);

#endif
