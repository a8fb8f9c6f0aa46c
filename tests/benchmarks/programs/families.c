#include "families.h"

#include <math.h>

const char *const kind_names[KINDS] = {
    [KIND_BUFFER] = "buffer",         [KIND_SVM] = "svm",         [KIND_HEAP] = "heap",
    [KIND_SUB_BUFFER] = "sub-buffer", [KIND_REGION] = "region",   [KIND_EVENT] = "event",
    [KIND_KERNEL] = "kernel",         [KIND_PROGRAM] = "program", [KIND_QUEUE] = "queue",
    [KIND_CONTEXT] = "context",       [KIND_SAMPLER] = "sampler",
};

enum {
    ANY = (1 << KINDS) - 1,
    SIZED = 1 << KIND_BUFFER | 1 << KIND_SVM | 1 << KIND_HEAP,
    EVENTS = 1 << KIND_EVENT,
};

const Family families[] = {
    {"one-at-a-time", TRUTH_HARMLESS, SHAPE_ONE_AT_A_TIME, LOSS_NONE, ANY},
    {"ring", TRUTH_HARMLESS, SHAPE_RING, LOSS_NONE, ANY},
    {"batches", TRUTH_HARMLESS, SHAPE_BATCHES, LOSS_NONE, ANY},
    {"burst", TRUTH_HARMLESS, SHAPE_BURST, LOSS_NONE, ANY},
    {"sweep", TRUTH_HARMLESS, SHAPE_SWEEP, LOSS_NONE, SIZED},
    {"bounded-cache", TRUTH_HARMLESS, SHAPE_BOUNDED_CACHE, LOSS_NONE, ANY},
    {"working-set", TRUTH_HARMLESS, SHAPE_WORKING_SET, LOSS_NONE, ANY},
    {"phases", TRUTH_HARMLESS, SHAPE_PHASES, LOSS_NONE, ANY},
    {"collector", TRUTH_HARMLESS, SHAPE_COLLECTOR, LOSS_NONE, ANY},
    {"few-inputs", TRUTH_HARMLESS, SHAPE_FEW_INPUTS, LOSS_NONE, ANY},
    {"gathers-little", TRUTH_HARMLESS, SHAPE_GATHERS_LITTLE, LOSS_NONE, ANY},
    {"threads", TRUTH_HARMLESS, SHAPE_THREADS, LOSS_NONE, ANY},
    {"backlog", TRUTH_HARMLESS, SHAPE_BACKLOG, LOSS_NONE, EVENTS},
    {"gates-opened", TRUTH_HARMLESS, SHAPE_GATES_OPENED, LOSS_NONE, EVENTS},
    {"callbacks-called", TRUTH_HARMLESS, SHAPE_CALLBACKS_CALLED, LOSS_NONE, EVENTS},

    {"steady-loss", TRUTH_LEAK, SHAPE_ONE_AT_A_TIME, LOSS_STEADY, ANY},
    {"rare-loss", TRUTH_LEAK, SHAPE_ONE_AT_A_TIME, LOSS_RARE, ANY},
    {"late-loss", TRUTH_LEAK, SHAPE_ONE_AT_A_TIME, LOSS_LATE, ANY},
    {"phase-loss", TRUTH_LEAK, SHAPE_ONE_AT_A_TIME, LOSS_PHASE, ANY},
    {"ring+loss", TRUTH_LEAK, SHAPE_RING, LOSS_STEADY, ANY},
    {"batches+loss", TRUTH_LEAK, SHAPE_BATCHES, LOSS_STEADY, ANY},
    {"burst+loss", TRUTH_LEAK, SHAPE_BURST, LOSS_STEADY, ANY},
    {"working-set+loss", TRUTH_LEAK, SHAPE_WORKING_SET, LOSS_STEADY, ANY},
    {"collector+loss", TRUTH_LEAK, SHAPE_COLLECTOR, LOSS_STEADY, ANY},
    {"threads+loss", TRUTH_LEAK, SHAPE_THREADS, LOSS_STEADY, ANY},
    {"unbounded-cache", TRUTH_LEAK, SHAPE_UNBOUNDED_CACHE, LOSS_NONE, ANY},
    {"gathers-much", TRUTH_LEAK, SHAPE_GATHERS_MUCH, LOSS_NONE, SIZED},
    {"gates-shut", TRUTH_LEAK, SHAPE_GATES_SHUT, LOSS_NONE, EVENTS},
    {"callbacks-pending", TRUTH_LEAK, SHAPE_CALLBACKS_PENDING, LOSS_NONE, EVENTS},
    {"few-losses", TRUTH_NOT_CLEAN, SHAPE_ONE_AT_A_TIME, LOSS_FEW, ANY},
    {0},
};

