#include "repro_short_device.h"

int main(int argc, char **argv)
{
    const long iterations = argc > 1 ? strtol(argv[1], NULL, 10) : REPRO_ITERATIONS;
    CHECK(iterations < 1);
    if (fork() == 0) { /* in gdb: set follow-fork-mode child */
        find_device();
        alarm(REPRO_TIMEOUT);
        setup();
        for (long done = 0; done < iterations; done++, alarm(REPRO_TIMEOUT))
            iterate();
        return 0;
    }
    int status = 0;
    CHECK(wait(&status) < 0 || WEXITSTATUS(status));
    const int hung = WTERMSIG(status) == SIGALRM;
    puts(status == 0 ? "no failure" : hung ? "hang" : strsignal(WTERMSIG(status)));
    return status == 0 ? 0 : hung == REPRO_HANGS ? 1 : 125;
}
