/* `compare` and `history` as a user runs them. */
#include "store/store.h"
#include "support/driver.h"
#include "support/program.h"
#include "support/runs.h"
#include "support/watching.h"
#include "util/util.h"

#include <unistd.h>

/* Takes the run, and returns its directory. */
static const char *stored(const char *dir, Run *made)
{
    g_autoptr(Run) run = made;
    g_free(run->dir);
    run->dir = g_strdup(dir);
    CHECK(store_save(run, NULL));
    return dir;
}

static Run *three_versions(void)
{
    Run *run = made_simple_run("5", 1, 0);
    made_driver(run, "acme-6", "Acme", "6", "Rocket");
    made_result(run, "buffer", 856);
    made_driver(run, "acme-7", "Acme", "7", "Rocket II");
    made_result(run, "buffer", 0);
    return run;
}

static void measure_leak(const char *dir, const char *fault)
{
    g_autoptr(Outcome) run = CLLEAK("run", "buffer", "--driver", TEST_DRIVER_ICD, "-n", "300",
                                    "--no-stacks", "--env", fault, "-o", dir);
    CHECK_STATUS(run, 0);
}

TEST(a_planted_leak_that_grows_by_half_is_one_regression)
{
    measure_leak("old", TEST_FAULT("leak=64@clCreateBuffer"));
    measure_leak("new", TEST_FAULT("leak=96@clCreateBuffer"));
    g_autoptr(GPtrArray) files = list_dir("new");
    g_autoptr(Outcome) worse = CLLEAK("compare", "old", "new", "--json");
    CHECK_STATUS(worse, 1);
    guint regressions = 0;
    for (size_t i = 0; i < json_array_size(json_at(worse->json, "changes")); i++)
        regressions += g_str_equal(
            text_at(json_array_get(json_at(worse->json, "changes"), i), "change"), "regressed");
    CHECK_INT(regressions, 1);
    CHECK_STR(text_at(worse->json, "changes/0/metric"), "heap");
    CHECK_BETWEEN(number_at(worse->json, "changes/0/old/rate"), 63, 65);
    CHECK_BETWEEN(number_at(worse->json, "changes/0/new/rate"), 95, 97);
    CHECK_CONTAINS(text_at(worse->json, "warnings/0"), "--env");
    g_autoptr(GPtrArray) files_after = list_dir("new");
    CHECK_INT(files_after->len, files->len);

    g_autoptr(Outcome) better = CLLEAK("compare", "new", "old", "-o", "page.html");
    CHECK_STATUS(better, 0);
    CHECK_CONTAINS(better->out, "1 improved");
    CHECK_CONTAINS(test_read("page.html"), "improved");
    if (need_program("gnuplot"))
        CHECK_CONTAINS(test_read("results/compare.html"), "<img ");
}

TEST(an_application_that_starts_to_forget_events_regressed)
{
    g_autoptr(Outcome) tidy = WATCH("-o", "tidy", APP, "3000");
    g_autoptr(Outcome) leaky = WATCH("-o", "leaky", APP, "3000", "event");
    CHECK_STATUS(tidy, 0);
    CHECK_STATUS(leaky, 0);
    g_autoptr(Outcome) worse = CLLEAK("compare", "tidy", "leaky");
    CHECK_STATUS(worse, 1);
    CHECK_CONTAINS(worse->out, "cl_event");
    CHECK_CONTAINS(worse->out, "  application\n");
    g_autoptr(Outcome) better = CLLEAK("compare", "leaky", "tidy");
    CHECK_STATUS(better, 0);
    CHECK_CONTAINS(better->out, "1 fixed");
}

TEST(a_side_may_name_a_driver_and_a_path_may_hold_colons)
{
    const char *dir = stored("at 02:00", three_versions());
    g_autoptr(Outcome) fixed = CLLEAK("compare", "at 02:00:acme-6", "at 02:00:acme-7", "--json");
    CHECK_STATUS(fixed, 0);
    CHECK_STR(text_at(fixed->json, "changes/0/change"), "fixed");
    g_autoptr(Outcome) same = CLLEAK("compare", dir, dir);
    CHECK_CONTAINS(same->out, "3 unchanged");
    g_autoptr(Outcome) uneven = CLLEAK("compare", dir, "at 02:00:acme-6");
    CHECK_CONTAINS(uneven->out, "Rocket of acme-5 has no partner");

    g_autoptr(Outcome) all = CLLEAK("compare", dir, "--json", "-o", "pages");
    CHECK_STATUS(all, 1);
    CHECK_STR(text_at(all->json, "leaks/0/last_good/driver_version"), "5");
    CHECK_STR(text_at(all->json, "leaks/0/first_bad/driver_version"), "6");
    CHECK_STR(text_at(all->json, "leaks/0/fixed_in/driver_version"), "7");
    CHECK_CONTAINS(test_read("pages/compare.html"), "acme-6");
}

TEST(bad_arguments_name_their_cause)
{
    static const struct {
        const char *arguments[3];
        const char *cause;
    } cases[] = {
        {{"compare"}, "OLD NEW"},
        {{"compare", "one"}, "fewer than two drivers"},
        {{"compare", "one", "gone"}, "gone is not a run"},
        {{"compare", "one", "one:beta"}, "no driver \"beta\"; it has acme-1"},
        {{"history", "gone"}, "gone is not a directory"},
        {{"history", "empty"}, "no finished run"},
    };
    stored("one", made_simple_run("1", 1, 0));
    test_file("empty/notes.txt", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *const *words = cases[i].arguments;
        g_autoptr(Outcome) outcome = CLLEAK(words[0], words[1], words[2]);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome->err, cases[i].cause);
    }
    g_autoptr(Outcome) full = CLLEAK("compare", "one", "one", "--junit", "/dev/full");
    CHECK_STATUS(full, 3);
}

