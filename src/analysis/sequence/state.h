/* What the steps so far have left behind: objects, and commands that may still be under way. */
#ifndef ANALYSIS_SEQUENCE_STATE_H
#define ANALYSIS_SEQUENCE_STATE_H

#include "model/sequence/sequence.h"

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

void state_note_setting(SequenceState *state, const CallStep *step, Value value);

void state_enter(SequenceState *state, Stage stage);

/* For a step that step_legality allows. */
void state_apply(SequenceState *state, const CallStep *step);

#endif
