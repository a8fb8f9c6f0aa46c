#include "support/driver.h"
#include "support/program.h"

#define RUN_WITH(fault, ...)                                                                       \
    CLLEAK("run", "enqueue", "-n", "200", "--driver", TEST_DRIVER_ICD, "--env", TEST_FAULT(fault), \
           __VA_ARGS__)

static void check_status(Outcome *taken, int status)
{
    g_autoptr(Outcome) outcome = taken;
    CHECK_STATUS(outcome, status);
}

TEST(a_blame_fails_only_its_own_gate)
{
    check_status(RUN_WITH("leak=64@clFinish", "-o", "a", "--fail-on", "driver"), 1);
    check_status(RUN_WITH("leak=64@clFinish", "-o", "b", "--fail-on", "application"), 0);
    check_status(RUN_WITH("crash@clFinish:50", "-o", "c", "--fail-on", "driver"), 0);
}

TEST(a_small_leak_is_shown_and_tolerated)
{
    g_autoptr(Outcome) run = RUN_WITH("leak=64@clFinish", "-o", "a", "--fail-on", "leak",
                                      "--tolerate", "1M", "--junit", "a.xml");
    CHECK_STATUS(run, 0);
    CHECK_CONTAINS(run->out, "+64 B");
    CHECK_CONTAINS(run->err, "--tolerate allows");
    CHECK_LACKS(test_read("a.xml"), "<failure");
    check_status(CLLEAK("analyze", "a", "--fail-on", "leak", "--tolerate", "12K"), 1);
}

TEST(descriptors_are_never_tolerated)
{
    check_status(RUN_WITH("fds@clFinish", "-o", "a", "--fail-on", "leak", "--tolerate", "1G"), 1);
}

TEST(only_a_watched_command_has_a_status)
{
    check_status(CLLEAK("run", "--fail-on", "status"), 2);
    check_status(CLLEAK("run", "--tolerate", "some"), 2);
}
