/* The least that a sample can cost, as a scenario: one jemalloc epoch, one purge and one read of
 * statm. Its iterations' time is that floor, and the rest of the loop's time is clleak's sampling,
 * both in one process. */
#include <clleak/scenario.h>
#include <fcntl.h>
#include <jemalloc/jemalloc.h>
#include <unistd.h>

static size_t epoch[1], purge[3];
static int statm;

static void setup(struct clleak *t)
{
    statm = open("/proc/self/statm", O_RDONLY);
    clleak_expect(t,
                  statm >= 0 && mallctlnametomib("epoch", epoch, &(size_t){1}) == 0 &&
                      mallctlnametomib("arena.4096.purge", purge, &(size_t){3}) == 0,
                  "cannot reach jemalloc or statm");
}

static void iterate(struct clleak *t)
{
    char text[128];
    mallctlbymib(purge, 3, NULL, NULL, NULL, 0);
    mallctlbymib(epoch, 1, NULL, NULL, &(uint64_t){1}, sizeof(uint64_t));
    clleak_expect(t, pread(statm, text, sizeof text, 0) > 0, "cannot read statm");
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .setup = setup,
    .iterate = iterate,
};
