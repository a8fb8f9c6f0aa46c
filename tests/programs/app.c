/* A program that runs once. Its first argument says what it does besides making a context. */
#include "library.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int runs, constructed;
static _Thread_local int thread_runs;
static cl_context context;
static void *volatile left;

__attribute__((constructor)) static void construct(void)
{
    constructed++;
}

__attribute__((destructor)) static void destruct(void)
{
    puts("destructor");
}

static void release(void)
{
    clReleaseContext(context);
}

static void *wait_if(void *waits)
{
    if (waits)
        pause();
    return NULL;
}

static void on_signal(int number)
{
    (void)number;
}

/* The number of the first thing that is not as in a new process, or 0. */
static int what_is_stale(int argc, char **argv)
{
    sigset_t alarms, blocked;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    const int checks[] = {
        ++runs == 1 && ++thread_runs == 1 && constructed == 1,
        getopt(argc, argv, "x:") == 'x' && strcmp(optarg, "a,b") == 0 && strtok(optarg, ","),
        getchar() == 'i',
        access("input", R_OK) == 0 && chdir("/") == 0,
        library_remember("a text that outlives its round"),
        own_library_is_fresh(),
        !getenv("LD_PRELOAD"),
        !getenv("SET_IN_A_ROUND") && setenv("SET_IN_A_ROUND", "1", 1) == 0,
        getenv("TMPDIR") && unsetenv("TMPDIR") == 0,
        signal(SIGUSR1, on_signal) == SIG_DFL && signal(SIGUSR2, SIG_IGN) == SIG_DFL,
        sigprocmask(SIG_BLOCK, &alarms, &blocked) == 0 && !sigismember(&blocked, SIGALRM),
    };
    for (int i = 0; i < (int)(sizeof checks / sizeof *checks); i++)
        if (!checks[i])
            return i + 1;
    return 0;
}

#define IS(name) (strcmp(argv[1], name) == 0)

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    char name[64];
    pthread_t thread;
    if (IS("idle"))
        return 0;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    puts(name);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    atexit(release);
    if (IS("fresh"))
        exit(what_is_stale(argc, argv));
    if (IS("forgets"))
        clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    if (IS("untidy") && (left = fopen("/dev/null", "r")) && open("/dev/null", O_RDONLY) >= 0)
        left = malloc(1 << 20);
    if ((IS("joins") || IS("thread")) &&
        pthread_create(&thread, NULL, wait_if, IS("thread") ? argv : NULL) == 0 && IS("joins"))
        pthread_join(thread, NULL);
    if (IS("misuses")) {
        cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
        clReleaseMemObject(buffer);
        clReleaseMemObject(buffer);
    }
    if (IS("caches"))
        library_context(device);
    if (IS("crashes") && library_count() == strtol(argv[2], NULL, 10))
        raise(SIGSEGV);
    if (IS("forks") && (fork() == 0 || wait(NULL) < 0))
        clRetainContext(context);
    if (IS("quits"))
        _exit(0);
    return IS("status") ? (int)strtol(argv[2], NULL, 10) : IS("varies") && library_count() > 2;
}
