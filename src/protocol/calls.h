/* What each OpenCL call takes, makes and needs, from the table in calls.def. The layer counts by
 * it, and sequences are generated, checked, replayed, shrunk and printed from it. */
#ifndef PROTOCOL_CALLS_H
#define PROTOCOL_CALLS_H

#include "protocol/call_rows.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    /* Where a thread can be when it is not in a call. */
    IN_APPLICATION,
    IN_DRIVER, /* on one of its threads, or in an extension's function that the table lacks */
#define CALL(name, ...) CALL_##name,
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
    CALL_IDS
} CallId;

enum { FIRST_CALL = IN_DRIVER + 1 };

/* NULL below FIRST_CALL. */
extern const char *const call_names[CALL_IDS];

/* IN_APPLICATION for a name that the table lacks. */
CallId call_by_name(const char *name);

/* The length of OpenCL 3.1's dispatch table, whatever the age of the headers. */
enum {
    DISPATCH_ENTRIES =
        offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 2
};

/* The call's index in the dispatch table, or -1 where it has none. */
int call_dispatch_index(CallId call);

/* Whether a library's path is that of an OpenCL loader. */
bool path_is_loader(const char *path);

typedef enum {
    OBJECT_NONE,
    /* References to these are counted. */
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEM, /* for a parameter: a buffer, an image or a pipe */
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_DEVICE, /* only a sub-device has a count */
    OBJECT_SVM,    /* allocations of shared virtual or unified shared memory */
    OBJECT_COMMAND_BUFFER,
    OBJECT_REGION, /* of a buffer or an image, mapped into the host's memory */
    /* The next three are counted as OBJECT_MEM, and a platform has no count. */
    OBJECT_BUFFER,
    OBJECT_IMAGE,
    OBJECT_PIPE,
    OBJECT_PLATFORM,
} ObjectType;

enum { OBJECT_TYPES = OBJECT_REGION + 1, HANDLE_TYPES = OBJECT_PLATFORM + 1 };

/* "cl_event": the name of a Balance, and of a watched application's metric. NULL for OBJECT_NONE.
 */
extern const char *const object_type_names[OBJECT_TYPES];

ObjectType object_counted_as(ObjectType type);

/* How a sequence declares, names and releases a handle. */
typedef struct {
    const char *c_type;
    const char *noun;
    CallId release; /* IN_APPLICATION where no call takes the handle alone to release it */
} HandleInfo;

extern const HandleInfo handle_table[HANDLE_TYPES];

bool handle_fits(ObjectType type, ObjectType parameter);

/* model/sequence/constants.c has the members of each. */
typedef enum {
    SET_NONE,
    SET_BOOL,
    SET_DEVICE_TYPE,
    SET_QUEUE_FLAGS,
    SET_MEM_FLAGS,
    SET_MAP_FLAGS,
    SET_MIGRATION_FLAGS,
    SET_IMAGE_TYPE,
    SET_CHANNEL_ORDER,
    SET_CHANNEL_TYPE,
    SET_BUFFER_CREATE_TYPE,
    SET_ADDRESSING,
    SET_FILTER,
    SET_STATUS,
    SET_PROPERTY,
    SET_EXEC_INFO,
    SET_PLATFORM_INFO,
    SET_DEVICE_INFO,
    SET_CONTEXT_INFO,
    SET_QUEUE_INFO,
    SET_MEM_INFO,
    SET_IMAGE_INFO,
    SET_PIPE_INFO,
    SET_SAMPLER_INFO,
    SET_PROGRAM_INFO,
    SET_BUILD_INFO,
    SET_KERNEL_INFO,
    SET_ARG_INFO,
    SET_WORK_GROUP_INFO,
    SET_SUB_GROUP_INFO,
    SET_EVENT_INFO,
    SET_PROFILING_INFO,
    SET_ALLOCATION_INFO,
    SET_COMMAND_BUFFER_INFO,
} ConstantSet;

enum { CONSTANT_SETS = SET_COMMAND_BUFFER_INFO + 1 };

/* Any pointer may also be NULL. */
typedef enum {
    PARAM_END,
    PARAM_NUMBER,
    PARAM_CONSTANT, /* one of a set */
    PARAM_FLAGS,    /* several of a set */
    PARAM_BLOCKING,
    PARAM_COUNT, /* the length of the list that follows */
    PARAM_HANDLE,
    PARAM_HANDLES,
    PARAM_WAITS,       /* a list of events */
    PARAM_NEW_EVENT,   /* the handle that it fills */
    PARAM_NEW_HANDLES, /* a list of those that it fills */
    PARAM_SIZES,       /* a list of size_t */
    PARAM_PROPERTIES,  /* a list, with its final 0 */
    PARAM_FORMAT,      /* a list of the struct's fields, as are the next two */
    PARAM_IMAGE_DESC,
    PARAM_BUFFER_REGION,
    PARAM_TEXT,
    PARAM_TEXTS,
    PARAM_DATA,         /* bytes, or a handle whose address is passed */
    PARAM_MEMORY,       /* host memory, or a handle of shared virtual memory */
    PARAM_OUT,          /* host memory for one value of `c_type` */
    PARAM_BINARY_SIZES, /* for one device: a number, or VALUE_BINARY */
    PARAM_BINARIES,     /* for one device: bytes, or VALUE_BINARY */
    PARAM_CALLBACK,
    PARAM_USER_DATA, /* NULL, or the context in which a callback frees */
    PARAM_NULL,      /* a pointer that nothing here follows; sequences pass NULL */
    PARAM_ERRCODE,
} ParameterKind;

