/* Names for the OpenCL calls of calls.def, and for the types of object that they count. */
#ifndef COMMON_CALLS_H
#define COMMON_CALLS_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>

/* The marks on arguments change nothing, unless a file defines them anew. */
#define CALLS_BACK(function) function
#define WAITS_IF(blocking) blocking

typedef enum {
    /* Where a thread can be when it is not in a call. */
    IN_APPLICATION,
    IN_DRIVER, /* on one of its threads, or in an extension's function that no table describes */
#define CALL(name, ...) CALL_##name,
#include "common/calls.def"
#include "common/extension_calls.def"
#undef CALL
    CALL_IDS
} CallId;

enum { FIRST_CALL = IN_DRIVER + 1 };

/* NULL below FIRST_CALL. */
extern const char *const call_names[CALL_IDS];

/* IN_APPLICATION for a name that neither table has. */
CallId call_by_name(const char *name);

/* A query, an argument, a retain or a release: what a program does many of for each piece of work.
 */
bool call_is_minor(CallId call);

/* Whether a library's path is that of an OpenCL loader. */
bool path_is_loader(const char *path);

/* One that runs a kernel. */
bool call_is_launch(CallId call);
bool call_sets_argument(CallId call);

typedef enum {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEM,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_DEVICE, /* sub-devices alone: a root device has no count */
    OBJECT_SVM,    /* allocations of shared virtual or unified shared memory */
    OBJECT_COMMAND_BUFFER,
    OBJECT_REGION, /* of a buffer or an image, mapped into the host's memory */
} ObjectType;

enum { OBJECT_TYPES = OBJECT_REGION + 1 };

/* "cl_event": the name of a Balance, and of a watched application's metric. */
extern const char *const object_type_names[OBJECT_TYPES];

#endif
