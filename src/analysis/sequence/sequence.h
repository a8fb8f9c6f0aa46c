/* Which sequences of calls are legal, and how one is repaired and shrunk. */
#ifndef ANALYSIS_SEQUENCE_SEQUENCE_H
#define ANALYSIS_SEQUENCE_SEQUENCE_H

#include "model/sequence/sequence.h"

/* state.c: what the steps so far have left behind: objects, and commands that may be under way. */

/* A bit for each command that is not known to have finished. */
typedef uint64_t CommandSet;
enum { MOST_COMMANDS = 64, MOST_NEEDS = 32 };

typedef enum { BUILT_NOTHING, BUILT_OBJECT, BUILT_EXECUTABLE } BuildState;

typedef struct {
    ObjectType type;
    CallId made_by;
    Stage stage;
    uint8_t shared;
    bool optional;       /* its call may have failed */
    unsigned references; /* that the sequence holds */
    unsigned inherited;  /* of those, from an earlier stage */
    Handle context;      /* a context's is itself */
    Handle devices[2];   /* of a context; the same twice where it has only one */
    Handle parent;       /* the buffer under a sub-buffer or image, what a region is of, the
                            program of a kernel, or the queue of a command buffer */
    cl_bitfield flags;   /* of memory, a region or a queue */

    /* A queue's commands, an event's command, or those that use memory. */
    CommandSet commands;
    CommandSet writers;  /* of memory */
    CommandSet barriers; /* of a queue: what every later command comes after */

    uint64_t offset, size; /* of memory, in bytes; the offset is into the parent */
    uint64_t image_type, format, pixel, extent[3];
    Handle mapped_by; /* the queue that has mapped a region or shared virtual memory */

    bool is_final;            /* a command buffer that takes no more commands */
    Handle needs[MOST_NEEDS]; /* the objects of its commands, up to the first 0 */

    bool unset;  /* a user event without a status */
    bool broken; /* a context in which a command was terminated, so that nothing more is defined */

    const KernelShape *shape; /* of a program or kernel, where it is known */
    unsigned flaws;           /* Flaw, of a program */
    bool has_function;        /* the one that FLAW_MISSING_FUNCTION lacks */
    BuildState built;
    Value options;     /* of the build that gave a program its executable, or its binary */
    bool has_original; /* its binary is that of a program which clBuildProgram built */
    struct {
        bool set;
        Stage stage;
        Handle handle;
    } arguments[MOST_KERNEL_ARGUMENTS];
} ModelObject;

/* An argument of a recorded kernel. */
typedef struct {
    Handle kernel, object;
    uint64_t index;
    Stage stage;
} KernelSetting;

typedef struct {
    const Sequence *sequence;
    Stage stage;
    size_t count; /* of handles, some of which may have no object */
    ModelObject *objects;
    CommandSet pending;
    CommandSet unflushed;
    CommandSet after[MOST_COMMANDS]; /* for each command, those that it waits for, and itself */
    Handle latest_recorder;          /* the command buffer of the latest sync point */
    GArray *gates;                   /* Handle: unset user events that commands wait for */
    GArray *settings;                /* KernelSetting */
} SequenceState;

SequenceState *state_new(const Sequence *sequence);
void state_free(SequenceState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SequenceState, state_free)

/* Never NULL: an unknown handle has an object without a type. Valid until the next step. */
const ModelObject *state_object(const SequenceState *state, uint64_t handle);

/* The object of one of the step's arguments. */
const ModelObject *state_argument(const SequenceState *state, const CallStep *step, size_t index);

/* The memory object that owns this one's storage. */
Handle state_root(const SequenceState *state, Handle memory);

/* That of the first of its objects that has one. */
Handle state_context_of(const SequenceState *state, const CallStep *step);

/* The queue that a command goes to, or that a call acts on. */
Handle state_queue(const SequenceState *state, const CallStep *step);

static inline bool context_has_device(const ModelObject *context, uint64_t device)
{
    return context->devices[0] == device || context->devices[1] == device;
}

static inline bool object_is_unified(const ModelObject *memory)
{
    return memory->type == OBJECT_SVM &&
           signatures[memory->made_by].extension == EXTENSION_UNIFIED_MEMORY;
}

/* These commands, and all that they wait for. */
CommandSet state_with_predecessors(const SequenceState *state, CommandSet commands);

/* The commands that this one, or this wait, would come after. */
CommandSet state_awaited(const SequenceState *state, const CallStep *step);