typedef enum { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE } Access;

/* What a successful call does to the count of an object that it is given. */
typedef enum {
    EFFECT_NONE,
    EFFECT_RETAINS,
    EFFECT_RELEASES, /* unless the call is given a callback, which then does so */
    EFFECT_MAPS,     /* the address becomes that of an OBJECT_REGION as well */
    EFFECT_UNMAPS,
} Effect;

typedef struct {
    ParameterKind kind;
    ObjectType type;
    ConstantSet set;
    Effect effect;
    const char *declared; /* its C type */
    const char *c_type;   /* of PARAM_OUT, or of the items of PARAM_PROPERTIES */
    /* For memory: what a command does to it, and the indexes of the parameters that say where. 0
     * stands for none. The slice pitch follows the row pitch. */
    Access access;
    uint8_t origin, extent, pitch;
    bool is_size; /* in bytes, of the memory that the call allocates */
    /* The word may also be something else than a live object, as in another version of the
     * extension. It may be looked up among the live objects, but it proves no misuse. */
    bool is_uncertain;
} Parameter;

typedef enum {
    ACTION_OTHER,
    ACTION_QUERY,
    ACTION_RETAIN, /* of its only argument, as is a release */
    ACTION_RELEASE,
    ACTION_ENQUEUE,
    ACTION_BUILD,
} Action;

/* How a call reports a failure: by the status that it returns, through its PARAM_ERRCODE, by a null
 * pointer alone, or not at all. */
typedef enum { FAILS_BY_STATUS, FAILS_BY_ERRCODE, FAILS_BY_POINTER, FAILS_BY_NOTHING } FailsBy;

/* Those whose calls a sequence can hold. */
typedef enum { EXTENSION_NONE, EXTENSION_UNIFIED_MEMORY, EXTENSION_COMMAND_BUFFER } Extension;

enum { MOST_PARAMETERS = 16, EXTENSIONS = EXTENSION_COMMAND_BUFFER + 1 };

extern const char *const extension_names[EXTENSIONS];

typedef struct {
    unsigned since;      /* the OpenCL version, as 120; 0 for a call that sequences cannot hold */
    unsigned deprecated; /* the N of the header's CL_USE_DEPRECATED_OPENCL_N_APIS, as 110 */
    Extension extension;
    Action action;
    ObjectType makes; /* what it returns */
    FailsBy fails_by;
    bool is_minor, is_launch, sets_argument, records_command;
    Parameter parameters[MOST_PARAMETERS + 1];
} Signature;

extern const Signature signatures[CALL_IDS];

size_t parameter_count(CallId call);

/* The index of the first parameter of this kind, or -1. */
int parameter_index(CallId call, ParameterKind kind);

/* The first call that has this effect on objects of the type with this name, or IN_APPLICATION. */
CallId call_that_counts(const char *type, Effect effect);

/* The index of the size in bytes of the buffer or the shared memory that the call makes, or -1. */
int call_size_index(CallId call);

/* The core call whose parameters and rules an extension's function has, or else the function. One
 * that records a command takes a command buffer for the queue, and sync points for events. */
CallId call_core(CallId function);

/* Where the function takes this parameter of its core call, or -1 where it lacks it. */
int call_position(CallId function, size_t index, bool has_properties);

/* Whether each function that records a command takes `properties`, as from version 0.9.5. */
bool commands_have_properties(__typeof__(clGetDeviceInfo) *device_info, cl_device_id device);

static inline bool call_returns_status(CallId call)
{
    return signatures[call].fails_by == FAILS_BY_STATUS;
}

/* A program makes many of these for each piece of work: queries for information, settings of a
 * kernel, retains and releases. */
static inline bool call_is_minor(CallId call)
{
    return signatures[call].is_minor;
}

/* It enqueues a kernel or a command buffer. */
static inline bool call_is_launch(CallId call)
{
    return signatures[call].is_launch;
}

/* Its first argument is the kernel, its second the index, and its last the value. */
static inline bool call_sets_argument(CallId call)
{
    return signatures[call].sets_argument;
}

/* It registers a callback on the object that is its first argument. */
static inline bool call_adds_callback(CallId call)
{
    return signatures[call].action == ACTION_OTHER && signatures[call].makes == OBJECT_NONE &&
           parameter_index(call, PARAM_CALLBACK) >= 0;
}

/* It adds a command to the command buffer that is its first argument. */
static inline bool call_records_command(CallId call)
{
    return signatures[call].records_command;
}

#endif
