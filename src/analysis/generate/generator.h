/* What the parts of the generator share. They propose steps, and legality.c decides on them. */
#ifndef ANALYSIS_GENERATE_GENERATOR_H
#define ANALYSIS_GENERATE_GENERATOR_H

#include "analysis/sequence/sequence.h"

/* A shared context, beside the one that most steps are in. */
enum { OTHER_CONTEXT = FIRST_HANDLE + 2 };

typedef struct {
    const Capabilities *device;
    GRand *random;
    Sequence *sequence;
    SequenceState *state;
    Handle context;       /* the one that steps are in */
    unsigned builds_left; /* that this sequence may still make */
    unsigned depth;       /* of steps that are being added because another needs them */
    double thread_share;  /* of steps */
    bool is_bare;         /* its sources and options have nothing that a build could do without */
    bool wants_wrong;     /* of the step that is being proposed */
    Handle gate;          /* a user event that the next command waits for */
    uint32_t chain;       /* repeats for the next command */
} Generator;

bool chance(Generator *g, double probability);
uint64_t below(Generator *g, uint64_t limit);
uint64_t between(Generator *g, uint64_t least, uint64_t most);

#define ONE_OF(g, ...)                                                                             \
    ((const uint64_t[]){                                                                           \
        __VA_ARGS__}[below(g, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))])
#define ANY_IN(g, array) ((array)[below(g, G_N_ELEMENTS(array))])

/* Whether the device's version and extensions have the call. */
bool device_has_call(const Capabilities *device, CallId call);

/* Whether it has, and this sequence may make it. */
bool call_is_offered(const Generator *g, CallId call);

/* Adds the call with random arguments, after whatever it needs. Arguments that are not NULL in
 * `step` are kept where they are objects. Returns whether it was added, as the last step. */
bool add_step(Generator *g, CallStep step);
bool add_call(Generator *g, CallId call);

/* The same for a call that makes an object. Returns it, or NO_HANDLE. */
Handle add_object(Generator *g, CallStep step);

/* Adds a complete step, unless it is forbidden. */
bool add_exactly(Generator *g, CallStep step);

/* An object for this argument of the step: mostly a recent one, else a new one, else NO_HANDLE. */
Handle pick_object(Generator *g, const CallStep *step, ObjectType type);

/* A new object for a mistake, or NO_HANDLE. */
Handle make_wrong_object(Generator *g, ObjectType type, bool is_foreign);

/* A random one that is still held, or NO_HANDLE. */
Handle pick_existing(Generator *g, const CallStep *step, ObjectType type);

/* Each chooses the arguments that are not plain objects, where the call is of its subject. They may
 * add other steps first, and return false where they cannot. */
void fill_by_table(Generator *g, CallStep *step);
void fill_command(Generator *g, CallStep *step);
void fill_memory(Generator *g, CallStep *step);
bool fill_transfer(Generator *g, CallStep *step);
bool fill_program(Generator *g, CallStep *step);
bool fill_kernel(Generator *g, CallStep *step);
bool fill_extension(Generator *g, CallStep *step);
bool fill_other(Generator *g, CallStep *step);

/* Whether the next value is to be different in each iteration. */
bool varies(Generator *g);

Value host_memory(Generator *g, uint64_t size);
Value random_bytes(Generator *g, size_t size);
Value new_handles(Generator *g, size_t count);

#endif
