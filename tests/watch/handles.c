/* `handles MODE` treats a handle well or badly. Tests find a line by its comment. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 200, SIZE = 4096 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static const char *source = "kernel void touch(global int *a) { a[0] = 1; }";
static void *volatile block;

static cl_mem new_buffer(void)
{
    return clCreateBuffer(context, 0, SIZE, NULL, NULL); /* make */
}

static void write_to(cl_mem buffer)
{
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof(int), &(int){0}, 0, NULL, NULL);
}

static cl_kernel new_kernel(void)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "touch", NULL);
    clReleaseProgram(program);
    return kernel;
}

static void launch(cl_kernel kernel, cl_mem buffer)
{
    if (buffer)
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL); /* launch */
    clFinish(queue);
}

/* Its view keeps the buffer alive in the driver, which so notices no misuse. */
static cl_mem released_buffer(cl_kernel kernel)
{
    cl_mem buffer = new_buffer();
    for (int i = 0; i < 2; i++)
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL);
    if (kernel)
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clReleaseMemObject(buffer); /* last release */
    return buffer;
}

static void release_twice(void)
{
    clReleaseMemObject(released_buffer(NULL)); /* again */
}

static void use_released(void)
{
    clGetMemObjectInfo(released_buffer(NULL), CL_MEM_SIZE, 0, NULL, &(size_t){0}); /* use */
}

static void launch_released(void)
{
    cl_kernel kernel = new_kernel();
    released_buffer(kernel);
    launch(kernel, NULL);
}

static void crash(void)
{
    new_kernel(); /* the driver's compiler takes SIGABRT over */
    abort();      /* abort */
}

static void crash_after_misuse(void)
{
    release_twice();
    abort();
}

static void CL_CALLBACK ask_event(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
}

static void borrow(void)
{
    cl_kernel kernel = new_kernel();
    cl_program program;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clRetainProgram(program);
    clReleaseProgram(program);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &(size_t){0});
    clReleaseKernel(kernel);
    for (int i = 0; i < ROUNDS; i++) { /* the driver gives each address out again */
        cl_event gate = clCreateUserEvent(context, NULL), marker;
        clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker);
        clSetEventCallback(marker, CL_COMPLETE, ask_event, NULL);
        clReleaseEvent(marker);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clFinish(queue);
        clReleaseEvent(gate);
    }
}

static void forget_one(void)
{
    write_to(new_buffer());
}

static cl_mem wrap(cl_mem buffer)
{
    clRetainMemObject(buffer); /* retain */
    return buffer;
}

static void drop(cl_mem buffer)
{
    write_to(buffer);
    clReleaseMemObject(buffer);
}

static void retain_too_often(void)
{
    for (int i = 0; i < ROUNDS; i++)
        drop(wrap(new_buffer()));
}

static void hold_for_a_while(cl_mem buffer)
{
    clRetainMemObject(buffer);
    write_to(buffer);
    clReleaseMemObject(buffer);
}

static void retain_and_release(void)
{
    for (int i = 0; i < ROUNDS; i++)
        hold_for_a_while(new_buffer());
}

static void upload_then_launch(void)
{
    cl_kernel kernel = new_kernel();
    cl_mem buffers[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        write_to(buffers[i] = new_buffer());
    for (int i = 0; i < ROUNDS; i++)
        launch(kernel, buffers[i]);
    for (int i = 0; i < ROUNDS; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
}

static cl_mem view_of(cl_mem buffer)
{
    return clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4},
                             NULL);
}

static void replace_views(void)
{
    cl_mem empty = new_buffer(), views[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        views[i] = view_of(empty);
    for (int i = 0; i < ROUNDS; i++) {
        cl_mem buffer = new_buffer();
        write_to(buffer);
        clReleaseMemObject(views[i]);
        views[i] = view_of(buffer);
        clReleaseMemObject(buffer);
    }
    for (int i = 0; i < ROUNDS; i++)
        clReleaseMemObject(views[i]);
    clReleaseMemObject(empty);
}

static void lose_one_of_each_batch(void)
{
    enum { BATCH = 100, BATCHES = 15 };
    cl_mem batch[BATCH];
    for (int round = 0; round < BATCHES; round++) {
        for (int i = 0; i < BATCH; i++)
            write_to(batch[i] = new_buffer());
        for (int i = 1; i < BATCH; i++)
            clReleaseMemObject(batch[i]);
    }
}

/* A wait list that has a length and no events fails each of these commands. */
static void fail_to_free(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0); /* shared */
        clEnqueueSVMFree(queue, 1, &memory, NULL, NULL, 1, NULL, NULL);
        clFinish(queue);
    }
}

static void fail_and_try_again(void)
{
    cl_mem buffer = new_buffer();
    void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    void *region =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, SIZE, 0, NULL, NULL, NULL);
    for (int waits = 1; waits >= 0; waits--) {
        clEnqueueUnmapMemObject(queue, buffer, region, (cl_uint)waits, NULL, NULL);
        clEnqueueSVMFree(queue, 1, &memory, NULL, NULL, (cl_uint)waits, NULL, NULL);
    }
    clFinish(queue);
    clReleaseMemObject(buffer);
}

static void allocate(void)
{
    free(block = malloc(SIZE));
}

static void fork_with_handlers(void)
{
    pthread_atfork(allocate, allocate, allocate);
    const pid_t child = fork();
    if (child == 0)
        _exit(0);
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        abort();
}

/* Each entry point of the allocator loses one block a round, and frees another. */
static void allocate_in_every_way(void)
{
    enum { ALIGNMENT = 64 };
    cl_mem buffer = new_buffer();
    for (int i = 0; i < ROUNDS; i++) {
        for (int is_lost = 0; is_lost <= 1; is_lost++) {
            void *blocks[] = {malloc(SIZE),
                              calloc(1, SIZE),
                              realloc(malloc(1), SIZE),
                              reallocarray(NULL, 1, SIZE),
                              aligned_alloc(ALIGNMENT, SIZE),
                              memalign(ALIGNMENT, SIZE),
                              valloc(SIZE),
                              pvalloc(SIZE),
                              NULL};
            const size_t count = sizeof blocks / sizeof *blocks;
            if (posix_memalign(&blocks[count - 1], ALIGNMENT, SIZE) != 0)
                abort();
            for (size_t k = 0; k < count; k++) {
                block = memset(blocks[k], 1, malloc_usable_size(blocks[k]));
                if (!is_lost)
                    free(blocks[k]);
            }
        }
        write_to(buffer);
    }
    clReleaseMemObject(buffer);
}

#define MODE(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {MODE(release_twice),      MODE(use_released),
                 MODE(launch_released),    MODE(crash),
                 MODE(crash_after_misuse), MODE(borrow),
                 MODE(forget_one),         MODE(retain_too_often),
                 MODE(retain_and_release), MODE(upload_then_launch),
                 MODE(replace_views),      MODE(lose_one_of_each_batch),
                 MODE(fork_with_handlers), MODE(allocate_in_every_way),
                 MODE(fail_to_free),       MODE(fail_and_try_again)};
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    for (size_t i = 0; count > 1 && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(arguments[1], modes[i].name) == 0)
            modes[i].run();
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
