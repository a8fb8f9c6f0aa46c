/* clleak/scenario.h: what a scenario is written against. MIT licence.
 *
 * A scenario is one C or C++ file that ends in a `clleak_scenario` struct. Its setup runs once,
 * iterate many times and teardown once, even after a failure. The first failure ends the run. */
#ifndef CLLEAK_SCENARIO_H
#define CLLEAK_SCENARIO_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLLEAK_SCENARIO_VERSION 2

enum clleak_status { CLLEAK_RUNNING, CLLEAK_FAILED, CLLEAK_UNSUPPORTED };

struct clleak {
    cl_platform_id platform;
    cl_device_id device;
    unsigned long iteration; /* 0 during setup, then 1, 2, ... */

    /* Filled by clleak_open and clleak_open_kernel. clleak_close releases those that are set. */
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;

    /* Until the iteration ends, freed blocks are poisoned and held back. A write to one is a
     * crash that is reported under `name`. */
    void (*guard_freed)(const char *name);

    enum clleak_status status;
    cl_int error;
    char message[256];
};

struct clleak_scenario {
    unsigned version;      /* CLLEAK_SCENARIO_VERSION */
    const char *summary;   /* one line */
    const char *per;       /* what one iteration is, as in "16 B per build"; optional */
    unsigned opencl;       /* the device's least version: 120, 200, 210, 300; optional */
    const char *extension; /* one that the device must have; optional */
    unsigned cases;        /* how many names guard_freed gets before they repeat; optional */
    void (*setup)(struct clleak *t); /* optional */
    void (*iterate)(struct clleak *t);
    void (*teardown)(struct clleak *t); /* optional */
    const char *calls; /* those that it tests, in every iteration, apart by spaces; optional */
};

#ifdef __cplusplus
extern "C" const struct clleak_scenario clleak_scenario;
#else
extern const struct clleak_scenario clleak_scenario;
#endif

/* Ends the run once the current function returns. Only the first cause is kept. */
static inline void clleak_stop(struct clleak *t, enum clleak_status status, const char *why,
                               cl_int error)
{
    if (t->status != CLLEAK_RUNNING)
        return;
    t->status = status;
    t->error = error;
    snprintf(t->message, sizeof t->message, "%s", why);
}

/* Each check returns whether it held, and otherwise stops the run. */
static inline bool clleak_ok(struct clleak *t, const char *call, cl_int error)
{
    if (error != CL_SUCCESS)
        clleak_stop(t, CLLEAK_FAILED, call, error);
    return error == CL_SUCCESS;
}

#define CLLEAK_OK(t, call) clleak_ok(t, #call, call)

static inline bool clleak_expect(struct clleak *t, bool holds, const char *otherwise)
{
    if (!holds)
        clleak_stop(t, CLLEAK_FAILED, otherwise, CL_SUCCESS);
    return holds;
}

static inline bool clleak_require(struct clleak *t, bool holds, const char *unsupported_because)
{
    if (!holds)
        clleak_stop(t, CLLEAK_UNSUPPORTED, unsupported_because, CL_SUCCESS);
    return holds;
}

static inline bool clleak_running(const struct clleak *t)
{
    return t->status == CLLEAK_RUNNING;
}

/* Creates t->context and t->queue. */
static inline void clleak_open(struct clleak *t)
{
    cl_int error;
    t->context = clCreateContext(NULL, 1, &t->device, NULL, NULL, &error);
    if (!clleak_ok(t, "clCreateContext", error))
        return;
    t->queue = clCreateCommandQueue(t->context, t->device, 0, &error);
    clleak_ok(t, "clCreateCommandQueue", error);
}

static inline void clleak_close(struct clleak *t)
{
    if (t->buffer)
        CLLEAK_OK(t, clReleaseMemObject(t->buffer));
    if (t->kernel)
        CLLEAK_OK(t, clReleaseKernel(t->kernel));
    if (t->program)
        CLLEAK_OK(t, clReleaseProgram(t->program));
    if (t->queue)
        CLLEAK_OK(t, clReleaseCommandQueue(t->queue));
    if (t->context)
        CLLEAK_OK(t, clReleaseContext(t->context));
    t->buffer = NULL;
    t->kernel = NULL;
    t->program = NULL;
    t->queue = NULL;
    t->context = NULL;
}

/* The rest is for scenarios that launch one kernel. */
enum { CLLEAK_ITEMS = 1024 };

/* As clleak_open, then builds t->program and t->kernel. The kernel's first argument becomes
 * t->buffer, of CLLEAK_ITEMS cl_uint. Returns whether all of it worked. */
static inline bool clleak_open_kernel(struct clleak *t, const char *source, const char *name)
{
    clleak_open(t);
    if (!clleak_running(t))
        return false;
    cl_int error;
    t->program = clCreateProgramWithSource(t->context, 1, &source, NULL, &error);
    if (!clleak_ok(t, "clCreateProgramWithSource", error) ||
        !CLLEAK_OK(t, clBuildProgram(t->program, 1, &t->device, NULL, NULL, NULL)))
        return false;
    t->kernel = clCreateKernel(t->program, name, &error);
    if (!clleak_ok(t, "clCreateKernel", error))
        return false;
    const size_t size = CLLEAK_ITEMS * sizeof(cl_uint);
    t->buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, size, NULL, &error);
    return clleak_ok(t, "clCreateBuffer", error) &&
           CLLEAK_OK(t, clSetKernelArg(t->kernel, 0, sizeof t->buffer, &t->buffer));
}

/* Enqueues t->kernel with the iteration as its second argument. `done` may be NULL. */
static inline bool clleak_launch(struct clleak *t, cl_event *done)
{
    const cl_uint seed = (cl_uint)t->iteration;
    const size_t items = CLLEAK_ITEMS;
    return CLLEAK_OK(t, clSetKernelArg(t->kernel, 1, sizeof seed, &seed)) &&
           CLLEAK_OK(t, clEnqueueNDRangeKernel(t->queue, t->kernel, 1, NULL, &items, NULL, 0, NULL,
                                               done));
}

/* Reads t->buffer and checks that item i holds the iteration plus i, as stamp.cl leaves it. */
static inline bool clleak_verify(struct clleak *t)
{
    cl_uint out[CLLEAK_ITEMS];
    if (!CLLEAK_OK(t, clEnqueueReadBuffer(t->queue, t->buffer, CL_TRUE, 0, sizeof out, out, 0, NULL,
                                          NULL)))
        return false;
    bool right = true;
    for (cl_uint i = 0; i < CLLEAK_ITEMS; i++)
        right = right && out[i] == (cl_uint)t->iteration + i;
    return clleak_expect(t, right, "the kernel's output is wrong");
}

#endif
