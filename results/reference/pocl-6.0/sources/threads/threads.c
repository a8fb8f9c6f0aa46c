#include <clleak/scenario.h>
#include <pthread.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

static void *launch(void *data)
{
    struct clleak *t = data;
    if (clleak_launch(t, NULL) && CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
    return NULL;
}

static void iterate(struct clleak *t)
{
    pthread_t thread;
    if (clleak_expect(t, pthread_create(&thread, NULL, launch, t) == 0, "pthread_create failed"))
        clleak_expect(t, pthread_join(thread, NULL) == 0, "pthread_join failed");
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel from a new thread, which then ends",
    .per = "thread",
    .opencl = 110,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clEnqueueNDRangeKernel",
};
