#include "support/watching.h"

static double rate_of(const Outcome *outcome, const char *metric)
{
    return number_at(outcome->json,
                     test_keep(g_strdup_printf("results/0/metrics/%s/rate", metric)));
}

static const char *at_line(const char *words, const char *habit)
{
    return test_keep(g_strconcat(words, " at ", app_line(habit), "\n", NULL));
}

TEST(a_correct_loop_has_no_leak_and_watching_adds_none)
{
    g_autoptr(Outcome) run = WATCH("-o", "run", APP, "200000");
    CHECK_RESULT(run, "one-time", "none");
    CHECK_STR(text_at(run->json, "results/0/per"), "clEnqueueNDRangeKernel");
    CHECK_INT(number_at(run->json, "results/0/iterations"), 200000);
    CHECK_BETWEEN(number_at(run->json, "results/0/metrics/heap/rate_high"), 0, 0.01);
    CHECK_STR(text_at(run->json, "results/0/metrics/mapped/verdict"), "flat");
    CHECK_STR(text_at(run->json, "results/0/metrics/fds/verdict"), "flat");
    CHECK_STR(text_at(run->json, "results/0/metrics/cl_context/verdict"), "one-time");
    g_autofree char *csv = g_build_filename("run", text_at(run->json, "results/0/samples"), NULL);
    CHECK_BETWEEN(strlen(test_read(csv)), 1000, 400000);
}

TEST(a_forgotten_event_is_the_applications_with_the_memory_that_it_pins)
{
    g_autoptr(Outcome) run = WATCH(APP, "3000", "event");
    CHECK_RESULT(run, "leak", "application");
    CHECK_INT(rate_of(run, "cl_event"), 1);
    CHECK_INT(rate_of(run, "cl_mem"), 0);
    CHECK(rate_of(run, "heap_driver") > 0);
    CHECK_CONTAINS(findings_of(run), at_line("the application keeps 1 cl_event per iteration, from "
                                             "clEnqueueNDRangeKernel",
                                             "event"));
    CHECK_STR(text_at(run->json, "results/0/balances/5/type"), "cl_event");
    CHECK_INT(number_at(run->json, "results/0/balances/5/created"), 3000);
}

TEST(a_block_of_the_drivers_may_grow_with_the_programs_buffer_but_not_by_itself)
{
    const char *staging = "CLLEAK_TEST_FAULT=staging@clCreateBuffer";
    g_autoptr(Outcome) follows = WATCH("--env", staging, APP, "600", "ever-larger");
    CHECK_RESULT(follows, "one-time", "none");
    CHECK_STR(text_at(follows->json, "results/0/reasons/0/kind"), "grows-with-input");
    g_autoptr(Outcome) other =
        WATCH("--env", "CLLEAK_TEST_FAULT=staging=64@clFinish", APP, "600", "ever-larger");
    CHECK(g_strcmp0(text_at(other->json, "results/0/verdict"), "one-time") != 0);
    g_autoptr(Outcome) alone = WATCH("--env", "CLLEAK_TEST_FAULT=staging@clFinish", APP, "600");
    CHECK_RESULT(alone, "leak", "driver");
}

TEST(very_many_references_keep_their_line)
{
    g_autoptr(Outcome) run = WATCH(APP, "300000", "event");
    CHECK_INT(number_at(run->json, "results/0/references/0/held"), 300000);
    CHECK_CONTAINS(findings_of(run),
                   at_line("1 cl_event per iteration, from clEnqueueNDRangeKernel", "event"));
    CHECK_STR(text_at(run->json, "results/0/metrics/mapped/verdict"), "flat");
}

TEST(each_kept_type_has_its_rate_and_line)
{
    g_autoptr(Outcome) run = WATCH(APP, "400", "buffer", "retain");
    CHECK_RESULT(run, "leak", "application");
    CHECK_CONTAINS(findings_of(run),
                   at_line("1 cl_mem every 4 iterations, from clCreateBuffer", "buffer"));
    CHECK_CONTAINS(findings_of(run),
                   at_line("1 cl_context per iteration, from clRetainContext", "retain"));
}

