/* What the released version stored opens, whole. */
#include "released/released.h"

#define NIGHT_1 "2025-01-05T01-50-09Z"
#define NIGHT_2 "2025-01-05T01-50-09Z-2"
#define NIGHT_3 "2025-01-05T01-50-10Z"

static const char *const runs[] = {"run",
                                   "options",
                                   "cases",
                                   "dying",
                                   "hang",
                                   "ticket",
                                   "watch-application",
                                   "watch-driver",
                                   "watch-clean",
                                   "watch-crash",
                                   ("nightly/" NIGHT_1),
                                   ("nightly/" NIGHT_2),
                                   ("nightly/" NIGHT_2 "/again.run"),
                                   ("nightly/" NIGHT_3)};

static json_t *load_stored(const char *run)
{
    return load_json(FORMAT(RELEASED_DIR "/stored/%s/run.json", run));
}

TEST(report_gives_back_every_value)
{
    copy_stored();
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(json_t) stored = load_stored(runs[i]);
        g_autoptr(Outcome) report = expect(0, "report old/%s --json", runs[i]);
        check_kept(stored, report->json, runs[i], NULL);
        g_autoptr(json_t) on_disk = load_json(FORMAT("old/%s/run.json", runs[i]));
        check_kept(stored, on_disk, FORMAT("old/%s", runs[i]), NULL);

        const char *scenario = text_at(stored, "results/0/scenario");
        g_autoptr(Outcome) table = expect(0, "report old/%s", runs[i]);
        CHECK_CONTAINS(table->out, scenario);
        CHECK_CONTAINS(test_read(FORMAT("old/%s/report.html", runs[i])), scenario);
    }
    CHECK_CONTAINS(test_read("old/run/report.html"), "planted_leak");
    CHECK_CONTAINS(test_read("old/run/report.html"), "planted_crash");
    CHECK_CONTAINS(test_read("old/watch-application/report.html"), "cl_event");
}

TEST(report_draws_the_plots_again)
{
    if (!need_program("gnuplot"))
        return;
    copy_stored();
    g_autoptr(Outcome) run = CLLEAK("report", "old/dying");
    g_autoptr(Outcome) watched = CLLEAK("report", "old/watch-application");
    CHECK_STATUS(run, 0);
    CHECK_STATUS(watched, 0);
    CHECK_CONTAINS(test_read("old/dying/dying/build.svg"), "<svg");
    CHECK_CONTAINS(test_read("old/watch-application/good/app.svg"), "<svg");
}

/* A better fit may move the figures, but not the verdicts of curves as plain as these. The
 * findings may be worded anew. */
TEST(analyze_reads_the_samples_and_keeps_the_rest)
{
    copy_stored();
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(json_t) stored = load_stored(runs[i]);
        g_autoptr(Outcome) analysis = expect(0, "analyze old/%s --json", runs[i]);
        check_kept(stored, analysis->json, runs[i],
                   EXCEPT("shape", "rate", "steady_rate", "rate_low", "rate_high", "one_time",
                          "settled_at", "end_level", "needs", "findings"));
    }
    g_autoptr(Outcome) run = expect(0, "analyze old/run --json");
    g_autoptr(Outcome) samples = expect(0, "analyze old/ticket/samples.csv --json");
    CHECK_INT(number_at(run->json, "results/0/metrics/heap/rate"), 64);
    CHECK_INT(number_at(samples->json, "results/0/metrics/heap/rate"), 64);
}

TEST(a_run_compares_with_a_fresh_one)
{
    copy_stored();
    record("run versions");
    g_autoptr(Outcome) same = expect(0, "compare old/run run --json");
    check_change(same, "build", "heap", "unchanged");
    check_change(same, "forgets", "heap", "unchanged");
    check_change(same, "context", "heap", "unchanged");
    g_autoptr(Outcome) worse = expect(1, "compare versions:good old/run --json");
    check_change(worse, "build", "heap", "regressed");
    g_autoptr(Outcome) vendor = expect(0, "compare old/ticket versions:fixed --json");
    check_change(vendor, "build", "heap", "fixed");

    g_autoptr(json_t) stored = load_stored("run");
    g_autoptr(json_t) fresh = load_json("run/run.json");
    check_kept(json_at(stored, "options"), json_at(fresh, "options"), "options",
               EXCEPT("max_memory"));
    const char *const paths[] = {"0/verdict",        "0/stacks/0/call",    "0/stop_reason",
                                 "1/verdict",        "1/balances/2/type",  "3/verdict",
                                 "3/failure/signal", "3/failure/phase",    "3/stop_reason",
                                 "4/verdict",        "4/failure/error",    "5/verdict",
                                 "5/stop_reason",    "0/metrics/heap/unit"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const char *path = FORMAT("results/%s", paths[i]);
        check_kept(json_at(stored, path), json_at(fresh, path), path, NULL);
    }
}

