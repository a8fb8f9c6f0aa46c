#include "present/explain/explain.h"
#include "support/check.h"
#include "support/leak_reports.h"
#include "support/runs.h"

static const Path leaking = {.via = VIA_BUILD, .helpers = 10, .site = 1};
static const Path start_up = {.via = VIA_BUILD, .helpers = 10, .site = 2};
static const Path event = {.via = VIA_LAUNCH};

static const LossRecord *made_at(MadeLog *made, guint index)
{
    return record_at(made_explanation(made)->report->runs->pdata[0], FIRST_MADE + index);
}

#define CHECK_FINDING(made, index, want)                                                           \
    CHECK_STR(record_finding_words[made_at(made, index)->finding], record_finding_words[want])

static const char *advice(MadeLog *made)
{
    g_autoptr(GPtrArray) sentences = explanation_advice(made_explanation(made), NULL);
    g_ptr_array_add(sentences, NULL);
    return test_keep(g_strjoinv("\n", (char **)sentences->pdata));
}

/* A whole log with one record of each of the two paths through the compiler. */
static MadeLog *build_log(guint64 shift)
{
    MadeLog *made = made_log(shift);
    made_record(made, leaking, KIND_REACHABLE, 1);
    made_record(made, start_up, KIND_DEFINITE, 1);
    made_summary(made);
    return made;
}

TEST(records_under_one_call_are_judged_one_by_one)
{
    g_autoptr(MadeLog) made = build_log(0x7000);
    made_leak(made, "build", leaking);
    CHECK_FINDING(made, 0, RECORD_MATCHES_LEAK);
    CHECK_FINDING(made, 1, RECORD_NOT_GROWING);
    CHECK_STR(made_at(made, 0)->stack->site.call, "clBuildProgram");
    CHECK_STR(made_at(made, 0)->stack->site.library, "libcompiler.so");
    CHECK_STR(made_at(made, 0)->scenario, "build");
    CHECK_CONTAINS(advice(made), "clleak ticket RUN build");
    CHECK_INT(made_at(made, 0)->blame, BLAME_DRIVER);
    CHECK_STR(made_at(made, 0)->culprit, "libcompiler.so");
    CHECK_INT(made_at(made, 1)->blame, BLAME_NONE);
    CHECK(!made_at(made, 1)->culprit);
}

TEST(a_leak_has_no_surer_blame_than_its_measurement)
{
    g_autoptr(MadeLog) made = build_log(0);
    made_leak(made, "build", leaking)->blame = BLAME_UNKNOWN;
    CHECK_INT(made_at(made, 0)->blame, BLAME_UNKNOWN);
    CHECK_STR(made_at(made, 0)->culprit, "libcompiler.so");
}

static void add_lost(MadeLog *made, const char *frames)
{
    g_string_append_printf(made->text,
                           "==7== 8 bytes in 1 blocks are definitely lost\n"
                           "==7==    at 0x48417B4: malloc (vg_replace_malloc.c:381)\n%s",
                           frames);
}

TEST(the_application_is_blamed_only_for_a_whole_stack_in_its_own_code)
{
    g_autoptr(MadeLog) made = made_log(0);
    add_lost(made, "==7== by 0x109600: load (app.c:7)\n==7== by 0x109687: main (app.c:42)\n");
    add_lost(made, "==7== by 0x109600: load (app.c:7)\n");
    add_lost(
        made,
        "==7== by 0x7000123: ??? (in /lib/libunheard-of.so)\n==7== by 0x109687: main (app.c:42)\n");
    made_record(made, event, KIND_DEFINITE, 1);
    CHECK_INT(made_at(made, 0)->blame, BLAME_APPLICATION);
    for (guint i = 1; i <= 3; i++)
        CHECK_INT(made_at(made, i)->blame, BLAME_UNKNOWN);
}

TEST(a_call_that_no_scenario_declares_is_never_one_time)
{
    g_autoptr(MadeLog) made = build_log(0);
    CHECK_FINDING(made, 1, RECORD_NOT_GROWING);
    g_ptr_array_set_size(made->catalogue, 1);
    CHECK_FINDING(made, 1, RECORD_NO_SCENARIO);
    CHECK_CONTAINS(advice(made), "No scenario repeats clBuildProgram");
}

TEST(frames_of_a_c_library_with_debug_information_do_not_spoil_a_match)
{
    g_autoptr(MadeLog) made = build_log(0);
    made_leak(made, "build", leaking);
    g_string_replace(made->text, "381)\n",
                     "381)\n==7==    by 0x48E1234: vasprintf (vasprintf.c:71)\n", 0);
    CHECK_FINDING(made, 0, RECORD_MATCHES_LEAK);
    CHECK_FINDING(made, 1, RECORD_NOT_OPENCL);
}

