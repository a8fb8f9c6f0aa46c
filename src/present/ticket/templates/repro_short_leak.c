#include "repro_short_device.h"

static void cannot_tell(int number)
{
    _exit(number ? 125 : 0);
}

int main(int argc, char **argv)
{
    const long iterations = argc > 1 ? strtol(argv[1], NULL, 10) : REPRO_ITERATIONS;
    if (!getenv("REPRO_RESTARTED")) { /* glibc's thread cache would count freed blocks as live */
        setenv("REPRO_RESTARTED", "1", 1);
        setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1);
        execv("/proc/self/exe", argv);
    }
    signal(SIGSEGV, cannot_tell), signal(SIGABRT, cannot_tell);
    find_device();
    CHECK(iterations < 16 || mallinfo2().uordblks == 0);
    setup();
    double level = 0;
    int rises = 0; /* it leaks if it grew in each of the last three doublings of the run */
    for (long done = 0, end = iterations / 8; end <= iterations; end *= 2) {
        const double before = level, span = (double)(end - done);
        for (; done < end; done++)
            iterate();
        usleep(100000); /* lets the driver's threads catch up */
        level = (double)(mallinfo2().uordblks + mallinfo2().hblkhd);
        printf("after %ld iterations, %.0f bytes are allocated\n", done, level);
        rises += before > 0 && level - before >= REPRO_LEAST_RATE * span;
    }
    puts(rises >= 3 ? "LEAK: still growing" : "no leak");
    return rises >= 3;
}
