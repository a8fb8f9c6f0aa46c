/* `clleak explore` and `nightly --explore` on the test drivers. */
#include "store/store.h"
#include "support/measured.h"
#include "util/util.h"

#define EXPLORE(...) CLLEAK("explore", "--json", "-o", "found", "--seed", "1", __VA_ARGS__)
#define PLANTED(names) "--driver", STRICT_DRIVER_ICD, "--env", ("CLLEAK_TEST_PLANTED=" names)

static size_t count_at(const Outcome *outcome, const char *path)
{
    return json_array_size(json_at(outcome->json, path));
}

static json_t *only_result_with(const Outcome *run, const char *text)
{
    json_t *found = NULL;
    for (size_t i = 0; i < count_at(run, "results"); i++) {
        json_t *result = json_array_get(json_at(run->json, "results"), i);
        char *dump = json_dumps(result, 0);
        if (strstr(dump, text) && CHECK_THAT(!found, "two results have %s", text))
            found = result;
        free(dump);
    }
    CHECK_THAT(found, "no result has %s: %s", text, run->err);
    return found;
}

TEST(a_correct_driver_gives_no_finding)
{
    g_autoptr(Outcome) run =
        EXPLORE("--driver", STRICT_DRIVER_ICD, "--sequences", "600", "--fail-on", "leak,crash");
    CHECK_STATUS(run, 0);
    CHECK_INT(count_at(run, "results"), 0);
    CHECK_INT(number_at(run->json, "explored/seed"), 1);
    CHECK_INT(number_at(run->json, "explored/sequences"), 600);
    CHECK(count_at(run, "explored/functions") > 90);
    CHECK_INT(count_at(run, "explored/hardly_searched"), 0);
}

TEST(a_search_that_hardly_ran_says_so_first)
{
    g_autoptr(Outcome) run =
        CLLEAK("explore", "-o", "found", "--driver", STRICT_DRIVER_ICD, "--time", "0.001");
    CHECK_STATUS(run, 0);
    CHECK_THAT(g_str_has_prefix(run->out, "The search hardly ran on Strict Device"), "%s",
               run->out);
}

TEST(each_planted_fault_is_found_once_and_repeats)
{
    if (!need_program("cc"))
        return;
    g_autoptr(Outcome) run = EXPLORE(PLANTED("unordered_copy,wide_fill,busy_destructor"),
                                     "--sequences", "1500", "-n", "2000", "--fail-on", "driver");
    CHECK_STATUS(run, 1);
    CHECK_INT(count_at(run, "results"), 3);
    CHECK_INT(count_at(run, "causes"), 3);
    json_t *fill = only_result_with(run, "planted_wide_fill");
    if (!fill || !only_result_with(run, "planted_unordered_copy"))
        return;
    CHECK_STR(text_at(fill, "blame"), "driver");
    CHECK_BETWEEN(json_array_size(json_at(fill, "calls")), 1, 8);
    g_autofree char *source = g_build_filename("found", text_at(fill, "source"), NULL);
    g_autoptr(Outcome) again = CLLEAK("run", source, "--json", "-n", "2000", PLANTED("wide_fill"));
    CHECK_INT(FIRST_NUMBER(again, "metrics/heap/rate"), 128);
    CHECK_STR(FIRST_TEXT(again, "listing"), text_at(fill, "listing"));
    CHECK_STR(FIRST_TEXT(again, "causes/0"), text_at(fill, "causes/0"));
    g_autoptr(Outcome) ticket =
        CLLEAK("ticket", "found", text_at(fill, "scenario"), "-o", "ticket");
    CHECK_STATUS(ticket, 0);
}

TEST(a_leak_on_an_error_path_says_what_is_wrong_with_the_call)
{
    if (!need_program("cc"))
        return;
    g_autoptr(Outcome) run =
        EXPLORE(PLANTED("odd_alignment,sampler_with_error"), "--sequences", "2500", "-n", "2000");
    CHECK_INT(count_at(run, "results"), 2);
    CHECK_INT(number_at(run->json, "explored/mistakes"),
              number_at(run->json, "explored/mistakes_offered"));
    json_t *svm = only_result_with(run, "planted_odd_alignment");
    json_t *sampler = only_result_with(run, "planted_sampler_with_error");
    if (!svm || !sampler)
        return;
    CHECK_STR(text_at(sampler, "blame"), "driver");
    CHECK_CONTAINS(text_at(sampler, "premise"), "has to return CL_INVALID_VALUE");
    CHECK_STR(text_at(svm, "scenario"), "svm-alloc-bad-alignment");
    const char *sentence =
        "clSVMAlloc is given an alignment that is no power of two, so it has to return NULL.";
    CHECK_STR(text_at(svm, "premise"), sentence);
    CHECK_CONTAINS(text_at(svm, "listing"), sentence);
}

static bool found_once(const Outcome *run, const char *planted, const char *in_listing)
{
    json_t *result = only_result_with(run, test_keep(g_strconcat("planted_", planted, NULL)));
    return result && CHECK_CONTAINS(text_at(result, "listing"), in_listing) &&
           CHECK_STR(text_at(result, "blame"), "driver");
}

