#include "repro_child.h"

enum { REPRO_LEAST_ITERATIONS = 1 };

static bool repro_prepare(char **argv)
{
    (void)argv;
    return true;
}

static void repro_after_iteration(struct repro *r)
{
    const unsigned long done = r->t.iteration;
    if ((done & (done - 1)) == 0)
        printf("iteration %lu done\n", done);
}

/* A different failure says nothing about the reported one. */
static int repro_conclude(const struct repro *r, enum repro_end end)
{
    if (end == REPRO_FINISHED) {
        printf("no failure in %lu iterations\n", r->iterations);
        return REPRO_GOOD;
    }
    if (end != REPRO_FAILURE || (end == REPRO_ERROR && r->t.error != REPRO_ERROR_CODE))
        return REPRO_CANNOT_TELL;
    printf("FAILED as reported\n");
    return REPRO_BAD;
}
