#include "rule.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if PART_leak
#include <malloc.h>

static void crashed(int number)
{
    CHECK(number);
}
#endif /* PART */

#if PART_failure
#include <sys/wait.h>

static int await_child(void)
{
    int status = 0;
    CHECK(wait(&status) < 0 || WEXITSTATUS(status));
    const int hung = WTERMSIG(status) == SIGALRM;
    puts(status == 0 ? "no failure" : hung ? "hang" : strsignal(WTERMSIG(status)));
    fflush(stdout);
    CHECK(status != 0 && hung != REPRO_HANGS);
    return status != 0;
}
#endif /* PART */

int main(int argc, char **argv)
{
    const long iterations = argc > 1 ? strtol(argv[1], NULL, 10) : REPRO_ITERATIONS;
#if PART_leak
    /* glibc's thread cache would count freed blocks as live, and is set as a process starts. */
    if (!getenv("GLIBC_TUNABLES") && !setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1))
        execv("/proc/self/exe", argv);
    signal(SIGSEGV, crashed), signal(SIGABRT, crashed);
#endif /* PART */
#if PART_failure
    CHECK(iterations < 1);
    if (fork() != 0) /* in gdb: set follow-fork-mode child */
        return await_child();
#endif /* PART */
    cl_platform_id all[16];
    cl_uint count = 0;
    char name[256] = "";
    CHECK(clGetPlatformIDs(16, all, &count));
    for (cl_uint i = 0; i < count && i < 16 && !strstr(name, REPRO_PLATFORM); i++)
        clGetPlatformInfo(platform = all[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    CHECK(!strstr(name, REPRO_PLATFORM) && (count > 1 || !getenv("OCL_ICD_VENDORS")));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
#if PART_leak
    CHECK(iterations < 16 || mallinfo2().uordblks == 0);
    setup();
    double level[33];
    const int last = iterations < 32 ? (int)iterations : 32;
    for (long window = 1, done = 0; window <= last; window++) {
        for (; done < iterations * window / last; done++)
            iterate();
        usleep(20000); /* lets the driver's threads catch up */
        const size_t bytes = mallinfo2().uordblks + mallinfo2().hblkhd;
        printf("after %ld iterations, %zu bytes are allocated\n", done, bytes);
        level[window] = (double)bytes - REPRO_LEAST_RATE * (double)done;
    }
    puts(repro_leaks(level, last) ? "LEAK: still growing" : "no leak");
    return repro_leaks(level, last);
#endif /* PART */
#if PART_failure
    alarm(REPRO_TIMEOUT);
    setup();
    for (long done = 0; done < iterations; done++, alarm(REPRO_TIMEOUT))
        iterate();
    return 0;
#endif /* PART */
}
