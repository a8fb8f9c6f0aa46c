/* What the parts of the test driver share. README.md describes its faults and settings. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "protocol/calls.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Defining do_clNAME implements a call. The others fail with CL_INVALID_OPERATION. */
#define CALL(name, type, failure, effect, parameters, arguments)                                   \
    __attribute__((weak, visibility("hidden"))) type do_##name parameters;
#include "protocol/calls.def"
#undef CALL

extern const cl_icd_dispatch dispatch;

/* The start of every counted object. It holds a reference to its parent. */
typedef struct Object {
    const cl_icd_dispatch *dispatch;
    atomic_uint references;
    struct Object *parent;
    void (*destroy)(struct Object *object); /* optional */
} Object;

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    const char *name;
};

struct _cl_context {
    Object object;
    cl_device_id device;
    char state[4000]; /* what a pinned context costs */
};

struct _cl_mem {
    Object object;
    size_t size;
    char *data;
    bool owns_data;
    char *code; /* of the program that last ran on it; only for the "freed" fault */
};

/* Returns a zeroed object with one reference, and sets the optional `errcode` either way. */
void *object_new(size_t size, Object *parent, cl_int *errcode);
void *no_object(cl_int error, cl_int *errcode);
/* Each takes a handle, and returns `invalid` for NULL. */
cl_int object_retain(void *handle, cl_int invalid);
cl_int object_release(void *handle, cl_int invalid);
cl_context object_context(void *handle);
void pin_newest_context(void);

/* Where a clGet...Info call wants its answer. */
typedef struct {
    size_t room;
    void *value;
    size_t *size_ret;
} Query;

cl_int answer(Query query, const void *data, size_t size);
cl_int answer_text(Query query, const char *text);
#define ANSWER(query, type, data) answer(query, &(type){data}, sizeof(type))

/* Whether CLLEAK_TEST_FULL is set. */
extern bool full_driver;

cl_command_queue queue_new(cl_context context, cl_int *errcode);
/* Takes a command whose work is done, and hands out its event where one is asked for. The full
 * driver keeps the command in its queue until queue_finish() gets to it. */
cl_int enqueue(cl_command_queue queue, cl_bool blocking, cl_uint waits, const cl_event *wait_list,
               cl_event *event);
/* Completes the commands of a queue, up to the first that waits for a user event. */
cl_int queue_finish(cl_command_queue queue);
cl_int event_status(cl_event event);

bool buffer_holds(cl_mem buffer, size_t offset, size_t size);
/* The buffer behind a pointer that clSVMAlloc returned. */
cl_mem svm_buffer(const void *pointer);

/* Changes the device memory that the mock NVML shows for this process. */
void device_memory_add(int64_t bytes);

const char *setting(const char *name, const char *otherwise);

/* Lets the faults that are due at this call happen. Returns CL_SUCCESS, or the call's error. */
cl_int faults_strike(const char *call);
extern atomic_bool fault_wrong_output, fault_write_to_freed;

#endif