TEST(threads_are_counted_exactly)
{
    g_autoptr(Outcome) run = WATCH(APP, "2000", "threads", "event");
    CHECK_RESULT(run, "leak", "application");
    CHECK_BETWEEN(rate_of(run, "cl_event"), 0.99, 1.01);
    CHECK_INT(number_at(run->json, "results/0/references/0/held"), 8000);
}

TEST(the_applications_own_malloc_is_named)
{
    g_autoptr(Outcome) run = WATCH(APP, "200", "malloc");
    CHECK_RESULT(run, "leak", "application");
    CHECK_INT(rate_of(run, "heap_driver"), 0);
    CHECK_CONTAINS(findings_of(run),
                   test_keep(g_strconcat("own malloc keeps 80 B per iteration, at ",
                                         app_line("malloc"), ", called from", NULL)));
}

TEST(what_the_application_pays_once_is_no_part_of_the_drivers_rate)
{
    g_autoptr(Outcome) run = WATCH("--env", TEST_FAULT("leak=64@clFinish"), APP, "100", "stages");
    CHECK_RESULT(run, "leak", "driver");
    CHECK_BETWEEN(rate_of(run, "heap_driver"), 63, 65);
}

TEST(growth_inside_the_driver_under_balanced_handles_is_the_drivers)
{
    g_autoptr(Outcome) run = WATCH("--env", TEST_FAULT("leak=64@clFinish"), APP, "200");
    CHECK_RESULT(run, "leak", "driver");
    CHECK_INT(rate_of(run, "heap"), 64);
    CHECK_CONTAINS(findings_of(run),
                   "handles balance, and the growth is allocated inside the driver");
    CHECK_STR(text_at(run->json, "results/0/stacks/0/frames/0/function"), "planted_leak");
    CHECK_STR(text_at(run->json, "results/0/stacks/0/call"), "clFinish");
    CHECK_INT(number_at(run->json, "results/0/stacks/0/rate"), 64);
}

TEST(both_can_leak)
{
    const char *fault = TEST_FAULT("leak=32@clBuildProgram");
    g_autoptr(Outcome) own = WATCH("--env", fault, APP, "200", "build", "malloc");
    CHECK_RESULT(own, "leak", "both");
    g_autoptr(Outcome) handles = WATCH("--env", fault, APP, "200", "build", "event");
    CHECK_RESULT(handles, "leak", "both");
    g_autoptr(Outcome) sound_driver = WATCH(APP, "200", "build", "event");
    CHECK_RESULT(sound_driver, "leak", "application");
}

TEST(without_evidence_nobody_is_blamed)
{
    g_autoptr(Outcome) fds = WATCH(APP, "200", "raw-fds");
    CHECK_RESULT(fds, "leak", "unknown");
    /* Nothing shows that these commands end, so the driver may need what it keeps for them. */
    g_autoptr(Outcome) unwaited =
        WATCH("--time", "1", "--env", TEST_FAULT("list@clEnqueueNDRangeKernel"), APP, "500",
              "no-wait", "no-event", "serve");
    CHECK_RESULT(unwaited, "leak", "unknown");
    CHECK_CONTAINS(findings_of(unwaited), "does not wait");
}

TEST(user_events_are_named_only_where_one_holds_the_commands_up)
{
    g_autoptr(Outcome) held_up = WATCH("--env", "CLLEAK_TEST_FULL=1", APP, "20000", "backlog");
    CHECK_RESULT(held_up, "leak", "application");
    CHECK_CONTAINS(findings_of(held_up), "now and then, and to set each user event");
    g_autoptr(Outcome) set_early =
        WATCH("--env", "CLLEAK_TEST_FULL=1", APP, "20000", "no-wait", "early-gate");
    CHECK_RESULT(set_early, "leak", "application");
    CHECK_CONTAINS(findings_of(set_early), "it has to wait for them now and then\n");
}

