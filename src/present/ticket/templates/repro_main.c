#include "repro_leak.h"

#include <ftw.h>
#include <limits.h>

/* Kernels cached by an earlier run would spare the driver the work in question. */
static bool repro_empty_cache(char dir[PATH_MAX])
{
    snprintf(dir, PATH_MAX, "%s/repro-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(dir) && setenv("XDG_CACHE_HOME", dir, 1) == 0 &&
           setenv("CUDA_CACHE_PATH", dir, 1) == 0;
}

static int repro_remove(const char *path, const struct stat *info, int type, struct FTW *where)
{
    (void)info, (void)type, (void)where;
    return remove(path);
}

int main(int argc, char **argv)
{
    char *rest = NULL, cache[PATH_MAX];
    const long iterations = argc > 1 ? strtol(argv[1], &rest, 10) : REPRO_ITERATIONS;
    if (argc > 2 || (rest && *rest) || iterations < REPRO_LEAST_ITERATIONS) {
        fprintf(stderr, "usage: %s [ITERATIONS], at least %d\n", argv[0], REPRO_LEAST_ITERATIONS);
        return REPRO_CANNOT_TELL;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct repro *r = (struct repro *)mmap(NULL, sizeof *r, PROT_READ | PROT_WRITE,
                                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child =
        r != MAP_FAILED && repro_prepare(argv) && repro_empty_cache(cache) ? fork() : -1;
    if (child < 0) {
        perror("cannot start");
        return REPRO_CANNOT_TELL;
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        r->t.guard_freed = repro_guard_begin;
        r->iterations = (unsigned long)iterations;
        repro_loop(r, repro_after_iteration);
        r->finished = true;
        return 0;
    }
    const enum repro_end end = repro_await_end(r, child);
    nftw(cache, repro_remove, 16, FTW_DEPTH | FTW_PHYS);
    return repro_conclude(r, end);
}