/* Whether the host waits in this call. */
bool step_blocks(const CallStep *step);

typedef struct {
    Handle memory;
    Access access;
} MemoryUse;

/* Fills in the memory that a command uses, and returns how much that is. */
size_t state_uses(const SequenceState *state, const CallStep *step,
                  MemoryUse uses[MOST_STEP_HANDLES]);

/* The memory that a call would create: its flags, its size and an image's shape. */
ModelObject state_new_memory(const SequenceState *state, const CallStep *step);

/* The program that a call would create. */
ModelObject state_new_program(const SequenceState *state, const CallStep *step);

void state_enter(SequenceState *state, Stage stage);

/* For a step that step_legality allows. */
void state_apply(SequenceState *state, const CallStep *step);

/* legality.c: what the OpenCL specification says of a step, given those before it. */

/* The worse compares higher. */
typedef enum {
    STEP_LEGAL,
    STEP_WRONG,     /* the specification names an error code for it */
    STEP_FORBIDDEN, /* undefined, a race, a deadlock or our own leak; or the model cannot tell */
} Legality;

Legality step_legality(const SequenceState *state, const CallStep *step);

/* Legal, or wrong and marked as one that may fail. */
bool step_is_allowed(const SequenceState *state, const CallStep *step);

/* Where such a call failed, there would be no telling what is left to clean up. */
bool call_must_succeed(CallId call);

/* The larger parts of step_legality. */
Legality lifetime_legality(const SequenceState *state, const CallStep *step);
Legality order_legality(const SequenceState *state, const CallStep *step);
Legality memory_legality(const SequenceState *state, const CallStep *step);
Legality program_legality(const SequenceState *state, const CallStep *step);

/* Whether the call goes past the end of this argument, where no driver can notice. */
bool memory_overruns(const SequenceState *state, const CallStep *step, size_t index);

/* How far into this memory argument the call reaches, in bytes. Not for an image. */
uint64_t memory_reach(const SequenceState *state, const CallStep *step, size_t index);

static inline bool step_takes_unified(const CallStep *step)
{
    return signatures[step_function(step)].extension == EXTENSION_UNIFIED_MEMORY;
}

static inline Legality legality_worse(Legality one, Legality other)
{
    return one > other ? one : other;
}

static inline Legality wrong_if(bool condition)
{
    return condition ? STEP_WRONG : STEP_LEGAL;
}

static inline Legality forbidden_if(bool condition)
{
    return condition ? STEP_FORBIDDEN : STEP_LEGAL;
}

/* parameters.c: takes parameters away from kernels that have an empty body, and so use none. */

/* The most that any such kernel in the source has. */
size_t most_unused_parameters(const char *source);

/* Leaves each such kernel only its parameter at `kept`, if it has one, and removes the steps that
 * set any other. */
void sequence_keep_parameter(Sequence *sequence, size_t kept);

/* repair.c: makes any list of steps a sequence that is safe to repeat. */

/* Drops the steps that are not allowed, and the shared ones that nothing needs. Then ends each
 * stage anew, with closing steps that wait for its commands and release its objects. */
void sequence_repair(Sequence *sequence);

/* Whether each step is allowed, nothing is under way at the end of a stage, and all that was made
 * is released. */
bool sequence_is_valid(const Sequence *sequence);

/* Appends the step only where it is allowed, and returns whether it is. `state` is of `sequence`.
 */
bool sequence_append_allowed(Sequence *sequence, SequenceState *state, CallStep step);

/* Appends the steps after which nothing is mapped or under way. */
void sequence_settle(Sequence *sequence, SequenceState *state);

/* Appends only those that let the commands finish, and wait for them. */
void sequence_drain(Sequence *sequence, SequenceState *state);

/* shrink.c: makes a sequence as small and as plain as it can be while something still holds of it.
 */

/* It is asked only about valid sequences. To end the shrinking early, it answers false to all. */
typedef bool (*SequencePredicate)(const Sequence *sequence, void *data);

/* `sequence` is valid, and the predicate holds of it. So it is with the one returned. */
Sequence *sequence_shrink(const Sequence *sequence, SequencePredicate holds, void *data);

/* simplify.c: the plainer forms of one step. */

/* Copies of the sequence, each with one change to that step, the boldest first. They have not been
 * repaired. No run of such changes leads back to where it began. */
GPtrArray *simpler_versions(const Sequence *sequence, size_t step);

#endif