TEST(without_destructors_a_small_vector_has_no_verdict_and_lost_blocks_do)
{
    g_autoptr(Outcome) vector = WATCH(APP, "3000", "vector", "_exit");
    CHECK_RESULT(vector, "inconclusive", "unknown");
    CHECK_CONTAINS(findings_of(vector), "call exit");
    g_autoptr(Outcome) never_freed = WATCH(APP, "3000", "vector");
    CHECK_RESULT(never_freed, "leak", "application");
    g_autoptr(Outcome) blocks = WATCH(APP, "200", "malloc", "_exit");
    CHECK_RESULT(blocks, "leak", "application");
}

TEST(garbage_that_is_collected_is_no_leak)
{
    g_autoptr(Outcome) teeth = WATCH(APP, "5000", "batches");
    CHECK_RESULT(teeth, "one-time", "none");
}

TEST(what_each_new_stage_pays_once_is_no_leak_and_hides_none)
{
    g_autoptr(Outcome) sound = WATCH(APP, "25", "stages");
    CHECK_RESULT(sound, "one-time", "none");
    g_autoptr(Outcome) leaky = WATCH(APP, "25", "stages", "malloc");
    CHECK_RESULT(leaky, "leak", "application");
}

TEST(a_program_without_a_loop_gets_what_it_still_holds)
{
    g_autoptr(Outcome) run = WATCH(APP, "1", "untidy");
    CHECK_RESULT(run, "one-time", "none");
    CHECK_STR(text_at(run->json, "results/0/inventory/0/type"), "cl_mem");
    CHECK_INT(json_array_size(json_at(run->json, "results/0/references")), 1);
}

TEST(per_chooses_the_iteration)
{
    g_autoptr(Outcome) run = WATCH("--per", "clCreateBuffer", APP, "400", "buffer", "event");
    CHECK_STR(text_at(run->json, "results/0/per"), "clCreateBuffer");
    CHECK_INT(rate_of(run, "cl_event"), 4);
    g_autoptr(Outcome) never = WATCH("--per", "clLinkProgram", APP, "400", "event");
    CHECK_RESULT(never, "leak", "application");
    CHECK_CONTAINS(findings_of(never), "never calls clLinkProgram");
}

TEST(a_small_leak_of_the_application_does_not_cover_for_others)
{
    g_autoptr(Outcome) retains =
        WATCH("--env", TEST_FAULT("leak=4096@clFinish"), APP, "400", "retain");
    CHECK_RESULT(retains, "leak", "both");
    g_autoptr(Outcome) maps = WATCH("--env", TEST_FAULT("mmap=16@clFinish"), APP, "400", "malloc");
    CHECK_CONTAINS(findings_of(maps), "outside the heap, and nothing shows whose it is");
}

TEST(a_loop_that_stands_still_is_said_to)
{
    g_autoptr(Outcome) run =
        WATCH("--time", "1.5", "--env", TEST_FAULT("hang@clFinish:100"), APP, "400");
    CHECK_CONTAINS(findings_of(run), "the loop stood still");
}

TEST(a_layers_leak_is_not_the_drivers)
{
    const char *layer = "OPENCL_LAYERS=" BUILD_DIR "/tests/driver/libleaky-layer.so";
    g_autoptr(Outcome) run = WATCH("--env", layer, APP, "200");
    CHECK_RESULT(run, "leak", "unknown");
    CHECK_STR(text_at(run->json, "results/0/culprit"), "libleaky-layer.so");
}

TEST(analyze_comes_to_the_same_result_from_what_is_stored)
{
    static const char *const habits[][3] = {
        {"25", "stages", "malloc"}, {"25", "stages"}, {"40", "batches"}, {"1", "untidy"},
        {"400", "buffer", "build"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        const char *dir = test_keep(g_strdup_printf("run-%zu", i));
        g_autoptr(Outcome) run = WATCH("-o", dir, APP, habits[i][0], habits[i][1], habits[i][2]);
        g_autoptr(Outcome) again = CLLEAK("analyze", "--json", dir);
        CHECK_STR(again->err, "");
        g_autofree char *stored = json_dumps(json_at(run->json, "results"), JSON_SORT_KEYS);
        g_autofree char *judged = json_dumps(json_at(again->json, "results"), JSON_SORT_KEYS);
        CHECK_STR(judged, stored);
    }
}
