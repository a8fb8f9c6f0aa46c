/* A sequence of OpenCL calls with the value of every argument: a set-up, one iteration and a
 * teardown. It holds no addresses, so it can be sent to a worker as three arrays. */
#ifndef PROTOCOL_SEQUENCE_H
#define PROTOCOL_SEQUENCE_H

#include "protocol/calls.h"

#include <stddef.h>

/* Stands for an object. One step makes it, and later ones name it. */
typedef uint16_t Handle;

enum { NO_HANDLE, THE_PLATFORM, THE_DEVICE, FIRST_HANDLE, SEQUENCE_HANDLES = 4096 };

typedef enum {
    VALUE_NUMBER,   /* 0 is also NULL */
    VALUE_HANDLE,   /* `number` is the Handle; `length` an offset into shared virtual memory */
    VALUE_LIST,     /* `length` of the sequence's items, from index `number` */
    VALUE_BYTES,    /* `length` of the sequence's bytes, from index `number`; a zero follows */
    VALUE_HOST,     /* `length` bytes of its own, `number` bytes past the start of a page */
    VALUE_CALLBACK, /* one that does nothing, but for clEnqueueSVMFree's, which frees */
    VALUE_BINARY,   /* the binary, or its size, of the program whose Handle is `number` */
    VALUE_VARYING,  /* a size beyond `number`, a word of data or a build's options */
} ValueKind;

/* A varying value takes this stride in each iteration, and wraps at the range. So it soon has its
 * largest size, and still no run is long enough to repeat a value. */
#define VARYING_STRIDE 40503
#define VARYING_RANGE 1048576
#define VARYING_OPTIONS "-D NAME=%u"

typedef struct {
    ValueKind kind;
    uint32_t length;
    uint64_t number;
} Value;

typedef enum { STAGE_SETUP, STAGE_LOOP, STAGE_TEARDOWN } Stage;

enum { MOST_SHARED_STEPS = 64, HOST_ALIGNMENT = 4096 };

/* A row of protocol/mistakes.h's table, or 0, the index of the argument that it makes wrong, and
 * the wrong value. */
typedef struct {
    uint8_t row, argument;
    Value value;
} Mistake;

typedef struct {
    CallId call;
    CallId function; /* 0, or the extension's function that has `call` as its core call */
    Stage stage;
    Handle result; /* for a call that returns an object */
    /* Nonzero for a costly step of the set-up that a worker takes only once, and for the release of
     * its object, which a worker leaves out. A number always stands for the same step. */
    uint8_t shared;
    bool may_fail;  /* where it succeeds, what it returns is released and used for nothing else */
    bool closing;   /* added by sequence_repair, to finish or release what others have left */
    bool on_thread; /* a run of such steps is taken on a new thread, which is then joined */
    Mistake mistake;
    /* How often a command is enqueued again. Where it returns an event, each repeat waits for the
     * one before, whose event is then released. */
    uint32_t repeats;
    Value arguments[MOST_PARAMETERS];
} CallStep;

typedef struct {
    /* Of a real program, whose kernels and sizes the model does not know. Only the lifetimes of
     * its objects and the ends of its commands are checked. */
    bool recorded;
    size_t step_count, item_count, byte_count;
    CallStep *steps; /* in the order of their stages */
    Value *items;
    char *bytes;
} Sequence;

static inline bool value_is_null(Value value)
{
    return value.kind == VALUE_NUMBER && value.number == 0;
}

/* A list's items, or else the value itself. */
static inline size_t value_count(const Value *value)
{
    return value->kind == VALUE_LIST ? value->length : 1;
}

static inline Value value_at(const Sequence *sequence, const Value *value, size_t index)
{
    return value->kind == VALUE_LIST ? sequence->items[value->number + index] : *value;
}

/* A step for any function of the table. */
static inline CallStep step_of(CallId function)
{
    const CallId core = call_core(function);
    return (CallStep){.call = core, .function = core == function ? IN_APPLICATION : function};
}

/* The function that is really called. */
static inline CallId step_function(const CallStep *step)
{
    return step->function ? step->function : step->call;
}

/* Such a step has no event. Its wait list is NULL, or one item for the sync point before it. */
static inline bool step_records(const CallStep *step)
{
    return call_records_command(step->function);
}

static inline bool step_enqueues(const CallStep *step)
{
    return signatures[step_function(step)].action == ACTION_ENQUEUE;
}

static inline ObjectType step_parameter_type(const CallStep *step, size_t index)
{
    return index == 0 && step_records(step) ? OBJECT_COMMAND_BUFFER
                                            : signatures[step->call].parameters[index].type;
}

/* The argument for the first parameter of this kind, or NULL as a value where there is none. */
static inline Value step_argument(const CallStep *step, ParameterKind kind)
{
    const int index = parameter_index(step->call, kind);
    return index < 0 ? (Value){0} : step->arguments[index];
}

/* The fields of cl_image_desc, as the items of a list. */
enum {
    DESC_TYPE,
    DESC_WIDTH,
    DESC_HEIGHT,
    DESC_DEPTH,
    DESC_ARRAY_SIZE,
    DESC_ROW_PITCH,
    DESC_SLICE_PITCH,
    DESC_BUFFER,
    DESC_FIELDS,
};

/* What a device offers. It decides which sequences are generated. */
typedef struct {
    unsigned version; /* the lower of the platform's and the device's: 120, 300 */
    cl_device_type type;
    cl_device_type other_types; /* of the platform's other devices */
    cl_uint compute_units, most_sub_devices;
    cl_uint alignment; /* of a sub-buffer, in bytes */
    cl_ulong largest_allocation;
    cl_command_queue_properties queue_properties;
    cl_bitfield svm;
    bool images;
    bool spirv;               /* with 64-bit addresses */
    char built_in_kernel[64]; /* the first, or empty */
    bool extensions[EXTENSIONS];
    bool refused[CALL_IDS]; /* calls that were tried, and never succeeded */
} Capabilities;

#endif
