#include "present/words.h"
#include "support/check.h"
#include "support/sampled.h"

#include <math.h>

TEST(sizes_are_exact_while_small)
{
    CHECK_STR(figure_size(16).text, "16 B");
    CHECK_STR(figure_size(0.03125).text, "0.0312 B");
    CHECK_STR(figure_size(4104).text, "4,104 B");
    CHECK_STR(figure_size(-12800).text, "-12.5 KiB");
    CHECK_STR(figure_size(236017432).text, "225 MiB");
    CHECK_STR(figure_size(-0.0).text, "0 B");
    CHECK_STR(figure_size(NAN).text, "?");
}

TEST(numbers_are_grouped_or_rounded)
{
    CHECK_STR(figure_number(1000005).text, "1,000,005");
    CHECK_STR(figure_number(-999.7).text, "-1,000");
    CHECK_STR(figure_number(1e300).text, "1e+300");
    CHECK_STR(figure_roughly(67108864).text, "67 million");
    CHECK_STR(figure_roughly(999999).text, "1 million");
    CHECK_STR(figure_roughly(16383).text, "16,000");
    CHECK_STR(figure_roughly(INFINITY).text, "?");
    CHECK_STR(figure_seconds(0.00085).text, "850 µs");
}

TEST(bounds_are_never_rounded_down)
{
    CHECK_STR(figure_bound(0.501, UNIT_BYTES).text, "0.51 B");
    CHECK_STR(figure_bound(0.5, UNIT_BYTES).text, "0.5 B");
    CHECK_STR(figure_bound(12345, UNIT_BYTES).text, "13 KiB");
    CHECK_STR(figure_bound(9950, UNIT_BYTES).text, "10,000 B");
    CHECK_STR(figure_bound(-3, UNIT_COUNT).text, "0");
}

TEST(nouns_agree_with_their_count)
{
    CHECK_STR(test_keep(words_counted(1, "build")), "1 build");
    CHECK_STR(test_keep(words_counted(2, "launch")), "2 launches");
    CHECK_STR(test_keep(words_counted(1000, "query")), "1,000 queries");
    CHECK_STR(test_keep(words_counted(3, "clFinish")), "3 calls of clFinish");
}

TEST(less_than_one_object_per_iteration_is_an_interval)
{
    CHECK_STR(test_keep(words_rate(0.249, UNIT_COUNT, "cl_mem", "launch")),
              "1 cl_mem every 4 launches");
    CHECK_STR(test_keep(words_rate(0.4, UNIT_COUNT, "threads", NULL)), "1 thread every 2.5");
    CHECK_STR(test_keep(words_rate(0.9999, UNIT_COUNT, NULL, "launch")), "1 per launch");
    CHECK_STR(test_keep(words_rate(0.25, UNIT_BYTES, "heap", "build")),
              "0.25 B of live heap per build");
    CHECK_STR(test_keep(words_no_leak(&(Metric){.unit = UNIT_COUNT, .fit.rate_high = 0.3}, NULL)),
              "no leak above 1 every 3");
    CHECK_STR(figure_cost(-4096, UNIT_BYTES).text, "0 B");
}

TEST(the_tally_says_no_leak_only_where_every_result_shows_it)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    made_unsupported(made_result(run, "image", 0));
    CHECK_STR(test_keep(words_tally(run->results)), "no leak: 1 flat, 1 unsupported");
    made_metric(made_result(run, "event", 0), "heap", GROWTH_INCONCLUSIVE, 0, 9);
    CHECK_STR(test_keep(words_tally(run->results)), "1 inconclusive, 1 flat, 1 unsupported");
}

