/* The application that the tests watch: `app ITERATIONS [HABIT...]`. Without a habit it is a
 * correct loop that launches a kernel and waits. Tests find a line by the comment that names its
 * habit. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 64, THREADS = 3, BATCH = 50, STAGES = 12 };

static char **habits;
static char *childs_habits[] = {(char[]){"event"}, NULL};
static long iterations;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffer;
static void *volatile lost, *volatile stages[STAGES];

static bool has(const char *habit)
{
    for (char **given = habits; *given; given++)
        if (strcmp(*given, habit) == 0)
            return true;
    return false;
}

static void must(cl_int error)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "app: OpenCL error %d\n", error);
    exit(99);
}

static cl_program build(void)
{
    const char *source = "kernel void stamp(global uint *out, uint seed)"
                         "{ out[get_global_id(0)] = seed + get_global_id(0); }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    must(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    return program;
}

static void set_up(void)
{
    cl_platform_id platform;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = build();
    kernel = clCreateKernel(program, "stamp", NULL);
    must(clReleaseProgram(program));
    buffer = clCreateBuffer(context, 0, ITEMS * sizeof(cl_uint), NULL, NULL); /* untidy */
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    must(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1}));
}

static void tear_down(void)
{
    for (int i = 0; i < STAGES; i++)
        free(stages[i]);
    must(clFinish(queue));
    if (!has("untidy"))
        must(clReleaseMemObject(buffer));
    must(clReleaseKernel(kernel));
    must(clReleaseCommandQueue(queue));
    must(clReleaseContext(context));
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *leaky)
{
    if (leaky && status == CL_COMPLETE)
        lost = malloc(48); /* leaky-callback */
    clReleaseEvent(event);
}

static void launch(void)
{
    const size_t items = ITEMS;
    cl_event event = NULL, *wanted = has("no-event") ? NULL : &event;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, wanted)); /* event */
    if (has("callback") || has("leaky-callback"))
        must(clSetEventCallback(event, CL_COMPLETE, on_complete, has("callback") ? NULL : &buffer));
    else if (event && !has("event"))
        must(clReleaseEvent(event));
    if (!has("no-wait") && !has("backlog"))
        must(clFinish(queue));
}

/* As a garbage collector does. */
static void release_in_batches(long iteration)
{
    static cl_mem garbage[BATCH];
    const long last = iteration % BATCH;
    garbage[last] = clCreateBuffer(context, 0, 256, NULL, NULL);
    for (long i = 0; (last == BATCH - 1 || iteration == iterations - 1) && i <= last; i++)
        must(clReleaseMemObject(garbage[i]));
}

/* Like a vector's, the block is replaced by one of twice the size when it is full. */
static void push_back(long iteration)
{
    if ((iteration & (iteration - 1)) == 0)
        lost = realloc(lost, 16 * (size_t)(iteration + 1));
}

/* A command waits for a user event, which is set a little later. */
static void open_gate_early(long iteration)
{
    static cl_event gate;
    if (iteration == 0) {
        gate = clCreateUserEvent(context, NULL);
        must(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    } else if (iteration == iterations / 4) {
        must(clSetUserEventStatus(gate, CL_COMPLETE));
        must(clReleaseEvent(gate));
    }
}

static void take_larger_buffer(long iteration)
{
    must(clReleaseMemObject(buffer));
    buffer = clCreateBuffer(context, 0, 4096 * (size_t)(iteration + 1), NULL, NULL);
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
}

static void misbehave(long iteration)
{
    if (has("ever-larger"))
        take_larger_buffer(iteration);
    if (has("vector"))
        push_back(iteration);
    if (has("early-gate"))
        open_gate_early(iteration);
    if (has("malloc"))
        lost = malloc(80); /* malloc */
    if (has("retain"))
        must(clRetainContext(context)); /* retain */
    if (has("buffer") && iteration % 4 == 0)
        lost = clCreateBuffer(context, 0, 1024, NULL, NULL); /* buffer */
    if (has("map"))
        lost = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, NULL);
    if (has("fds") && open("/dev/null", O_RDONLY) < 0) /* fds */
        exit(98);
    if (has("raw-fds") && (close(dup(0)) != 0 || syscall(SYS_dup, 0) < 0))
        exit(98);
    if (has("batches"))
        release_in_batches(iteration);
    if (has("crash") && iteration == iterations - 1)
        *(volatile int *)lost = 1; /* crash */
}

static void *loop(void *unused)
{
    for (long iteration = 0; iteration < iterations; iteration++) {
        if (has("build"))
            must(clReleaseProgram(build()));
        if (!has("no-launch"))
            launch();
        misbehave(iteration);
    }
    return unused;
}

/* Holds the queue up until the loop is over. */
static void pile_up(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    must(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    loop(NULL);
    must(clSetUserEventStatus(gate, CL_COMPLETE));
    must(clReleaseEvent(gate));
}

/* Each stage has a stack of its own, as a benchmark's kernels do, and pays for something once. */
__attribute__((noinline)) static void run_stages(int count) /* NOLINT(misc-no-recursion) */
{
    if (count > 1)
        run_stages(count - 1);
    stages[count - 1] = malloc(100000);
    loop(NULL);
}

static void serve(void)
{
    loop(NULL);
    puts("serving");
    fflush(stdout);
    for (;;)
        pause();
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    iterations = strtol(argv[1], NULL, 10);
    habits = argv + 2;
    set_up();
    const pid_t child = has("fork") ? fork() : -1;
    if (child == 0)
        habits = childs_habits;
    pthread_t threads[THREADS];
    for (int i = 0; has("threads") && i < THREADS; i++)
        pthread_create(&threads[i], NULL, loop, NULL);
    if (has("serve"))
        serve();
    else if (has("backlog"))
        pile_up();
    else if (has("stages"))
        run_stages(STAGES);
    else
        loop(NULL);
    for (int i = 0; has("threads") && i < THREADS; i++)
        pthread_join(threads[i], NULL);
    if (child > 0)
        waitpid(child, NULL, 0);
    if (has("_exit"))
        _exit(0);
    if (!has("hasty"))
        tear_down();
    return has("status") ? 7 : 0;
}
