#include "analysis/compare/compare.h"
#include "present/compare/compare.h"
#include "support/check.h"
#include "support/runs.h"

#include <math.h>

/* A rate of NAN is an inconclusive result. */
static void add_version(Run *run, const char *version, double rate)
{
    made_driver(run, version, "Acme", version, "Rocket");
    Result *result = made_result(run, "buffer", rate);
    if (isnan(rate))
        made_metric(result, "heap", GROWTH_INCONCLUSIVE, 0, 1000);
}

static void add_run(RunIndex *lab, const char *host, const char *job, const char *version,
                    double rate)
{
    Run *run = made_run(host, lab->runs->len + 1);
    add_version(run, version, rate);
    IndexedRun *indexed = g_new(IndexedRun, 1);
    *indexed = (IndexedRun){.job = g_strdup(job), .run = run};
    g_ptr_array_add(lab->runs, indexed);
}

static const char *version_of(RunResult entry)
{
    return entry.result ? entry.result->driver_version : "-";
}

/* "good bad fixed" for each episode, joined by commas. */
static const char *told(const GArray *episodes)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        g_string_append_printf(text, "%s%s %s %s", i > 0 ? ", " : "",
                               version_of(episode->last_good), version_of(episode->first_bad),
                               version_of(episode->fixed));
    }
    return test_keep(g_string_free(text, FALSE));
}

TEST(a_runs_drivers_name_the_last_good_and_first_bad_version)
{
    static const struct {
        double rates[4];
        const char *episodes;
        bool regressed;
    } cases[] = {
        {{0, 0, 856, 0}, "b c d", true},
        {{8, 8, 8, 0}, "- a d", false},
        {{0, NAN, 64, 64}, "a c -", true},
        {{NAN, 64, 64, 64}, "- b -", false},
        {{100, 106, 112, 112}, "- a -, b c -", true},
        {{64, 96, 64, 0}, "- a d, a b c", true},
        {{8, 0, 8, 8}, "- a b, b c -", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = made_run("lab", 1);
        for (size_t d = 0; d < G_N_ELEMENTS(cases[i].rates); d++)
            add_version(run, (const char[]){(char)('a' + d), '\0'}, cases[i].rates[d]);
        g_autoptr(Comparison) comparison = compare_drivers(run);
        CHECK_STR(told(comparison->episodes), cases[i].episodes);
        CHECK_THAT((comparison_count(comparison, CHANGE_REGRESSED) > 0) == cases[i].regressed,
                   "case %zu", i);
    }
}

TEST(one_regression_on_many_hosts_is_shown_once)
{
    g_auto(RunIndex) lab = run_index_new();
    add_run(&lab, "x", NULL, "1", 0);
    add_run(&lab, "y", NULL, "1", 0);
    add_run(&lab, "x", NULL, "2", 64);
    add_run(&lab, "y", NULL, "1", 0);
    add_run(&lab, "x", NULL, "2", 64);
    add_run(&lab, "y", NULL, "2", 64);
    add_run(&lab, "z", NULL, "2", 64);
    add_run(&lab, "x", NULL, "3", 0);
    g_autoptr(History) history = history_of_runs(&lab);
    CHECK_INT(history->timelines->len, 3);
    if (!CHECK_INT(history->regressions->len, 1))
        return;
    const Regression *regression = history->regressions->pdata[0];
    const GArray *episodes = regression->episodes;
    CHECK_INT(g_strv_length(regression->hosts), 2);
    if (CHECK_INT(g_strv_length(regression->open_hosts), 1))
        CHECK_STR(regression->open_hosts[0], "y");
    CHECK(!regression->fixed.result);
    CHECK_STR(told(episodes), "1 2 3, 1 2 -");
    CHECK_STR(g_array_index(episodes, Episode, 0).first_bad.run->dir, "x-03");
    CHECK_STR(g_array_index(episodes, Episode, 1).last_good.run->dir, "y-04");
    CHECK(timeline_driver_changed(history->timelines->pdata[0], 1));
    CHECK(!timeline_driver_changed(history->timelines->pdata[0], 2));
}

TEST(two_jobs_of_one_host_keep_their_drivers_apart)
{
    g_auto(RunIndex) lab = run_index_new();
    for (int night = 0; night < 2; night++) {
        add_run(&lab, "x", "stable", "1", 0);
        add_run(&lab, "x", "beta", "2", 64);
    }
    g_autoptr(History) history = history_of_runs(&lab);
    CHECK_INT(history->regressions->len, 0);
    CHECK_INT(history->timelines->len, 2);
}

TEST(the_heaps_one_time_cost_includes_loading_and_set_up)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    Result *result = run->results->pdata[0];
    made_metric(result, "heap", GROWTH_ONE_TIME, 0, 0)->fit.one_time = 1;
    made_metric(result, "rss", GROWTH_ONE_TIME, 0, 0)->fit.one_time = 4;
    CHECK_INT(footprint_of(entry_at(run, 0), "heap"), 1);
    result->phases = (Phases){20, 300, 0};
    CHECK_INT(footprint_of(entry_at(run, 0), "heap"), 321);
    CHECK_INT(footprint_of(entry_at(run, 0), "rss"), 4);
    made_metric(result, "rss", GROWTH_FLAT, 0, 0)->fit.one_time = -4096;
    CHECK_INT(footprint_of(entry_at(run, 0), "rss"), 0);
}

