/* The life of one handle on a real driver, and the answer that a result opens with. */
#include "store/store.h"
#include "support/watching.h"

#define HANDLES (BUILD_DIR "/tests/watch/handles")
#define CACHE ("XDG_CACHE_HOME=" BUILD_DIR "/tests/watch/cache")

/* The run's directory is named after the mode. */
#define WATCH_MODE(mode, gate)                                                                     \
    (need_pocl()                                                                                   \
         ? WATCH_ON(need_pocl(), "--env", CACHE, "-o", mode, "--fail-on", gate, HANDLES, mode)     \
         : NULL)

static int line_of(const char *comment)
{
    const char *source = test_read(SOURCE_DIR "/tests/watch/handles.c");
    const char *mark = strstr(source, test_keep(g_strdup_printf("/* %s */", comment)));
    int line = 1;
    for (const char *at = source; mark && at < mark; at++)
        line += *at == '\n';
    return line;
}

static const char *place_of(const char *comment)
{
    return test_keep(g_strdup_printf("handles.c:%d", line_of(comment)));
}

static void check_misuse(const char *mode, const char *kind, const char *call, const char *comment)
{
    g_autoptr(Outcome) run = WATCH_MODE(mode, "misuse");
    if (!run)
        return;
    CHECK_STATUS(run, 1);
    CHECK_INT(json_array_size(json_at(run->json, "results/0/misuses")), 1);
    CHECK_STR(text_at(run->json, "results/0/misuses/0/kind"), kind);
    CHECK_STR(text_at(run->json, "results/0/misuses/0/type"), "cl_mem");
    CHECK_STR(text_at(run->json, "results/0/misuses/0/call"), call);
    CHECK_INT(number_at(run->json, "results/0/misuses/0/frames/0/line"), line_of(comment));
    CHECK_INT(number_at(run->json, "results/0/misuses/0/released_at/0/line"),
              line_of("last release"));
    CHECK_CONTAINS(answer_in(mode), place_of(comment));
    CHECK_CONTAINS(answer_in(mode), place_of("last release"));
}

TEST(a_misuse_has_both_lines_though_the_driver_notices_nothing)
{
    check_misuse("release_twice", "released-twice", "clReleaseMemObject", "again");
    check_misuse("use_released", "used-after-release", "clGetMemObjectInfo", "use");
    check_misuse("launch_released", "used-after-release", "clEnqueueNDRangeKernel", "launch");
}

TEST(handles_from_queries_and_callbacks_are_no_misuse)
{
    g_autoptr(Outcome) run = WATCH_MODE("borrow", "misuse,unreleased,application");
    if (!run)
        return;
    CHECK_STATUS(run, 0);
    CHECK_CONTAINS(answer_in("borrow"),
                   "There is nothing to fix. Your program released all of its 404 objects.");
}

TEST(a_free_that_fails_frees_nothing)
{
    g_autoptr(Outcome) failing = WATCH_MODE("fail_to_free", "application");
    if (!failing)
        return;
    CHECK_RESULT(failing, "leak", "application");
    CHECK_CONTAINS(answer_in("fail_to_free"), place_of("shared"));
    g_autoptr(Outcome) retried = WATCH_MODE("fail_and_try_again", "misuse,unreleased,application");
    CHECK_STATUS(retried, 0);
}

TEST(a_crash_has_its_line_and_is_the_applications_after_a_misuse)
{
    g_autoptr(Outcome) plain = WATCH_MODE("crash", "application");
    if (!plain)
        return;
    CHECK_RESULT(plain, "crash", "unknown");
    CHECK_CONTAINS(answer_in("crash"), place_of("abort"));
    CHECK_CONTAINS(answer_in("crash"), "Its handles were in order.");
    g_autoptr(Outcome) misused = WATCH_MODE("crash_after_misuse", "application");
    CHECK_STATUS(misused, 1);
    CHECK_RESULT(misused, "crash", "application");
}

TEST(a_crash_names_its_call_once)
{
    g_autoptr(Outcome) run =
        WATCH("-o", "run", "--env", "CLLEAK_TEST_FAULT=crash@clFinish", APP, "10");
    CHECK_RESULT(run, "crash", "unknown");
    CHECK_CONTAINS(answer_in("run"), "crashed: SIGSEGV in clFinish, at app.c:");
}