TEST(a_watched_run_compares_with_a_fresh_one)
{
    copy_stored();
    record("watch");
    g_autoptr(Outcome) same = expect(0, "compare old/watch-application watch-application --json");
    check_change(same, "app", "cl_event", "unchanged");
    g_autoptr(Outcome) fixed = expect(0, "compare old/watch-application watch-clean --json");
    check_change(fixed, "app", "cl_event", "fixed");
    g_autoptr(Outcome) worse = expect(1, "compare old/watch-clean watch-driver --json");
    check_change(worse, "app", "heap", "regressed");

    const char *const watched[] = {"watch-application", "watch-driver", "watch-clean"};
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) {
        g_autoptr(json_t) stored = load_stored(watched[i]);
        g_autoptr(json_t) fresh = load_json(FORMAT("%s/run.json", watched[i]));
        CHECK_STR(text_at(fresh, "results/0/blame"), text_at(stored, "results/0/blame"));
    }
}

TEST(history_reads_every_run)
{
    copy_stored();
    g_autoptr(Outcome) all = expect(0, "history old --json");
    CHECK_THAT(json_array_size(json_at(all->json, "skipped")) == 0, "skipped: %s", all->err);
    CHECK_INT(number_at(all->json, "runs"), G_N_ELEMENTS(runs) - 1); /* less again.run */

    g_autoptr(Outcome) nights = expect(0, "history old/nightly --json");
    json_t *regressions = json_at(nights->json, "regressions");
    json_t *buffer = find_entry(regressions, "buffer", "heap");
    CHECK_INT(json_array_size(regressions), 2);
    CHECK_STR(text_at(buffer, "last_good/driver_version"), "1.0");
    CHECK_STR(text_at(buffer, "first_bad/run"), "old/nightly/" NIGHT_2);
    CHECK_INT(number_at(buffer, "first_bad/rate"), 128);
    json_t *series = find_entry(json_at(nights->json, "series"), "buffer", "heap");
    CHECK_INT(json_array_size(json_at(series, "points")), 3);
    CHECK_CONTAINS(test_read("old/nightly/history.html"), "buffer");
}

/* Runs are loaded by several threads, and a race among them shows in one process of fifty. */
TEST(history_skips_no_run_however_often_it_is_asked)
{
    copy_stored();
    g_autoptr(Outcome) copy =
        RUN("sh", "-c", "mkdir two; cp -R old/dying two/a; mv old/dying two/b");
    CHECK_STATUS(copy, 0);
    for (int i = 0; i < 150; i++) {
        g_autoptr(Outcome) history = expect(0, "history two --json");
        CHECK_THAT(number_at(history->json, "runs") == 2, "skipped: %s", history->err);
    }
}

