#include "target/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static Sequence sequence;

static void take(struct clleak *t, Stage stage)
{
    Screening outcome = {0};
    if (clleak_running(t) && !replay_stage(&sequence, stage, &outcome))
        clleak_expect(t, false, call_names[step_function(&sequence.steps[outcome.failed_step])]);
}

static void setup(struct clleak *t)
{
    replay_open(t->platform, t->device);
    take(t, STAGE_SETUP);
}

static void iterate(struct clleak *t)
{
    take(t, STAGE_LOOP);
}

static void teardown(struct clleak *t)
{
    take(t, STAGE_TEARDOWN);
}

const struct clleak_scenario *replayed_load(const char *path)
{
    static const struct clleak_scenario scenario = {.version = CLLEAK_SCENARIO_VERSION,
                                                    .setup = setup,
                                                    .iterate = iterate,
                                                    .teardown = teardown};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    ScreenOrder *order =
        mmap(NULL, (size_t)lseek(fd, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    if (order == MAP_FAILED)
        refuse("cannot read %s: %s", path, strerror(errno));
    close(fd);
    sequence = screen_order_sequence(order, (char *)(order + 1));
    for (size_t i = 0; i < sequence.step_count; i++)
        sequence.steps[i].shared = 0; /* no other sequence follows, so teardown releases it all */
    return &scenario;
}