TEST(results_that_say_almost_nothing_do_no_harm)
{
    static const char bare[] =
        "{\"format\": 1, \"complete\": true, \"started\": \"2026-01-01T00:00:00Z\", \"results\": ["
        "{\"scenario\": \"a\", \"verdict\": \"crash\", \"growth\": \"leak\"},"
        "{\"scenario\": \"a\", \"verdict\": \"leak\", \"growth\": \"leak\","
        " \"metrics\": {\"x\": {\"verdict\": \"leak\"}}}]}";
    test_file("all/a/run.json", bare);
    test_file("all/b/run.json", bare);
    stored("all/c", made_simple_run("1", 1, 64));
    g_autoptr(Outcome) same = CLLEAK("compare", "all/a", "all/b", "--junit", "j.xml");
    CHECK_STATUS(same, 0);
    CHECK_CONTAINS(test_read("j.xml"), "name=\"a #2\"");
    g_autoptr(Outcome) other = CLLEAK("compare", "all/a", "all/c", "--json");
    CHECK_CONTAINS(text_at(other->json, "warnings/0"), "nothing was compared");
    g_autoptr(Outcome) history = CLLEAK("history", "all", "--json");
    CHECK_STATUS(history, 0);
    CHECK_INT(number_at(history->json, "runs"), 3);
}

TEST(a_run_too_large_to_pair_is_refused)
{
    Run *run = made_run("lab", 1);
    for (int i = 0; i <= 256; i++) {
        made_driver(run, test_keep(g_strdup_printf("%d", i)), "Acme", "1", "Rocket");
        made_result(run, "buffer", 0);
    }
    g_autoptr(Outcome) compare = CLLEAK("compare", stored("all/wide", run));
    CHECK_STATUS(compare, 2);
    CHECK_CONTAINS(compare->err, "256 devices");
    g_autoptr(Outcome) history = CLLEAK("history", "all");
    CHECK_CONTAINS(history->err, "skipped: all/wide is too large");
}

static Run *on_host(const char *host, Run *run)
{
    g_free(run->machine.label);
    run->machine.label = g_strdup(host);
    return run;
}

TEST(history_orders_by_time_merges_hosts_and_names_what_it_skips)
{
    stored("lab/z", on_host("x", made_simple_run("1", 1, 0)));
    stored("lab/deep/er/a", on_host("x", made_simple_run("2", 3, 64)));
    stored("lab/b", on_host("y", made_simple_run("2", 4, 64)));
    stored("lab/c", on_host("y", made_simple_run("1", 2, 0)));
    Run *killed = on_host("x", made_simple_run("3", 5, 0));
    killed->complete = false;
    stored("lab/killed", killed);
    test_file("lab/torn/run.json", "{\"format\": 1, \"res");
    CHECK(symlink("..", "lab/deep/loop") == 0);

    g_autoptr(Outcome) json = CLLEAK("history", "lab", "--json");
    CHECK_STATUS(json, 0);
    CHECK_INT(number_at(json->json, "runs"), 4);
    CHECK_STR(text_at(json->json, "skipped/0/run"), "lab/killed");
    CHECK_STR(text_at(json->json, "skipped/1/run"), "lab/torn");
    CHECK_INT(json_array_size(json_at(json->json, "regressions")), 1);
    CHECK_STR(text_at(json->json, "regressions/0/first_bad/run"), "lab/deep/er/a");
    CHECK_STR(text_at(json->json, "regressions/0/hosts/1"), "y");
    CHECK_INT(number_at(json->json, "series/0/points/1/rate"), 64);
    CHECK(json_is_true(json_at(json->json, "series/0/points/1/driver_changed")));

    g_autoptr(Outcome) table = CLLEAK("history", "lab");
    CHECK_CONTAINS(table->out, "seen on x, y");
    CHECK_CONTAINS(table->out, "lab/killed is unfinished");
    CHECK_CONTAINS(test_read("lab/history.html"), "the driver changed from acme-1 to acme-2");
}

TEST(a_job_summary_is_appended_to_and_other_files_are_replaced)
{
    const char *dir = stored("run", made_simple_run("1", 1, 0));
    test_file("step.md", "earlier\n");
    test_file("own.md", "earlier\n");
    g_autoptr(Outcome) step = RUN("env", "GITHUB_STEP_SUMMARY=step.md", CLLEAK_PROGRAM, "compare",
                                  dir, dir, "--markdown", "step.md");
    CHECK_STATUS(step, 0);
    CHECK_CONTAINS(test_read("step.md"), "earlier\n## From run to run");
    g_autoptr(Outcome) own = CLLEAK("compare", dir, "gone", "--markdown", "own.md");
    CHECK_STATUS(own, 2);
    CHECK_LACKS(test_read("own.md"), "earlier");
    CHECK_CONTAINS(test_read("own.md"), "gone is not a run");
}

TEST(wrong_arguments_replace_an_earlier_jobs_junit_file)
{
    test_file("j.xml", "earlier");
    g_autoptr(Outcome) wrong = CLLEAK("compare", "a", "b", "c", "--junit", "j.xml");
    CHECK_STATUS(wrong, 2);
    CHECK(strstr(test_read("j.xml"), "compare takes OLD NEW"));
}