TEST(extensions_full_disks_new_values_cancelled_commands_and_two_devices_are_searched)
{
    if (!need_program("cc"))
        return;
    g_autoptr(Outcome) run = EXPLORE(
        PLANTED(
            "unified_free,late_record,unwritten_cache,size_cache,cancelled_command,second_device"),
        "--sequences", "4000", "-n", "2000");
    CHECK_INT(count_at(run, "causes"), 6);
    found_once(run, "unified_free", "clMemFreeINTEL(context");
    found_once(run, "late_record", "clCommandFillBufferKHR(commands, NULL, NULL, buffer");
    CHECK_CONTAINS(text_at(only_result_with(run, "planted_late_record"), "premise"),
                   "is final, so it has to return CL_INVALID_OPERATION");
    found_once(run, "unwritten_cache", "limit_files(0);");
    found_once(run, "size_cache", "+ varied");
    found_once(run, "cancelled_command", ", -1));");
    found_once(run, "second_device", "{sub_device[1], sub_device[0]}");
}

TEST(a_leak_or_a_crash_that_several_calls_reach_is_one_cause)
{
    if (!need_program("cc"))
        return;
    g_autoptr(Outcome) run =
        EXPLORE(PLANTED("gated_profile,flat_region"), "--sequences", "3000", "-n", "2000");
    CHECK_INT(count_at(run, "causes"), 2);
    CHECK_INT(number_at(run->json, "explored/unconfirmed"), 0);
    found_once(run, "gated_profile", "CL_QUEUE_PROFILING_ENABLE");
    found_once(run, "flat_region", "a region with a side of 0");
}

TEST(without_a_compiler_a_find_is_confirmed_by_replaying_it)
{
    g_autoptr(Outcome) run =
        RUN("env", "CC=no-such-cc", CLLEAK_PROGRAM, "explore", "--json", "-o", "found", "--seed",
            "1", PLANTED("wide_fill"), "--sequences", "1000", "-n", "2000");
    CHECK_INT(count_at(run, "results"), 1);
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 128);
    CHECK_STR(FIRST_TEXT(run, "blame"), "driver");
    only_result_with(run, "planted_wide_fill");
}

TEST(a_crash_and_an_exit_hide_neither_each_other_nor_a_leak)
{
    if (!need_program("cc"))
        return;
    g_autoptr(Outcome) run =
        EXPLORE("--driver", TEST_DRIVER_ICD, "--sequences", "300", "-n", "2000", "--env",
                TEST_FAULT("crash@clRetainEvent,exit@clRetainMemObject,leak@clRetainKernel"));
    CHECK_INT(count_at(run, "results"), 3);
    CHECK_STR(text_at(only_result_with(run, "planted_crash"), "verdict"), "crash");
    CHECK_STR(text_at(only_result_with(run, "planted_exit"), "blame"), "driver");
    CHECK_STR(text_at(only_result_with(run, "planted_leak"), "verdict"), "leak");
}

TEST(a_cache_that_fills_is_no_find)
{
    g_autoptr(Outcome) run = EXPLORE("--driver", TEST_DRIVER_ICD, "--sequences", "200", "--env",
                                     TEST_FAULT("cache=2000@clRetainMemObject"));
    CHECK_STATUS(run, 0);
    CHECK(number_at(run->json, "explored/unconfirmed") >= 1); /* the search saw it grow */
    CHECK_INT(count_at(run, "results"), 0);
}

TEST(bad_usage_is_named)
{
    g_autoptr(Outcome) word = CLLEAK("explore", "buffer");
    CHECK_STATUS(word, 2);
    g_autoptr(Outcome) seed = CLLEAK("explore", "--seed", "-1");
    CHECK_STATUS(seed, 2);
    CHECK_CONTAINS(seed->err, "--seed");
    g_autoptr(Outcome) none = CLLEAK("explore", "--sequences", "0");
    CHECK_STATUS(none, 2);
    CHECK_CONTAINS(none->err, "--sequences");
}

#define NIGHTLY(...)                                                                               \
    CLLEAK("nightly", "lab", "context", "--json", "-n", "300", "--driver", TEST_DRIVER_ICD,        \
           "--env", TEST_FAULT("leak@clRetainMemObject,leak@clCreateContext"), __VA_ARGS__)

TEST(a_nights_find_is_new_once_and_measured_from_then_on)
{
    if (!need_program("cc"))
        return;
    g_autoptr(Outcome) first = NIGHTLY("-j", "2");
    CHECK_STATUS(first, 0);
    g_autoptr(Outcome) second = NIGHTLY("--sequences", "150", "--fail-on-find", "--junit", "j.xml");
    CHECK_STATUS(second, 1);
    CHECK_CONTAINS(test_read("j.xml"), "search has found it");
    CHECK_INT(count_at(second, "found"), 1); /* `context` shows the other leak */
    const char *name = text_at(second->json, "found/0");
    g_autoptr(Outcome) third = NIGHTLY("--sequences", "150");
    CHECK_STATUS(third, 0);
    CHECK_INT(count_at(third, "found"), 0);
    g_autoptr(Outcome) fourth = NIGHTLY("-j", "2");
    CHECK_STATUS(fourth, 0);
    CHECK_CONTAINS(fourth->out, name ? name : "a find");
    g_autoptr(GPtrArray) files = list_dir("lab/found");
    CHECK_INT(files->len, 1);
    /* The fault is mended, and the find is still measured as one. */
    g_autoptr(Outcome) mended = CLLEAK("nightly", "lab", "context", "--json", "-n", "300",
                                       "--driver", TEST_DRIVER_ICD, "--explore", "0.1");
    CHECK_STATUS(mended, 0);
    g_autoptr(GPtrArray) nights = nights_list("lab");
    g_autofree char *last = g_build_filename("lab", nights->pdata[nights->len - 1], NULL);
    g_autoptr(Run) night = store_load(last, NULL);
    const Result *find = night ? FIND_BY(night->results, Result, scenario, name) : NULL;
    CHECK(find && find->verdict <= VERDICT_ONE_TIME && find->calls && find->listing);
}
