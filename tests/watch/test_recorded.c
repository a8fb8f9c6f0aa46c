/* Programs that were watched on an NVIDIA GPU, cut down to the sites and columns that matter. */
#include "support/watching.h"

static void check_recording(const char *name, const char *verdict, const char *blame)
{
    const char *dir = test_keep(g_build_filename(SOURCE_DIR, "tests/watch/recorded", name, NULL));
    g_autoptr(Outcome) run = CLLEAK("analyze", "--json", dir);
    CHECK_RESULT(run, verdict, blame);
}

/* It makes 500 buffers, and the driver takes device memory for each as it is first used. */
TEST(device_memory_that_fills_held_buffers_is_no_leak)
{
    check_recording("first-use", "one-time", "none");
}

/* It loses every tenth image, and the driver frees the others' blocks one call late. */
TEST(steps_that_only_follow_lost_objects_prove_nothing)
{
    check_recording("late-free", "leak", "application");
}

/* It releases each buffer before its sub-buffer, for which the driver keeps 120 B. */
TEST(growth_under_the_same_holdings_is_the_drivers)
{
    check_recording("sub-buffer", "leak", "driver");
}

/* It is correct, and the driver frees 25 of its 27.5 MiB with the context. */
TEST(what_the_driver_frees_with_the_context_is_its_one_time_cost_too)
{
    g_autoptr(Outcome) run = CLLEAK("analyze", SOURCE_DIR "/tests/watch/recorded/freed-at-end");
    CHECK_CONTAINS(run->out, "The driver takes 27.5 MiB");
}
