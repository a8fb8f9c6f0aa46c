#include "repro_child.h"
#include "repro_heap.h"

#include <limits.h>

/* The run is cut into windows. A window's level is its lowest reading, which leaves out what a
 * driver's threads release late. */
enum { REPRO_WINDOWS = 32, REPRO_LEAST_ITERATIONS = 16 };
static struct {
    unsigned long iteration;
    long long level;
} repro_windows[REPRO_WINDOWS + 1];

static double repro_rate(int from, int to)
{
    return (double)(repro_windows[to].level - repro_windows[from].level) /
           (double)(repro_windows[to].iteration - repro_windows[from].iteration);
}

static bool repro_grew(int from, int to)
{
    return repro_rate(from, to) >= REPRO_LEAST_RATE;
}

/* A leak grows in every window of the last three eighths. Or it grows in steps, which may double:
 * in each of three ever longer spans, and its last pause is not far longer than the others. */
static bool repro_leaks(int last)
{
    int rises_in_a_row = 0, last_rise = 0, longest_pause = 0;
    for (int i = 2; i <= last; i++) {
        rises_in_a_row = repro_grew(i - 1, i) ? rises_in_a_row + 1 : 0;
        if (rises_in_a_row > 0 && i - last_rise > longest_pause)
            longest_pause = i - last_rise;
        if (rises_in_a_row > 0)
            last_rise = i;
    }
    return rises_in_a_row >= last * 3 / 8 ||
           (repro_grew(last / 16, last / 6) && repro_grew(last / 6, last * 2 / 5) &&
            repro_grew(last * 2 / 5, last) && last - last_rise <= 2 * longest_pause);
}

static void repro_print_checkpoint(int window)
{
    static int previous = 1;
    if (window == 1)
        printf("%s\n%10s %14s %12s %14s\n", REPRO_METRIC, "iteration", "level", "growth",
               "per iteration");
    printf("%10lu %14lld", repro_windows[window].iteration, repro_windows[window].level);
    if (window > 1)
        printf(" %+12lld %+14.2f", repro_windows[window].level - repro_windows[1].level,
               repro_rate(previous, window));
    printf("\n");
    previous = window;
}

static void repro_after_iteration(struct repro *r)
{
    static int window = 1;
    static long long lowest = LLONG_MAX;
    const int last = r->iterations < REPRO_WINDOWS ? (int)r->iterations : (int)REPRO_WINDOWS;
    const bool closes = r->t.iteration == (unsigned long long)r->iterations * window / last;
    if (closes)
        usleep(5000); /* lets the driver's threads catch up */
    const long long level = REPRO_READ(&r->t);
    lowest = level < lowest ? level : lowest;
    if (!closes || !clleak_require(&r->t, lowest < LLONG_MAX, "no reading of " REPRO_METRIC) ||
        !clleak_running(&r->t))
        return;
    repro_windows[window].iteration = r->t.iteration;
    repro_windows[window].level = lowest;
    lowest = LLONG_MAX;
    if (window == 1 || window % 4 == 0 || window == last)
        repro_print_checkpoint(window);
    r->judged = window++ == last;
    r->leaks = r->judged && repro_leaks(last);
}

/* glibc's thread cache counts freed blocks as live, and each further arena maps 64 MiB. Both are
 * settled when a process starts, so it starts again. */
static bool repro_prepare(char **argv)
{
    const char *wanted = "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1";
    const char *found = getenv("GLIBC_TUNABLES");
    if (found && strstr(found, wanted))
        return true;
    setenv("GLIBC_TUNABLES", wanted, 1);
    execv("/proc/self/exe", argv);
    return false;
}

static int repro_conclude(const struct repro *r, enum repro_end end)
{
    if (!r->judged)
        return REPRO_CANNOT_TELL;
    printf("%s %lu iterations%s\n", r->leaks ? "LEAK: still growing after" : "no leak in",
           r->iterations, end == REPRO_FINISHED ? "" : " (the failure came after them)");
    return r->leaks ? REPRO_BAD : REPRO_GOOD;
}
