/* What the parts of the sample program share. */
#ifndef PROGRAMS_SAMPLE_H
#define PROGRAMS_SAMPLE_H

#include "families.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

enum { SMALLEST_ITEM = 64, MOST_THREADS = 4 };

/* The state of one thread. An item is an object or a block of the plan's kind. */
typedef struct {
    cl_command_queue queue;
    cl_kernel stamp, sampling;
    cl_mem out, parent; /* Sub-buffers and regions are parts of `parent`. */
    int size;           /* of the next item, in bytes, where its kind has a size */
    int made;
    int round;
    uint64_t random;
    int count;
    void *items[MOST_ROUNDS];
} Worker;

extern Plan plan;
extern Worker workers[MOST_THREADS];

/* items.c. Any failure of OpenCL ends the program with status 1. */
void must(cl_int error);
void opencl_open(void);
void opencl_close(void);
void worker_open(Worker *worker);
void worker_close(Worker *worker);
cl_command_queue queue_make(void);
cl_event user_event_make(void);
/* Enqueues the worker's usual kernel, behind `gate` unless that is NULL. It does not wait. */
void launch(Worker *worker, cl_command_queue queue, cl_event gate);
/* A new item has been used once. */
void *item_make(Worker *worker);
void item_use(Worker *worker, void *item);
void item_release(Worker *worker, void *item);

/* shapes.c */
void release_all(Worker *worker);
extern void (*const shapes[SHAPES])(Worker *worker);

#endif
