/* What commit 7653bfd stored opens, whole. */
#include "released/released.h"

#define NIGHT "finds/2025-01-05T07-00-24Z"
#define FIND "found-retain-mem-object"

static const char *const runs[] = {"frames-events", "frames-heap", "frames-driver",
                                   "causes",        "reduced",     "explored",
                                   "processes",     NIGHT,         (NIGHT "/explore.run")};

/* Causes are found as a run is opened. A night's search was stored with none, and the id of a crash
 * was stored with its call in it. */
static json_t *load_stored(const char *run)
{
    g_autoptr(GString) text = g_string_new(test_read(FORMAT(STORED_7653BFD "/%s/run.json", run)));
    g_string_replace(text, "d07d5d3a91", "a72bcd42ff", 0);
    json_t *stored = json_loads(text->str, 0, NULL);
    if (g_str_has_suffix(run, "/explore.run"))
        json_object_del(stored, "causes");
    return stored;
}

/* The title of a cause is worded anew whenever a run is opened. */
TEST(report_gives_back_every_value)
{
    copy_stored_7653bfd();
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(json_t) stored = load_stored(runs[i]);
        g_autoptr(Outcome) report = expect(0, "report old/%s --json", runs[i]);
        check_kept(stored, report->json, runs[i], EXCEPT("title"));
        g_autoptr(json_t) released = load_json(FORMAT(STORED_7653BFD "/%s/run.json", runs[i]));
        g_autoptr(json_t) on_disk = load_json(FORMAT("old/%s/run.json", runs[i]));
        check_kept(released, on_disk, FORMAT("old/%s", runs[i]), NULL);

        outcome_free(expect(0, "report old/%s", runs[i]));
        CHECK(g_file_test(FORMAT("old/%s/report.html", runs[i]), G_FILE_TEST_EXISTS));
    }
}

/* A better fit may move the figures, but not the verdicts or blames of curves as plain as these. */
TEST(analyze_reads_the_samples_and_keeps_the_rest)
{
    copy_stored_7653bfd();
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(json_t) stored = load_stored(runs[i]);
        g_autoptr(Outcome) analysis = expect(0, "analyze old/%s --json", runs[i]);
        check_kept(stored, analysis->json, runs[i],
                   EXCEPT("shape", "rate", "steady_rate", "rate_low", "rate_high", "one_time",
                          "settled_at", "end_level", "needs", "leaked", "findings", "title"));
    }
    g_autoptr(Outcome) watched = expect(0, "analyze old/frames-driver --json");
    g_autoptr(Outcome) log = expect(0, "analyze old/processes --json");
    CHECK_INT(number_at(watched->json, "results/0/metrics/heap/rate"), 48);
    CHECK_INT(number_at(log->json, "results/0/metrics/rss/rate"), 8192);
}

TEST(each_run_compares_with_a_fresh_one)
{
    const struct {
        const char *run, *scenario, *metric;
    } leaks[] = {{"frames-events", "frames", "cl_event"}, {"frames-heap", "frames", "heap"},
                 {"frames-driver", "frames", "heap"},     {"causes", "build", "heap"},
                 {"causes", "forgets", "heap"},           {"processes", "ps.csv: pid 4121", "rss"}};
    copy_stored_7653bfd();
    record("frames causes processes");
    for (size_t i = 0; i < G_N_ELEMENTS(leaks); i++) {
        const char *run = leaks[i].run;
        g_autoptr(Outcome) same = expect(0, "compare old/%s %s --json", run, run);
        check_change(same, leaks[i].scenario, leaks[i].metric, "unchanged");

        g_autoptr(json_t) stored = load_stored(run);
        g_autoptr(json_t) fresh = load_json(FORMAT("%s/run.json", run));
        json_t *before = find_entry(json_at(stored, "results"), leaks[i].scenario, NULL);
        json_t *now = find_entry(json_at(fresh, "results"), leaks[i].scenario, NULL);
        const char *const keys[] = {"verdict", "blame", "culprit", "causes"};
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
            if (json_at(before, keys[k]))
                check_kept(json_at(before, keys[k]), json_at(now, keys[k]),
                           FORMAT("%s/%s/%s", run, leaks[i].scenario, keys[k]), NULL);
    }
    g_autoptr(Outcome) worse = expect(1, "compare old/frames-heap frames-events --json");
    check_change(worse, "frames", "cl_event", "regressed");
}

TEST(a_find_compares_with_a_run_of_its_source)
{
    copy_stored_7653bfd();
    record("retaining");
    g_autoptr(json_t) stored = load_stored("explored");
    outcome_free(expect(0, "run old/explored/%s -n 50 --driver drivers/retaining -o again",
                        text_at(stored, "results/0/source")));
    g_autoptr(Outcome) same = expect(0, "compare old/explored again --json");
    check_change(same, text_at(stored, "results/0/scenario"), "heap", "unchanged");
}

TEST(a_search_runs_again_though_its_finds_have_no_closing_comment)
{
    copy_stored_7653bfd();
    record("retaining");
    g_autoptr(json_t) stored = load_stored("explored");
    outcome_free(expect(0, "run old/explored -n 50 --driver drivers/retaining -o again"));
    g_autoptr(Outcome) same = expect(0, "compare old/explored again --json");
    check_change(same, text_at(stored, "results/0/scenario"), "heap", "unchanged");
}

