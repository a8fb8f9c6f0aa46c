/* Programs whose memory takes more than one curve to judge: `phases MODE`. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <clleak/marks.h>
#include <stdlib.h>
#include <unistd.h>

enum { TILES = 200, BLOCK = 65536 };

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem common;
static void *volatile lost;

static cl_mem new_buffer(void)
{
    return clCreateBuffer(context, 0, BLOCK, NULL, NULL);
}

static void step(cl_mem buffer, int times)
{
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    for (int i = 0; i < times; i++) {
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){16}, NULL, 0, NULL, NULL);
        clFinish(queue);
    }
}

static void early(void)
{
    for (int i = 0; i < TILES; i++)
        step(new_buffer(), 1);
    step(common, 4000);
}

static void late(void)
{
    step(common, 2000);
    for (int i = 0; i < TILES; i++) {
        cl_event event;
        clEnqueueReadBuffer(queue, common, CL_TRUE, 0, 4, &(int){0}, 0, NULL, &event);
    }
}

static void rounds(void)
{
    for (int i = 0; i < 4; i++)
        step(new_buffer(), 200);
}

/* It is loaded once, and left to the exit. */
static void working_set(void)
{
    static cl_mem tiles[TILES];
    for (int i = 0; i < TILES; i++)
        step(tiles[i] = new_buffer(), 1);
    for (int i = 0; i < 10 * TILES; i++)
        step(tiles[i % TILES], 1);
}

static void keeps_to_the_end(void)
{
    static cl_mem kept[TILES];
    for (int i = 0; i < TILES; i++)
        step(kept[i] = new_buffer(), 1);
    for (int i = 0; i < TILES; i++)
        clReleaseMemObject(kept[i]);
}

static void idle(void)
{
    step(common, 200);
    for (int i = 0; i < 500; i++) {
        lost = malloc(BLOCK);
        usleep(1000);
    }
}

static void fills(void)
{
    enum { ROWS = 4000, ROW = 4096 };
    char *results = malloc((size_t)ROWS * ROW);
    for (size_t i = 0; i < ROWS; i++) {
        step(common, 1);
        clEnqueueReadBuffer(queue, common, CL_TRUE, 0, ROW, results + i * ROW, 0, NULL, NULL);
    }
    free(results);
}

static void marked(void)
{
    for (int frame = 0; frame < 60; frame++) {
        clleak_mark_iteration("frame");
        clleak_mark_phase("draw");
        step(common, 10);
        clleak_mark_phase("save");
        step(new_buffer(), 1);
    }
}

static void grows_for_ever(void)
{
    for (;;) {
        step(common, 1);
        lost = memset(malloc(BLOCK), 1, BLOCK);
        usleep(1000);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"early", early},
                 {"late", late},
                 {"rounds", rounds},
                 {"working-set", working_set},
                 {"keeps", keeps_to_the_end},
                 {"idle", idle},
                 {"fills", fills},
                 {"marked", marked},
                 {"grows", grows_for_ever}};
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    const char *source = "kernel void stamp(global uint *out, uint seed) { *out = seed; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    kernel = clCreateKernel(program, "stamp", NULL);
    clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1});
    common = new_buffer();
    for (size_t i = 0; argc == 2 && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].run();
    return 0;
}