TEST(an_allocator_that_is_linked_into_the_driver_does_not_spoil_a_match)
{
    g_autoptr(MadeLog) made = build_log(0);
    made_leak(made, "build", leaking);
    g_string_replace(made->text, "381)\n",
                     "381)\n==7==    by 0x90003C8: operator new(long) (in /lib/libcompiler.so)\n",
                     0);
    CHECK_FINDING(made, 0, RECORD_MATCHES_LEAK);
}

TEST(another_build_of_the_driver_settles_nothing)
{
    for (guint64 shift = 1; shift < 64; shift++) {
        g_autoptr(MadeLog) made = build_log(shift);
        made_leak(made, "build", leaking);
        CHECK_FINDING(made, 0, RECORD_OTHER_DRIVER);
        CHECK_FINDING(made, 1, RECORD_OTHER_DRIVER);
        CHECK_CONTAINS(advice(made), "another driver");
    }
}

TEST(a_driver_that_was_only_started_is_not_the_logs)
{
    g_autoptr(MadeLog) made = made_log(0);
    CHECK(leak_report_same_driver(made_explanation(made)->report));
    g_string_append(made->text, "==7== 8 bytes in 1 blocks are definitely lost\n"
                                "==7==    at 0x48417B4: malloc (vg_replace_malloc.c:381)\n"
                                "==7==    by 0x7000123: ??? (in /lib/libnvidia-opencl.so.1)\n"
                                "==7==    by 0x109687: main (app.c:42)\n");
    CHECK(!leak_report_same_driver(made_explanation(made)->report));
    CHECK_CONTAINS(advice(made), "another driver (NVIDIA)");
}

TEST(the_same_allocation_reached_another_way_is_no_leak)
{
    g_autoptr(MadeLog) made = made_log(0);
    Path other_way = leaking, other_call = leaking;
    other_way.second = true;
    other_call.via = VIA_DEVICES;
    made_record(made, other_way, KIND_REACHABLE, 5);
    made_record(made, other_call, KIND_REACHABLE, 1);
    made_summary(made);
    made_leak(made, "build", leaking);
    CHECK_FINDING(made, 0, RECORD_RESEMBLES_LEAK);
    CHECK_FINDING(made, 1, RECORD_NOT_GROWING);
}

TEST(a_cut_off_record_is_a_leak_only_when_deep_and_repeated)
{
    g_autoptr(MadeLog) made = made_log(0);
    Path deep = leaking, shallow = leaking;
    deep.callers = 10;
    shallow.callers = 4;
    made_record(made, deep, KIND_REACHABLE, 5);
    made_record(made, deep, KIND_REACHABLE, 1);
    made_record(made, shallow, KIND_REACHABLE, 5);
    made_summary(made);
    made_leak(made, "build", leaking);
    CHECK_FINDING(made, 0, RECORD_MATCHES_LEAK);
    CHECK_STR(made_at(made, 0)->scenario, "build");
    CHECK_FINDING(made, 1, RECORD_RESEMBLES_LEAK);
    CHECK_FINDING(made, 2, RECORD_RESEMBLES_LEAK);
    CHECK_CONTAINS(advice(made), "--num-callers=100");
}

TEST(one_forgotten_object_and_what_it_holds_are_not_one_time)
{
    for (LeakKind kind = 0; kind <= KIND_REACHABLE; kind++) {
        g_autoptr(MadeLog) made = made_log(0);
        made_record(made, event, kind, 1);
        made_record(made, start_up, KIND_POSSIBLE, 1);
        made_summary(made);
        CHECK_FINDING(made, 0, RECORD_MAY_BE_OBJECT);
        CHECK_FINDING(made, 1, RECORD_HELD_BY_OBJECT);
        CHECK_CONTAINS(advice(made), "clEnqueueNDRangeKernel (called from main at app.c:42)");
    }
}

TEST(only_a_lost_object_can_hold_a_lost_block)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, start_up, KIND_INDIRECT, 1);
    made_record(made, event, KIND_REACHABLE, 1);
    const gsize before_summary = made->text->len;
    made_summary(made);
    CHECK_FINDING(made, 0, RECORD_NOT_GROWING);
    g_string_truncate(made->text, before_summary);
    made_record(made, event, KIND_DEFINITE, 1);
    made_summary(made);
    CHECK_FINDING(made, 0, RECORD_HELD_BY_OBJECT);
}

TEST(an_object_made_in_a_callback_is_not_the_driver_threads)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, event, KIND_DEFINITE, 1);
    g_string_truncate(made->text, made->text->len - strlen("==7==\n"));
    const gsize end = made->text->len;
    made_frames(made, (Path){.via = VIA_THREAD});
    g_string_erase(made->text, (gssize)end, (gssize)strcspn(made->text->str + end, "\n") + 1);
    made_summary(made);
    CHECK_INT(made_at(made, 0)->stack->frames->len, 7);
    CHECK_FINDING(made, 0, RECORD_MAY_BE_OBJECT);
}