TEST(a_crash_at_the_exit_points_to_commands_that_were_not_waited_for)
{
    const char *fault = "CLLEAK_TEST_FAULT=exit-crash@clCreateKernel";
    g_autoptr(Outcome) hasty = WATCH("-o", "hasty", "--env", fault, APP, "10", "no-wait", "hasty");
    CHECK_STR(text_at(hasty->json, "results/0/failure/phase"), "exit");
    CHECK_CONTAINS(answer_in("hasty"), "call clFinish before it exits");
    g_autoptr(Outcome) patient = WATCH("-o", "patient", "--env", fault, APP, "10", "hasty");
    CHECK_STR(text_at(patient->json, "results/0/failure/phase"), "exit");
    CHECK_LACKS(answer_in("patient"), "clFinish");
}

TEST(one_unreleased_object_is_named_alike_everywhere_and_fails_only_its_own_gate)
{
    if (!need_pocl())
        return;
    g_autoptr(Outcome) run =
        WATCH_ON(need_pocl(), "-o", "run", "--fail-on", "unreleased", "--markdown", "run.md",
                 "--junit", "run.xml", HANDLES, "forget_one");
    CHECK_STATUS(run, 1);
    const char *start = test_keep(g_strconcat("(4,096 B), made at ", place_of("make"), NULL));
    CHECK(g_str_has_prefix(answer_in("run"), "Your program never released 1 cl_mem"));
    const char *const texts[] = {answer_in("run"), test_read("run.md"), test_read("run.xml"),
                                 test_read("run/report.html")};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        CHECK_CONTAINS(texts[i], start);
        CHECK_CONTAINS(texts[i], "Add clReleaseMemObject.");
    }
    g_autoptr(Outcome) other = WATCH_MODE("forget_one", "leak,application,misuse");
    CHECK_STATUS(other, 0);
}

TEST(a_retain_too_many_is_named_but_not_one_that_has_its_release)
{
    g_autoptr(Outcome) extra = WATCH_MODE("retain_too_often", "leak");
    if (!extra)
        return;
    CHECK_RESULT(extra, "leak", "application");
    CHECK_INT(number_at(extra->json, "results/0/references/0/frames/0/line"), line_of("retain"));
    CHECK_CONTAINS(answer_in("retain_too_often"), place_of("retain"));
    g_autoptr(Outcome) paired = WATCH_MODE("retain_and_release", "leak");
    CHECK_INT(number_at(paired->json, "results/0/references/0/frames/0/line"), line_of("make"));
}

TEST(what_each_object_pays_once_is_not_the_drivers_leak)
{
    const char *const modes[] = {"upload_then_launch", "replace_views"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes) && need_pocl(); i++) {
        g_autoptr(Outcome) run = WATCH_MODE(modes[i], "leak");
        CHECK_RESULT(run, "one-time", "none");
    }
}

TEST(a_loss_beneath_batches_is_a_leak)
{
    g_autoptr(Outcome) run = WATCH_MODE("lose_one_of_each_batch", "leak");
    if (run)
        CHECK_RESULT(run, "leak", "application");
}

TEST(a_fork_handler_may_allocate)
{
    g_autoptr(Outcome) run = WATCH_MODE("fork_with_handlers", "status,crash");
    if (run)
        CHECK_STATUS(run, 0);
}

TEST(every_entry_point_of_the_allocator_is_counted)
{
    enum { ENTRY_POINTS = 9, SIZE = 4096 };
    g_autoptr(Outcome) run = WATCH_MODE("allocate_in_every_way", "status");
    if (!run)
        return;
    CHECK_STATUS(run, 0);
    CHECK_INT(number_at(run->json, "results/0/metrics/heap_application/rate"), ENTRY_POINTS * SIZE);
    CHECK_STR(text_at(run->json, "results/0/fate"), "lost");
}

TEST(a_leak_of_the_drivers_does_not_make_a_crash_the_drivers)
{
    g_autoptr(Outcome) run = WATCH(
        "-o", "run", "--env", "CLLEAK_TEST_FAULT=leak@clFinish,crash@clFinish:400", APP, "500");
    CHECK_RESULT(run, "crash", "driver");
    CHECK_STR(text_at(run->json, "causes/0/blame"), "unknown");
    CHECK_STR(text_at(run->json, "causes/1/blame"), "driver");
    CHECK_CONTAINS(answer_in("run"), "Your program crashed");
    CHECK_LACKS(answer_in("run"), "The calls are legal");
}
