#include "analysis/gate.h"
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

TEST(a_leak_of_unknown_blame_fails_the_gates_of_both_sides)
{
    g_autoptr(Result) result = result_new();
    result->verdict = VERDICT_LEAK;
    result->blame = BLAME_UNKNOWN;
    CHECK_INT(gate_status(&(Gate){.application = true}, result), STATUS_GATE_FAILED);
    CHECK_INT(gate_status(&(Gate){.driver = true}, result), STATUS_GATE_FAILED);
    CHECK_INT(gate_status(&(Gate){.status = true}, result), STATUS_DONE);
}

#define SHORT_RUN(...)                                                                             \
    CLLEAK("run", "enqueue", "-n", "5", "--driver", TEST_DRIVER_ICD, "--env",                      \
           TEST_FAULT("leak=1048576@clFinish"), __VA_ARGS__)

TEST(a_gate_on_leaks_cannot_pass_what_grew_and_is_inconclusive)
{
    g_autoptr(Outcome) run = SHORT_RUN("-o", "a", "--fail-on", "application", "--junit", "a.xml");
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->err, "the gate cannot pass, since it grew by about");
    CHECK_CONTAINS(test_read("a.xml"), "<error");
    check_status(CLLEAK("analyze", "a", "--fail-on", "leak"), 3);
    check_status(SHORT_RUN("-o", "b", "--fail-on", "leak", "--tolerate", "1M"), 3);
    check_status(SHORT_RUN("-o", "c", "--fail-on", "leak", "--tolerate", "64M"), 0);
    check_status(SHORT_RUN("-o", "d", "--fail-on", "crash"), 0);
    check_status(SHORT_RUN("-o", "e", "--fail-on", "leak,inconclusive"), 1);
}

TEST(an_undecided_site_has_grown_with_or_without_bytes)
{
    g_autoptr(Result) result = result_new();
    result->verdict = VERDICT_INCONCLUSIVE;
    result->growth = GROWTH_INCONCLUSIVE;
    result->watched = watched_new();
    const Gate strict = {.driver = true}, tolerant = {.driver = true, .tolerate = 1000};
    CHECK_INT(gate_status(&strict, result), STATUS_DONE);
    Site *site = site_new();
    site->state = SITE_UNDECIDED;
    g_ptr_array_add(result->sites, site);
    CHECK_INT(gate_status(&strict, result), STATUS_UNABLE);
    CHECK_INT(gate_status(&tolerant, result), STATUS_DONE);
    site->leaked = 1001;
    CHECK_INT(gate_status(&tolerant, result), STATUS_UNABLE);
}