TEST(sides_that_are_not_comparable_are_warned_of)
{
    g_autoptr(Run) old = made_simple_run("1", 1, 0);
    g_autoptr(Run) new = made_simple_run("2", 2, 0);
    g_autoptr(Comparison) upgrade =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    CHECK_INT(upgrade->warnings->len, 0);

    Result *before = old->results->pdata[0], *after = new->results->pdata[0];
    before->source_sha256 = g_strdup("aa");
    after->source_sha256 = g_strdup("bb");
    after->device[0] = 'P';
    new->options.iterations = 50;
    new->options.env = g_strsplit("A=1", " ", -1);
    new->complete = false;
    g_autoptr(Comparison) comparison =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    g_auto(ComparisonSentences) sentences = words_comparison(comparison);
    const char *text = test_keep(g_strjoinv("\n", sentences.warnings));
    CHECK_CONTAINS(text, "another device: Rocket before, Pocket now");
    CHECK_CONTAINS(text, "--iterations: none before, 50 now");
    CHECK_CONTAINS(text, "--env: none before, A=1 now");
    CHECK_CONTAINS(text, "the source of the scenario buffer has changed");
    CHECK_CONTAINS(text, "lab-02 is unfinished");
}

TEST(two_watched_programs_compare_under_any_name)
{
    g_autoptr(Run) old = made_simple_run("1", 1, 0);
    g_autoptr(Run) new = made_simple_run("1", 2, 64);
    Result *before = old->results->pdata[0], *after = new->results->pdata[0];
    after->scenario[0] = 'p';
    g_autoptr(Comparison) scenarios =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    CHECK(comparison_count(scenarios, CHANGE_REGRESSED) == 0);
    before->kind = after->kind = RESULT_PROGRAM;
    before->watched = watched_new();
    after->watched = watched_new();
    g_autoptr(Comparison) programs =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    CHECK(comparison_count(programs, CHANGE_REGRESSED) > 0);
}

TEST(a_leak_that_gets_worse_is_a_second_regression)
{
    g_auto(RunIndex) lab = run_index_new();
    add_run(&lab, "x", NULL, "1", 0);
    add_run(&lab, "x", NULL, "1", 64);
    add_run(&lab, "x", NULL, "1", 4096);
    g_autoptr(History) history = history_of_runs(&lab);
    CHECK_INT(history->regressions->len, 2);
}