/* SplitMix64, which needs no heap. The result is at least 0 and under 1. */
static double draw_share(uint64_t *random)
{
    uint64_t bits = *random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

int draw_between(uint64_t *random, int low, int high)
{
    return low + (int)(draw_share(random) * (high - low + 1));
}

int draw_scale(uint64_t *random, int low, int high)
{
    return (int)(low * pow((high + 1.0) / low, draw_share(random)));
}

static void lose_between(Plan *plan, int first, int end, int period)
{
    for (int round = first; round < end; round += period)
        plan->loses[round] = true;
}

/* Cuts the run into equal parts, and loses one item somewhere in the second half of each. */
static void lose_in_parts(Plan *plan, int parts)
{
    const int length = plan->rounds / parts;
    for (int part = 1; part <= parts; part++)
        plan->loses[part * length - draw_between(&plan->random, 1, length / 2)] = true;
}

static void draw_losses(Plan *plan)
{
    const int rounds = plan->rounds;
    switch (plan->family->loss) {
    case LOSS_NONE:
        break;
    case LOSS_STEADY: /* At least 30 are lost, and 10 of them in the last third. */
        lose_between(plan, 0, rounds, plan->period);
        break;
    case LOSS_RARE: /* At least five are lost, and the last of them in the last quarter. */
        lose_in_parts(plan, draw_scale(&plan->random, 5, 20));
        break;
    case LOSS_LATE: /* One is lost in each round of the last 4 to 30%, so at least 12 are. */
        lose_between(plan, rounds - rounds * draw_scale(&plan->random, 4, 30) / 100, rounds, 1);
        break;
    case LOSS_PHASE: { /* At least 30 are lost in a phase that ends before the last third. */
        const int length = draw_between(&plan->random, rounds / 10, rounds * 2 / 5);
        const int first = draw_between(&plan->random, 0, rounds * 2 / 3 - length);
        lose_between(plan, first, first + length, 1);
        break;
    }
    case LOSS_FEW: /* These are too few to fit, but they come one by one in the loop. */
        lose_in_parts(plan, draw_between(&plan->random, 3, 4));
        break;
    }
}

Plan plan_draw(const Family *family, Kind kind, uint32_t seed)
{
    Plan plan = {.family = family, .kind = kind, .random = seed};
    plan.rounds = draw_scale(&plan.random, 300, MOST_ROUNDS);
    plan.period = draw_between(&plan.random, 0, 2) ? draw_between(&plan.random, 2, 10) : 1;
    plan.cleans_up = draw_between(&plan.random, 0, 2) > 0;
    draw_losses(&plan);
    return plan;
}

/* Proof takes moments at which the program holds the same, or an end at which it holds nothing.
 * Every harmless shape has one of them. A program that piles up objects to the end has to stand
 * still for four rounds at a time, and its shape must not move in those rounds either. Blocks of
 * the program's own heap pin nothing in the driver. */
bool plan_allows_proof(const Plan *plan)
{
    const Family *family = plan->family;
    if (family->truth == TRUTH_HARMLESS || plan->kind == KIND_HEAP)
        return true;
    switch (family->shape) {
    case SHAPE_GATHERS_MUCH:
        return true;
    case SHAPE_BATCHES:
    case SHAPE_COLLECTOR:
    case SHAPE_THREADS:
        return false;
    default:
        return plan->period >= 4 || (family->loss != LOSS_NONE && family->loss != LOSS_STEADY);
    }
}
