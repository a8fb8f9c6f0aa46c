/* A scenario that leaks, and aborts where its calls are followed. */
#include <clleak/scenario.h>
#include <dlfcn.h>

static void *volatile lost;

static void iterate(struct clleak *t)
{
    (void)t;
    lost = malloc(8);
    if (dlsym(NULL, "clleak_front_open"))
        abort();
}

const struct clleak_scenario clleak_scenario = {.version = 1, .iterate = iterate};
