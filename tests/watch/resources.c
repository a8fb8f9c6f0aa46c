/* `resources HABIT`: a loop that uses descriptors, threads or the heap beside its OpenCL calls. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 120, BLOCKS = 512, BLOCK = 64 << 10 };

static void *volatile kept;

static void *idle(void *unused)
{
    pause();
    return unused;
}

static void *leave(void *unused)
{
    pthread_exit(unused);
}

/* The last block keeps the allocator from shrinking its heap. */
static void *free_beneath_a_block(void *unused)
{
    static char *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = memset(malloc(BLOCK), 1, BLOCK);
    kept = malloc(BLOCK);
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    return unused;
}

static void run_thread(void *(*routine)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, routine, NULL) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

static void use_and_give_back(void)
{
    int ends[2];
    FILE *file = fopen("/dev/null", "r");
    DIR *dir = opendir("/");
    if (!file || !dir || pipe(ends) || close(ends[0]) || close(ends[1]) || fclose(file) ||
        closedir(dir))
        abort();
    run_thread(leave);
}

int main(int argc, char **argv)
{
    const char *habit = argv[argc - 1];
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    if (strcmp(habit, "frees") == 0 || strcmp(habit, "trims") == 0)
        run_thread(free_beneath_a_block);
    if (strcmp(habit, "trims") == 0)
        malloc_trim(0);
    for (int i = 0; i < ROUNDS; i++) {
        pthread_t thread;
        use_and_give_back();
        if (strcmp(habit, "threads") == 0 && pthread_create(&thread, NULL, idle, NULL) != 0)
            abort();
        if (strcmp(habit, "queues") == 0)
            kept = clCreateCommandQueue(context, device, 0, NULL);
        clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
        clFinish(queue);
    }
    clReleaseCommandQueue(queue);
    return clReleaseContext(context);
}
