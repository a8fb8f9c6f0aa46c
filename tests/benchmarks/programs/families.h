/* Seeded programs whose truth is known. The sample program and the runner both draw their plans. */
#ifndef PROGRAMS_FAMILIES_H
#define PROGRAMS_FAMILIES_H

#include <stdbool.h>
#include <stdint.h>

/* The sample's exit status where the device cannot make its kind. */
enum { STATUS_UNSUPPORTED = 77 };

typedef enum {
    KIND_BUFFER,
    KIND_SVM,
    KIND_HEAP,
    KIND_SUB_BUFFER,
    KIND_REGION,
    KIND_EVENT,
    KIND_KERNEL,
    KIND_PROGRAM,
    KIND_QUEUE,
    KIND_CONTEXT,
    KIND_SAMPLER,
    KINDS
} Kind;

extern const char *const kind_names[KINDS];

/* What a program does with the items that it keeps track of. shapes.c describes each. */
typedef enum {
    SHAPE_ONE_AT_A_TIME,
    SHAPE_RING,
    SHAPE_BATCHES,
    SHAPE_BURST,
    SHAPE_SWEEP,
    SHAPE_BOUNDED_CACHE,
    SHAPE_UNBOUNDED_CACHE,
    SHAPE_WORKING_SET,
    SHAPE_PHASES,
    SHAPE_COLLECTOR,
    SHAPE_FEW_INPUTS,
    SHAPE_GATHERS_LITTLE,
    SHAPE_GATHERS_MUCH,
    SHAPE_THREADS,
    SHAPE_BACKLOG,
    SHAPE_GATES_OPENED,
    SHAPE_GATES_SHUT,
    SHAPE_CALLBACKS_CALLED,
    SHAPE_CALLBACKS_PENDING,
    SHAPES
} Shape;

/* When it makes a further item, uses it once and loses it. families.c describes each. */
typedef enum { LOSS_NONE, LOSS_STEADY, LOSS_RARE, LOSS_LATE, LOSS_PHASE, LOSS_FEW } Loss;

/* For TRUTH_NOT_CLEAN, both `leak` and `inconclusive` are right. */
typedef enum { TRUTH_HARMLESS, TRUTH_LEAK, TRUTH_NOT_CLEAN } Truth;

typedef struct {
    const char *name;
    Truth truth;
    Shape shape;
    Loss loss;
    unsigned kinds; /* a bit for each that it can be drawn with */
} Family;

/* Ended by a family without a name. */
extern const Family families[];

enum { MOST_ROUNDS = 3000 };

typedef struct {
    const Family *family;
    Kind kind;
    int rounds;
    int period; /* What piles up gains one item in so many rounds. */
    bool cleans_up;
    bool loses[MOST_ROUNDS];
    uint64_t random; /* for the draws that remain */
} Plan;

Plan plan_draw(const Family *family, Kind kind, uint32_t seed);
/* Whether a leak of the driver's could be proved under this program. */
bool plan_allows_proof(const Plan *plan);

/* Both ends are included. draw_scale() makes each order of magnitude equally likely. */
int draw_between(uint64_t *random, int low, int high);
int draw_scale(uint64_t *random, int low, int high);

#endif
