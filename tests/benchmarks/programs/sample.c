/* The program that is watched: sample FAMILY KIND SEED. It ends by printing what it drew. */
#include "sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Plan plan;
Worker workers[MOST_THREADS];

static bool read_plan(char **argv)
{
    const Family *family = families;
    while (family->name && strcmp(family->name, argv[1]) != 0)
        family++;
    Kind kind = 0;
    while (kind < KINDS && strcmp(kind_names[kind], argv[2]) != 0)
        kind++;
    if (!(family->kinds & 1U << kind))
        return false;
    plan = plan_draw(family, kind, (uint32_t)strtoul(argv[3], NULL, 10));
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 4 || !read_plan(argv)) {
        fprintf(stderr, "usage: sample FAMILY KIND SEED, with a kind that the family has\n");
        return 2;
    }
    opencl_open();
    worker_open(workers);
    workers->random = plan.random;
    shapes[plan.family->shape](workers);
    fprintf(stderr, "sample: %d rounds, period %d, %d made, %d held, size %d, %s\n", plan.rounds,
            plan.period, workers->made, workers->count, workers->size,
            plan.cleans_up ? "cleans up" : "no clean-up");
    if (!plan.cleans_up)
        return 0;
    for (Worker *worker = workers; worker < workers + MOST_THREADS && worker->queue; worker++) {
        release_all(worker);
        worker_close(worker);
    }
    opencl_close();
    return 0;
}