TEST(history_reads_every_run_that_has_a_date)
{
    copy_stored_7653bfd();
    g_autoptr(Outcome) all = expect(0, "history old --json");
    /* A log does not say when it was taken, and a search is a part of its night. */
    CHECK_THAT(json_array_size(json_at(all->json, "skipped")) == 1, "skipped: %s", all->err);
    CHECK_STR(text_at(all->json, "skipped/0/run"), "old/processes");
    CHECK_INT(number_at(all->json, "runs"), G_N_ELEMENTS(runs) - 2);

    g_autoptr(Outcome) nights = expect(0, "history old/finds --json");
    g_autoptr(json_t) night = load_stored(NIGHT);
    CHECK_INT(json_array_size(json_at(nights->json, "causes")), 1);
    CHECK_STR(text_at(nights->json, "causes/0/id"), text_at(night, "causes/0/id"));
}

TEST(a_ticket_carries_each_stored_result)
{
    copy_stored_7653bfd();
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(json_t) stored = load_stored(runs[i]);
        for (size_t r = 0; r < json_array_size(json_at(stored, "results")); r++) {
            json_t *result = json_array_get(json_at(stored, "results"), r);
            const char *dir = FORMAT("ticket-%zu-%zu", i, r);
            g_autoptr(Outcome) ticket = expect(0, "ticket old/%s '%s' -o %s --json", runs[i],
                                               text_at(result, "scenario"), dir);
            CHECK_STR(text_at(ticket->json, "verdict"), text_at(result, "verdict"));
            g_autoptr(json_t) bundled = load_json(FORMAT("%s/run.json", dir));
            check_kept(result, json_at(bundled, "results/0"), runs[i],
                       EXCEPT("samples", "log", "findings", "command", "process", "file",
                              "phase_names", "phases"));
            CHECK_STR(test_read(FORMAT("%s/samples.csv", dir)),
                      test_read(FORMAT("old/%s/%s", runs[i], text_at(result, "samples"))));
        }
    }
}

/* The runs name their drivers by absolute paths. */
static void move_here(const char *run)
{
    g_autoptr(Outcome) moved = RUN("sed", "-i", FORMAT("s|/opt/released|%s|", test_path(NULL)),
                                   FORMAT("old/%s/run.json", run));
    CHECK_STATUS(moved, 0);
}

TEST(explored_and_reduced_sources_still_build_and_reproduce)
{
    copy_stored_7653bfd();
    record("building retaining");
    const char *const found[] = {"explored", "reduced"};
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++) {
        move_here(found[i]);
        g_autoptr(json_t) stored = load_stored(found[i]);
        g_autoptr(Outcome) ticket = expect(0, "ticket old/%s %s --verify -o %zu --json", found[i],
                                           text_at(stored, "results/0/scenario"), i);
        CHECK_INT(number_at(ticket->json, "verification/reproduced"), 3);
    }
}

/* `reduce` knows a fault by its offsets in the driver, and they differ from one build of the test
 * driver to the next. So the stored result takes the key that holds them from a fresh one. */
static void take_offsets(const char *run, const char *scenario, const char *key)
{
    const char *path = FORMAT("old/%s/run.json", run);
    g_autoptr(json_t) stored = load_json(path);
    g_autoptr(json_t) fresh = load_json(FORMAT("%s/run.json", run));
    json_t *value = json_at(find_entry(json_at(fresh, "results"), scenario, NULL), key);
    CHECK(json_object_set(find_entry(json_at(stored, "results"), scenario, NULL), key, value) == 0);
    CHECK(json_dump_file(stored, path, JSON_INDENT(1)) == 0);
}

TEST(a_stored_scenario_and_a_stored_program_can_be_reduced)
{
    copy_stored_7653bfd();
    record("causes frames");
    take_offsets("causes", "enqueue", "failure");
    take_offsets("frames-driver", "frames", "stacks");
    move_here("causes");
    move_here("frames-driver");
    g_autoptr(Outcome) crash = expect(0, "reduce old/causes enqueue -o crash --json");
    CHECK_STR(text_at(crash->json, "results/0/verdict"), "crash");
    g_autoptr(Outcome) leak = expect(0, "reduce old/frames-driver frames -o leak --json");
    CHECK_INT(number_at(leak->json, "results/0/metrics/heap/rate"), 48);
}

TEST(a_further_night_measures_the_stored_find_which_can_be_accepted)
{
    copy_stored_7653bfd();
    record("retaining");
    g_autoptr(Outcome) night = expect(0, "nightly old/finds context --label example -j 1 -n 60 "
                                         "--driver retaining=drivers/retaining --json");
    CHECK(json_is_false(json_at(night->json, "first_night")));
    check_change(night, "context", "heap", "unchanged");
    check_change(night, FIND, "heap", "unchanged");

    g_autoptr(json_t) before = load_json(STORED_7653BFD "/finds/baseline.json");
    g_autoptr(json_t) after = load_json("old/finds/baseline.json");
    check_kept(before, after, "baseline.json", EXCEPT("latest", "anchors"));

    g_autoptr(Outcome) accept = expect(0, "accept old/finds " FIND " --note known --json");
    CHECK_STR(text_at(find_entry(json_at(accept->json, "accepted"), FIND, NULL), "note"), "known");
}
