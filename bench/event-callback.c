#include <clleak/scenario.h>
#include <pthread.h>

extern const char stamp_cl[];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool called;

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    pthread_mutex_lock(&lock);
    called = true;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

/* A callback may come after clFinish has returned, on any thread. */
static void wait_for_callback(void)
{
    pthread_mutex_lock(&lock);
    while (!called)
        pthread_cond_wait(&changed, &lock);
    called = false;
    pthread_mutex_unlock(&lock);
}

static void iterate(struct clleak *t)
{
    cl_event done;
    if (!clleak_launch(t, &done))
        return;
    if (CLLEAK_OK(t, clSetEventCallback(done, CL_COMPLETE, on_complete, NULL)) &&
        CLLEAK_OK(t, clFinish(t->queue))) {
        wait_for_callback();
        clleak_verify(t);
    }
    CLLEAK_OK(t, clReleaseEvent(done));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel and wait for a callback on its event",
    .per = "launch",
    .opencl = 110,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clSetEventCallback",
};