TEST(many_blocks_under_a_clean_call_point_to_the_application)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, start_up, KIND_REACHABLE, 300);
    made_summary(made);
    CHECK_FINDING(made, 0, RECORD_MANY_BLOCKS);
    CHECK_CONTAINS(advice(made), "points to the application: `clleak watch -- ./app 3`");
    CHECK_CONTAINS(advice(made), "other uses of clBuildProgram: `clleak run rebuild");
}

TEST(a_table_that_was_filled_once_may_have_many_blocks)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, start_up, KIND_POSSIBLE, 300);
    made_record(made, start_up, KIND_POSSIBLE, 1);
    CHECK_FINDING(made, 0, RECORD_MANY_BLOCKS);
    for (int i = 0; i < 20; i++)
        made_record(made, start_up, KIND_POSSIBLE, 1);
    made_summary(made);
    CHECK_FINDING(made, 0, RECORD_NOT_GROWING);
}

TEST(a_drivers_own_start_up_table_does_not_point_to_the_application)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, event, KIND_REACHABLE, 900);
    CHECK_CONTAINS(advice(made), "points to the application");
    for (int i = 0; i < 20; i++)
        made_record(made, event, KIND_REACHABLE, 1);
    CHECK_FINDING(made, 0, RECORD_MAY_BE_OBJECT);
    CHECK_LACKS(advice(made), "points to the application");
}

TEST(a_drivers_thread_pool_is_not_the_application)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, (Path){.via = VIA_THREAD}, KIND_REACHABLE, 1);
    g_string_replace(made->text, "by 0x48F8914:",
                     "by 0x9000777: ??? (in /lib/libcompiler.so)\n==7==    by 0x48F8914:", 0);
    made_record(made, start_up, KIND_REACHABLE, 1);
    CHECK_INT(made_at(made, 1)->stack->site.allocated_by, ALLOCATED_BY_HELPER);
}

TEST(a_measurement_that_did_not_tell_shows_nothing_one_time)
{
    g_autoptr(MadeLog) made = build_log(0);
    Result *result = made_leak(made, "build", leaking);

    result->stacks_share = 0.3;
    CHECK_FINDING(made, 0, RECORD_MATCHES_LEAK);
    CHECK_FINDING(made, 1, RECORD_INCONCLUSIVE);

    made_metric(result, "heap", GROWTH_INCONCLUSIVE, 0, 16);
    CHECK_FINDING(made, 0, RECORD_INCONCLUSIVE);
    CHECK_FINDING(made, 1, RECORD_INCONCLUSIVE);

    made_metric(result, "heap", GROWTH_FLAT, 0, 0);
    made_failure(result, VERDICT_CRASH, PHASE_LOOP);
    CHECK_FINDING(made, 1, RECORD_INCONCLUSIVE);
    CHECK_CONTAINS(advice(made), "--time");
}

TEST(a_doubling_container_without_a_stack_could_be_any_reachable_record)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, start_up, KIND_REACHABLE, 1);
    made_record(made, start_up, KIND_DEFINITE, 1);
    made_summary(made);
    Result *result = made_leak(made, "build", leaking);
    Fit *fit = &made_metric(result, "heap", GROWTH_LEAK, 160, 160)->fit;
    fit->shape = SHAPE_DOUBLING;
    fit->steady_rate = 16;
    result->stacks_share = 0.1;
    CHECK_FINDING(made, 0, RECORD_INCONCLUSIVE);
    CHECK_FINDING(made, 1, RECORD_NOT_GROWING);
    fit->steady_rate = 32;
    CHECK_FINDING(made, 1, RECORD_INCONCLUSIVE);
}

TEST(a_stack_without_the_driver_locates_no_leak)
{
    g_autoptr(MadeLog) made = build_log(0);
    const Stack *stack = made_leak(made, "build", leaking)->stacks->pdata[0];
    g_ptr_array_remove_range(stack->frames, 0, stack->frames->len - 1);
    CHECK_FINDING(made, 0, RECORD_INCONCLUSIVE);
}

TEST(an_excerpt_cannot_rule_out_the_application)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, start_up, KIND_POSSIBLE, 1);
    CHECK_FINDING(made, 0, RECORD_LOG_INCOMPLETE);
    made->definite = 1; /* in the summary, but without a record */
    made_summary(made);
    CHECK_FINDING(made, 0, RECORD_LOG_INCOMPLETE);
}

TEST(no_cut_makes_a_held_record_one_time_or_a_leak)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_leak(made, "build", leaking);
    made_record(made, (Path){.via = VIA_BUILD, .helpers = 1, .site = 2}, KIND_POSSIBLE, 1);
    made_record(made, event, KIND_DEFINITE, 1);
    made_summary(made);
    for (gsize size = made->text->len; size > strlen("==7== Memcheck, a memory error detector");
         size--) {
        g_string_truncate(made->text, size);
        const ReportRun *run = made_explanation(made)->report->runs->pdata[0];
        for (guint i = FIRST_MADE; i < run->records->len; i++)
            CHECK_STR(record_verdict_name(record_at(run, i)->finding), "unknown");
        CHECK(*advice(made));
    }
}
