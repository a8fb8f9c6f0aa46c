#include <clleak/scenario.h>

extern const char stamp_cl[];

/* Every order is allowed: an object lives on for as long as another one needs it. */
enum object { BUFFER, KERNEL, PROGRAM, QUEUE, CONTEXT };
enum { OBJECTS = 5, ORDERS = 5 * 4 * 3 * 2 };

/* The digits of `number`, in bases 5, 4, 3 and 2, each choose among the objects that are left. */
static void choose_order(unsigned long number, enum object order[OBJECTS])
{
    enum object left[] = {BUFFER, KERNEL, PROGRAM, QUEUE, CONTEXT};
    for (size_t count = OBJECTS; count > 0; count--) {
        const size_t chosen = number % count;
        number /= count;
        order[OBJECTS - count] = left[chosen];
        memmove(left + chosen, left + chosen + 1, (count - chosen - 1) * sizeof *left);
    }
}

static void release(struct clleak *t, enum object object)
{
    switch (object) {
    case BUFFER:
        CLLEAK_OK(t, clReleaseMemObject(t->buffer));
        t->buffer = NULL;
        break;
    case KERNEL:
        CLLEAK_OK(t, clReleaseKernel(t->kernel));
        t->kernel = NULL;
        break;
    case PROGRAM:
        CLLEAK_OK(t, clReleaseProgram(t->program));
        t->program = NULL;
        break;
    case QUEUE:
        CLLEAK_OK(t, clReleaseCommandQueue(t->queue));
        t->queue = NULL;
        break;
    case CONTEXT:
        CLLEAK_OK(t, clReleaseContext(t->context));
        t->context = NULL;
        break;
    }
}

static void release_all(struct clleak *t)
{
    static const char *const names[] = {"buffer", "kernel", "program", "queue", "context"};
    static char name[64];
    enum object order[OBJECTS];
    choose_order(t->iteration - 1, order);
    snprintf(name, sizeof name, "%s, %s, %s, %s, %s", names[order[0]], names[order[1]],
             names[order[2]], names[order[3]], names[order[4]]);
    t->guard_freed(name);
    for (size_t i = 0; i < OBJECTS; i++)
        release(t, order[i]);
}

static void iterate(struct clleak *t)
{
    if (clleak_open_kernel(t, stamp_cl, "stamp") && clleak_launch(t, NULL) && clleak_verify(t) &&
        CLLEAK_OK(t, clFinish(t->queue)))
        release_all(t);
    else
        clleak_close(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "after a launch, release the five objects in another of their 120 orders",
    .per = "lifecycle",
    .cases = ORDERS,
    .iterate = iterate,
};