TEST(a_ticket_carries_the_stored_result)
{
    const struct {
        const char *run, *scenario, *evidence;
    } tickets[] = {
        {"run", "build", "planted_leak"},          {"run", "forgets", "cl_mem"},
        {"run", "context", "Test Device"},         {"run", "enqueue", "planted_crash"},
        {"run", "buffer", "CL_OUT_OF_RESOURCES"},  {"hang", "context", "planted_hang"},
        {"cases", "release-order", "Test Device"}, {"options", "build", "SETTING"},
        {"ticket", "build", "planted_leak"},       {"watch-application", "app", "app.c"},
        {"watch-driver", "app", "planted_leak"},   {"watch-clean", "app", "Test Device"}};
    copy_stored();
    for (size_t i = 0; i < G_N_ELEMENTS(tickets); i++) {
        g_autoptr(json_t) stored = load_stored(tickets[i].run);
        json_t *result = find_entry(json_at(stored, "results"), tickets[i].scenario, NULL);
        g_autoptr(Outcome) ticket =
            expect(0, "ticket old/%s %s -o %zu --json", tickets[i].run, tickets[i].scenario, i);
        CHECK_STR(text_at(ticket->json, "verdict"), text_at(result, "verdict"));
        CHECK_CONTAINS(test_read(FORMAT("%zu/ticket.md", i)), tickets[i].evidence);
        g_autoptr(json_t) bundled = load_json(FORMAT("%zu/run.json", i));
        check_kept(result, json_at(bundled, "results/0"), tickets[i].run,
                   EXCEPT("samples", "log", "findings", "command", "process", "file"));
        CHECK_STR(test_read(FORMAT("%zu/samples.csv", i)),
                  test_read(FORMAT("old/%s/%s", tickets[i].run, text_at(result, "samples"))));
    }
    CHECK_STR(test_read("8/driver.log"), test_read("old/ticket/driver.log"));
}

TEST(stored_sources_still_build_and_reproduce)
{
    copy_stored();
    record("");
    /* The runs name their drivers by absolute paths. */
    g_autoptr(Outcome) moved = RUN("sed", "-i", FORMAT("s|/opt/released|%s|", test_path(NULL)),
                                   "old/run/run.json", "old/ticket/run.json");
    CHECK_STATUS(moved, 0);
    const char *const results[] = {"ticket build", "run forgets", "run enqueue"};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        g_autoptr(Outcome) ticket =
            expect(0, "ticket old/%s --verify -o %zu --json", results[i], i);
        CHECK_INT(number_at(ticket->json, "verification/reproduced"), 3);
    }
}

static Outcome *next_night(int status, const char *more)
{
    return expect(status,
                  "nightly old/nightly build buffer context --label example -j 1 -n 60 --no-stacks "
                  "--driver test=drivers/nightly --json %s",
                  more);
}

TEST(a_further_night_knows_what_is_accepted_and_what_is_open)
{
    copy_stored();
    record("update");
    g_autoptr(Outcome) night = next_night(1, "--keep 1");
    CHECK(json_is_false(json_at(night->json, "first_night")));
    check_change(night, "build", "heap", "unchanged");
    check_change(night, "buffer", "heap", "regressed");
    check_change(night, "context", "heap", "unchanged");
    json_t *changes = json_at(night->json, "changes");
    CHECK_STR(text_at(find_entry(changes, "build", "heap"), "note"), "reported as bug 1234");
    CHECK_STR(text_at(find_entry(changes, "buffer", "heap"), "old/run"), "old/nightly/" NIGHT_1);

    g_autoptr(json_t) before = load_json(RELEASED_DIR "/stored/nightly/baseline.json");
    g_autoptr(json_t) after = load_json("old/nightly/baseline.json");
    check_kept(before, after, "baseline.json", EXCEPT("latest", "anchors"));
    CHECK(g_file_test("old/nightly/" NIGHT_1 "/run.json", G_FILE_TEST_EXISTS));
    CHECK(g_file_test("old/nightly/" NIGHT_2 "/run.json", G_FILE_TEST_EXISTS));
    CHECK(!g_file_test("old/nightly/" NIGHT_3, G_FILE_TEST_EXISTS));
}

TEST(a_stored_regression_can_be_accepted)
{
    copy_stored();
    record("update");
    g_autoptr(Outcome) accept = expect(0, "accept old/nightly buffer --note known --json");
    json_t *accepted = find_entry(json_at(accept->json, "accepted"), "buffer", "heap");
    CHECK_STR(text_at(accepted, "new/run"), "old/nightly/" NIGHT_3);
    CHECK_INT(number_at(accepted, "new/rate"), 128);

    g_autoptr(Outcome) night = next_night(0, "");
    json_t *changes = json_at(night->json, "changes");
    CHECK_STR(text_at(find_entry(changes, "buffer", "heap"), "note"), "known");
    CHECK_STR(text_at(find_entry(changes, "build", "heap"), "note"), "reported as bug 1234");
}
