#include "library.h"

#include <pthread.h>
#include <stdlib.h>

enum { BLOCK = 4096 };

struct Plan {
    Plan *next;
    cl_mem buffer;
    char tables[BLOCK];
};

static Plan *plans;
static void *volatile latest;

Plan *plan_begin(cl_context context)
{
    Plan *plan = malloc(sizeof *plan);
    if (!plan)
        abort();
    plan->next = plans;
    plan->buffer = clCreateBuffer(context, 0, BLOCK, NULL, NULL);
    plans = plan;
    return plan;
}

char *text_new(void)
{
    return calloc(1, BLOCK);
}

void lose_buffer(cl_context context)
{
    clCreateBuffer(context, 0, BLOCK, NULL, NULL);
}

void lose_block(void)
{
    latest = calloc(1, BLOCK);
}

void event_loop_step(void (*take)(void *event))
{
    latest = calloc(1, BLOCK);
    if (take)
        take(latest);
}

static void *make_result(__attribute__((unused)) void *data)
{
    return calloc(1, BLOCK);
}

void *await_result(void)
{
    pthread_t thread;
    void *result = NULL;
    if (pthread_create(&thread, NULL, make_result, NULL) == 0)
        pthread_join(thread, &result);
    return result;
}
