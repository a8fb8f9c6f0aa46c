/* Sequences of OpenCL calls, as plain data. */
#ifndef MODEL_SEQUENCE_SEQUENCE_H
#define MODEL_SEQUENCE_SEQUENCE_H

#include "protocol/calls.h"
#include "protocol/sequence.h"

#include <glib.h>
#include <stddef.h>

/* sequence.c: building and reading a Sequence. Items and bytes are only ever added, so a Value
 * stays valid in its sequence and in every copy of it. */

Sequence *sequence_new(void);
Sequence *sequence_copy(const Sequence *sequence);
void sequence_free(Sequence *sequence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sequence, sequence_free)

void sequence_insert(Sequence *sequence, size_t index, CallStep step);
void sequence_append(Sequence *sequence, CallStep step);
void sequence_remove(Sequence *sequence, size_t index);

static inline Value value_number(uint64_t number)
{
    return (Value){VALUE_NUMBER, 0, number};
}

static inline Value value_handle(Handle handle)
{
    return (Value){handle ? VALUE_HANDLE : VALUE_NUMBER, 0, handle};
}

static inline Value value_host(size_t size)
{
    return (Value){VALUE_HOST, (uint32_t)size, 0};
}

/* NULL for no items. They must not lie in the sequence itself. */
Value value_list(Sequence *sequence, const Value *items, size_t count);
Value value_numbers(Sequence *sequence, const uint64_t *numbers, size_t count);
Value value_bytes(Sequence *sequence, const void *bytes, size_t size);
Value value_text(Sequence *sequence, const char *text);

#define VALUE_LIST_OF(sequence, ...)                                                               \
    value_list(sequence, (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))
#define VALUE_NUMBERS_OF(sequence, ...)                                                            \
    value_numbers(sequence, (uint64_t[]){__VA_ARGS__},                                             \
                  sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* Valid until bytes are added. Empty for a value that is not bytes. */
const char *value_as_text(const Sequence *sequence, Value value);

/* The number at this place in a list; 0 where there is none. */
uint64_t value_item(const Sequence *sequence, Value list, size_t index);

/* Sets an argument and, for a list, the count before it. */
void step_set(CallStep *step, size_t index, Value value);

enum { MOST_STEP_HANDLES = 256 };

typedef struct {
    size_t count;
    Handle handles[MOST_STEP_HANDLES];
} StepHandles;

/* The objects that it takes, in order. */
StepHandles step_inputs(const Sequence *sequence, const CallStep *step);

/* Those that it makes. Where `types` is not NULL, the type of each is stored at its handle. */
StepHandles step_outputs(const Sequence *sequence, const CallStep *step, ObjectType *types);

/* Of the queue that it makes. */
cl_bitfield step_queue_flags(const Sequence *sequence, const CallStep *step);

/* Whether it only finishes or gives up what other steps have begun. */
bool step_is_clean_up(const CallStep *step);

/* The one step that has a mistake, or NULL. */
const CallStep *sequence_mistaken_step(const Sequence *sequence);

/* Whether an argument is different in each iteration. */
bool sequence_varies(const Sequence *sequence);

/* Equal for two sequences whose steps and values are, wherever those are stored. */
GBytes *sequence_fingerprint(const Sequence *sequence);

/* The functions of one iteration, in order. */
char **sequence_calls(const Sequence *sequence);

/* constants.c: OpenCL's named constants, by the parameter that takes them. */

typedef struct {
    const char *name;
    uint64_t value;
} Constant;

typedef struct {
    const Constant *members; /* the most ordinary first */
    size_t count;
} Constants;

extern const Constants constant_sets[CONSTANT_SETS];

/* NULL for a value that the set lacks. */
const char *constant_name(ConstantSet set, uint64_t value);

/* The set of the value that follows this key in a list of properties. */
ConstantSet property_set(uint64_t key);

/* In bytes. For a format outside the sets it is no less than the true size. */
size_t pixel_size(uint64_t order, uint64_t type);

/* kernels.c: the kernels that generated sequences launch. Each is free of races for any range and
 * any arguments: it writes at most one word, from one work-item, through its first argument. */

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_OUT, /* a buffer, shared virtual memory or NULL */
    ARGUMENT_IN,  /* the same */
    ARGUMENT_LOCAL,
    ARGUMENT_WORD,
    ARGUMENT_PAIR, /* a struct of two words */
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
} ArgumentKind;

enum { MOST_KERNEL_ARGUMENTS = 3, KERNEL_SHAPES = 5 };

typedef struct {
    const char *name;
    ArgumentKind arguments[MOST_KERNEL_ARGUMENTS + 1];
    const char *head; /* up to a declaration of `uint x` */
} KernelShape;

extern const KernelShape kernel_shapes[KERNEL_SHAPES];

/* What follows a head and any statements that change x. */
extern const char kernel_tail[];

/* The one that this source defines, or NULL. */
const KernelShape *kernel_shape_in(const char *source);

size_t kernel_argument_count(const KernelShape *shape);

/* What keeps a source from building. */
typedef enum {
    FLAW_WARNING = 1,
    FLAW_ERROR = 2,
    FLAW_MISSING_HEADER = 4,
    FLAW_MISSING_FUNCTION = 8,
} Flaw;

enum { FLAWED_LINES = 4 };

typedef struct {
    Flaw flaw;
    const char *text;
} FlawedLine;

extern const FlawedLine flawed_lines[FLAWED_LINES];

/* What makes up for the last two. */
extern const char missing_header[], missing_function[];

/* The sum of its Flaw. */
unsigned kernel_flaws_in(const char *source);

/* naming.c: what a scenario that is made from a sequence is called. */

/* From its most telling calls: "sub-buffer-copy-buffer-rect". */
char *sequence_name(const Sequence *sequence);

/* The last of `calls` that few sequences have. NULL where that is `call`, or there is none. */
const char *more_telling_call(char *const *calls, const char *call);

/* Those of one iteration that are no clean-up: "clCreateBuffer, clCreateSubBuffer". */
char *sequence_summary(const Sequence *sequence);

/* What is wrong with the call, and what it has to return. NULL for a step without a mistake. */
char *step_mistake_sentence(const CallStep *step);

/* What a reader has to know before trusting a finding of these calls, or NULL. */
char *sequence_premise(const Sequence *sequence);

/* recording.c: all that a process called, in order. */

typedef struct {
    ObjectType type; /* OBJECT_NONE for one that was not seen being made */
    guint made_at;   /* the index of a step */
    guint gone_at;   /* that of its last release, or G_MAXUINT */
    bool was_binary; /* a program that is made from source in place of the application's binary */
} RecordedObject;

/* A recording has more objects than a Handle can count. So the number in a VALUE_HANDLE is an index
 * into `objects`, whose first are NO_HANDLE, THE_PLATFORM and THE_DEVICE. */
typedef struct {
    Sequence *calls;         /* its steps have no `result` */
    GArray *results;         /* guint: for each step, the object that it returned, or 0 */
    GArray *objects;         /* RecordedObject */
    bool left_out[CALL_IDS]; /* the calls that a sequence cannot hold */
} Recording;

Recording *recording_new(void);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

static inline RecordedObject *recorded_object(const Recording *recording, uint64_t index)
{
    return &g_array_index(recording->objects, RecordedObject, index);
}

static inline guint recorded_result(const Recording *recording, size_t step)
{
    return g_array_index(recording->results, guint, step);
}

#endif