TEST(cpp_names_are_shortened_and_others_are_kept)
{
    const char *const names[][2] = {
        {"std::__cxx11::basic_string<char, std::allocator<char> >::_M_append(char const*)",
         "std::basic_string::_M_append"},
        {"void std::vector<int>::_M_realloc_insert<int const&>(int*, int const&)",
         "std::vector::_M_realloc_insert"},
        {"(anonymous namespace)::Pass::name[abi:cxx11]() const [clone .cold]", "Pass::name"},
        {"run(int)::{lambda(std::pair<int, int>)#2}::operator()(int) const", "run::{lambda#2}"},
        {"std::function<void (int)>::operator()(int) const", "std::function::operator()"},
        {"llvm::Printer::operator<<(char const*)", "llvm::Printer::operator<<"},
        {"std::ostream& std::operator<< <std::char_traits<char> >(std::ostream&)",
         "std::operator<<"},
        {"Ptr<int>::operator->() const", "Ptr::operator->"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"<alloc::vec::Vec<T> as core::ops::Drop>::drop",
         "<alloc::vec::Vec as core::ops::Drop>::drop"},
        {"<module>", "<module>"},
        {"(below main)", "(below main)"},
        {"cut<off(", "cut"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        CHECK_STR(test_keep(words_function(names[i][0])), names[i][1]);
}

TEST(metrics_that_share_a_reason_are_named_together)
{
    g_autoptr(Result) result = result_new();
    CHECK(!words_not_measured(result));
    result_add_not_measured(result, "heap", "no loop");
    result_add_not_measured(result, "threads", "no loop");
    result_add_not_measured(result, "device", "a CPU");
    CHECK_STR(test_keep(words_not_measured(result)),
              "live heap, threads not measured (no loop); device memory not measured (a CPU)");
}

TEST(each_verdict_states_its_horizon)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    Result *result = run->results->pdata[0];
    CHECK_STR(test_keep(words_sentence(result)),
              "Leaks 16 B of live heap per iteration, still growing after 200 iterations.");
    made_metric(result, "heap", GROWTH_FLAT, 0, 0.04);
    CHECK_STR(test_keep(words_sentence(result)),
              "No growth: no leak above 0.04 B/iteration in 200 iterations.");
    made_metric(result, "rss", GROWTH_ONE_TIME, 0, 20)->fit.one_time = 8192;
    CHECK_STR(test_keep(words_sentence(result)),
              "Grew by 8,192 B of resident memory, then stopped: no leak above 20 B/iteration "
              "(0.04 B in live heap) in 200 iterations.");
    made_metric(result, "heap", GROWTH_INCONCLUSIVE, 0, 9)->fit.needs = 800;
    CHECK_STR(test_keep(words_sentence(result)),
              "No verdict on live heap: 200 iterations cannot tell; about 800 would.");
    made_metric(result, "threads", GROWTH_LEAK, 1, 1);
    CHECK_CONTAINS(test_keep(words_sentence(result)), "Leaks 1 thread per iteration");
}

TEST(a_crash_does_not_hide_a_leak)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    Result *result = run->results->pdata[0];
    made_failure(result, VERDICT_CRASH, PHASE_LOOP);
    result->failure->iteration = 201;
    CHECK_CONTAINS(test_keep(words_sentence(result)),
                   "Crashed in iteration 201: a planted fault. Leaks 16 B");
    result->failure->phase = PHASE_EXIT;
    CHECK_STR(test_keep(words_failure(result)), "crashed at process exit: a planted fault");
}

TEST(only_linear_growth_is_forecast)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    Result *result = run->results->pdata[0];
    Metric *heap = result->metrics->pdata[0];
    g_free(result->per);
    result->per = g_strdup("build");
    CHECK_STR(test_keep(words_forecast(result, heap)),
              "16 B per build: 1 GiB after 67 million builds, if it goes on");
    result->fate = FATE_HELD;
    CHECK_STR(test_keep(words_forecast(result, heap)), "16 B per build: 3,200 B in this run");
    result->fate = FATE_LOST;
    CHECK_STR(test_keep(words_forecast(result, made_metric(result, "fds", GROWTH_LEAK, 2, 2))),
              "2 per build: the usual limit of 1,024 after 512 builds");
    heap->fit.shape = SHAPE_ACCELERATING;
    CHECK_STR(test_keep(words_forecast(result, heap)), "16 B per build");
    made_metric(result, "fds", GROWTH_FLAT, 0, 0);
    CHECK_CONTAINS(test_keep(words_sentence(result)), "per build and rising");
}

TEST(failures_sort_first_and_then_the_fastest_leak)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    made_unsupported(made_result(run, "image", 0));
    made_result(run, "slow", 16);
    made_result(run, "fast", 856);
    made_failure(made_result(run, "hang", 0), VERDICT_TIMEOUT, PHASE_SETUP);
    g_ptr_array_sort(run->results, result_worst_first);
    const char *const order[] = {"hang", "fast", "slow", "buffer", "image"};
    for (guint i = 0; i < G_N_ELEMENTS(order); i++)
        CHECK_STR(((const Result *)run->results->pdata[i])->scenario, order[i]);
    CHECK_STR(test_keep(words_tally(run->results)), "1 timeout, 2 leak, 1 flat, 1 unsupported");
}

TEST(frames_say_as_much_as_is_known)
{
    g_autoptr(Result) result = result_new();
    Stack *named = made_stack(result->stacks, "ns::keep(void (*)(int)) const", "libx.so");
    named->call = g_strdup("clBuildProgram");
    CHECK_STR(test_keep(words_culprit(named)), "ns::keep in libx.so, via clBuildProgram");
    CHECK_STR(test_keep(words_stack_rate(named, "build")), "16 B in 1 block per build");
    named->blocks = 0.25;
    CHECK_STR(test_keep(words_stack_rate(named, "build")),
              "16 B per build, in 1 block every 4 builds");

    Stack *stripped = made_stack(result->stacks, NULL, "libx.so");
    CHECK_STR(test_keep(words_culprit(stripped)), "libx.so+0x1a2b");
    Frame *frame = stripped->frames->pdata[0];
    frame->file = g_strdup("a\nb.c");
    frame->line = 12;
    CHECK_STR(test_keep(words_stack(stripped, 9)), "#0  a b.c:12 (libx.so+0x1a2b)\n");
    CHECK_STR(test_keep(words_stack(stripped, 0)), "... 1 more\n");
}
