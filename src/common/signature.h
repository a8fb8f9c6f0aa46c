/* What each OpenCL call takes, makes and needs. Sequences are generated, checked, replayed, shrunk
 * and printed from this table. */
#ifndef COMMON_SIGNATURE_H
#define COMMON_SIGNATURE_H

#include "common/calls.h"

#include <stdint.h>

typedef enum {
    HANDLE_NONE,
    HANDLE_PLATFORM,
    HANDLE_DEVICE,
    HANDLE_CONTEXT,
    HANDLE_QUEUE,
    HANDLE_BUFFER,
    HANDLE_IMAGE,
    HANDLE_PIPE,
    HANDLE_MEM, /* for a parameter: any of those three */
    HANDLE_SAMPLER,
    HANDLE_PROGRAM,
    HANDLE_KERNEL,
    HANDLE_EVENT,
    HANDLE_SVM,
    HANDLE_REGION, /* of a mapped buffer or image */
} HandleType;

enum { HANDLE_TYPES = HANDLE_REGION + 1 };

typedef struct {
    const char *c_type;
    const char *noun;
    CallId release; /* IN_APPLICATION where no call takes the handle alone to release it */
} HandleInfo;

extern const HandleInfo handle_table[HANDLE_TYPES];

bool handle_fits(HandleType type, HandleType parameter);

/* model/sequence/constants.h has the members of each. */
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
} ConstantSet;

enum { CONSTANT_SETS = SET_PROFILING_INFO + 1 };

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
    PARAM_NULL,
    PARAM_ERRCODE,
} ParameterKind;

typedef enum { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE } Access;

typedef struct {
    ParameterKind kind;
    HandleType type;
    ConstantSet set;
    const char *c_type; /* of PARAM_OUT, or of the items of PARAM_PROPERTIES */
    /* For memory: what a command does to it, and the indexes of the parameters that say where. 0
     * stands for none. The slice pitch follows the row pitch. */
    Access access;
    uint8_t origin, extent, pitch;
} Parameter;

typedef enum {
    ACTION_OTHER,
    ACTION_QUERY,
    ACTION_RETAIN,
    ACTION_RELEASE,
    ACTION_ENQUEUE,
    ACTION_BUILD,
} Action;

enum { MOST_PARAMETERS = 14 };

typedef struct {
    unsigned since;      /* the OpenCL version, as 120; 0 for a call that sequences cannot hold */
    unsigned deprecated; /* the N of the header's CL_USE_DEPRECATED_OPENCL_N_APIS, as 110 */
    Action action;
    HandleType makes; /* what it returns */
    Parameter parameters[MOST_PARAMETERS + 1];
} Signature;

/* The arguments of a row of calls.def as an array of words: CALL_WORDS arguments. One may be empty.
 * NOLINTBEGIN(bugprone-macro-parentheses) */
#define WORD_OF(x) (uintptr_t) x + 0
#define FIRST_WORDS(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...)                                 \
    WORD_OF(a), WORD_OF(b), WORD_OF(c), WORD_OF(d), WORD_OF(e), WORD_OF(f), WORD_OF(g),            \
        WORD_OF(h), WORD_OF(i), WORD_OF(j), WORD_OF(k), WORD_OF(l), WORD_OF(m), WORD_OF(n)
#define CALL_WORDS(...)                                                                            \
    ((const uintptr_t[]){FIRST_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)})
/* NOLINTEND(bugprone-macro-parentheses) */

extern const Signature signatures[CALL_IDS];

size_t parameter_count(CallId call);

/* Of the first of this kind, or -1. */
int parameter_index(CallId call, ParameterKind kind);

/* Whether it returns an error code, rather than a pointer or nothing. */
bool call_returns_status(CallId call);

#endif
