/* A file of known causes, through the commands that take it. */
#include "analysis/causes.h"
#include "analysis/gate.h"
#include "store/store.h"
#include "support/driver.h"
#include "support/program.h"
#include "support/runs.h"

#define OLD "leak=64@clBuildProgram"
#define BOTH OLD ",leak=32@clCreateKernel"
#define ON(faults)                                                                                 \
    "lifecycle", "--driver", TEST_DRIVER_ICD, "--env", TEST_FAULT(faults), "-n", "100"
#define GATED(faults, ...)                                                                         \
    CLLEAK("run", ON(faults), "--fail-on", "leak,crash", "--known", "k", __VA_ARGS__)

static int status_of(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    return outcome->status;
}

/* Measures into "old", and returns the id of its cause. */
static const char *old_leak(void)
{
    g_autoptr(Outcome) run = CLLEAK("run", ON(OLD), "--json", "-o", "old");
    return test_keep(g_strdup(text_at(run->json, "causes/0/id")));
}

static void write_known(const char *id, const char *rest)
{
    test_file("k", test_keep(g_strconcat("# ours\n", id, rest, NULL)));
}

TEST(a_known_cause_passes_with_its_note_and_a_new_one_beside_it_fails)
{
    const char *id = old_leak();
    CHECK_INT(status_of(CLLEAK("accept", "old", "beef", "--known", "k")), 2);
    for (int twice = 0; twice < 2; twice++)
        CHECK_INT(status_of(CLLEAK("accept", "old", id, "--known", "k", "--note", "bug 12")), 0);
    CHECK_STR(test_read("k"), test_keep(g_strconcat(id, "  bug 12\n", NULL)));

    g_autoptr(Outcome) same = GATED(OLD, "--junit", "j.xml", "-o", "same");
    CHECK_STATUS(same, 0);
    CHECK_CONTAINS(same->out, "known: bug 12");
    CHECK_CONTAINS(test_read("same/run.json"), "\"known\": \"bug 12\"");
    CHECK_CONTAINS(test_read("j.xml"), "failures=\"0\"");
    g_autoptr(Outcome) report = CLLEAK("report", "same");
    CHECK_CONTAINS(report->out, "known: bug 12");
    CHECK_CONTAINS(test_read("same/report.html"), "known: bug 12");
    CHECK_INT(status_of(GATED(BOTH, "-o", "both")), 1);

    g_autoptr(Outcome) gone = GATED("", "--markdown", "s.md", "-o", "gone");
    CHECK_STATUS(gone, 0);
    CHECK_CONTAINS(gone->err, "k: line 1: no result shows the cause");
    CHECK_CONTAINS(test_read("gone/report.html"), "k: line 1: no result shows the cause");
    CHECK_CONTAINS(test_read("s.md"), "no result shows the cause");
    g_autoptr(Outcome) stale =
        CLLEAK("compare", "old", "gone", "--known", "k", "--markdown", "c.md");
    CHECK_STATUS(stale, 0);
    CHECK_CONTAINS(test_read("c.md"), "no result shows the cause");

    g_autoptr(Outcome) came = CLLEAK("compare", "gone", "old", "--known", "k", "--json");
    CHECK_STATUS(came, 0);
    CHECK_STR(text_at(came->json, "changes/0/change"), "known");
    CHECK_STR(text_at(came->json, "came/0/id"), id);
    g_autoptr(Outcome) more = CLLEAK("compare", "old", "both", "--known", "k", "--json");
    CHECK_STATUS(more, 1);
    CHECK_INT(json_array_size(json_at(more->json, "came")), 1);
    CHECK_STR(text_at(more->json, "came/0/call"), "clCreateKernel");
    g_autoptr(Outcome) went = CLLEAK("compare", "old", "gone");
    CHECK_CONTAINS(went->out, "From test-1.0 to test-1.0 on Test Device, lifecycle got fixed.");
    CHECK_CONTAINS(went->out, id);

    CHECK_INT(status_of(CLLEAK("ticket", "old", id, "-o", "t")), 0);
    CHECK_CONTAINS(test_read("t/ticket.md"), "leaks 64 B");
    g_autoptr(Outcome) smaller =
        CLLEAK("ticket", "both", text_at(more->json, "came/0/id"), "-o", "u");
    CHECK_STATUS(smaller, 2);
    CHECK_CONTAINS(smaller->err, id);
}

TEST(a_known_leak_that_grows_is_a_regression_but_not_one_that_another_known_leak_joins)
{
    old_leak();
    status_of(CLLEAK("run", ON(BOTH), "-o", "both"));
    status_of(CLLEAK("run", ON("leak=640@clBuildProgram"), "-o", "more"));
    CHECK_INT(status_of(CLLEAK("accept", "both", "--known", "k")), 0);
    CHECK_INT(status_of(CLLEAK("compare", "old", "both", "--known", "k")), 0);
    g_autoptr(Outcome) grew = CLLEAK("compare", "old", "more", "--known", "k");
    CHECK_STATUS(grew, 1);
    CHECK_CONTAINS(grew->out, "its cause is known, but it leaks faster than before");
}

TEST(a_line_holds_only_on_its_driver_and_until_its_day)
{
    const char *id = old_leak();
    write_known(id, " driver=Test* until=2999-01-01");
    CHECK_INT(status_of(GATED(OLD, "-o", "a")), 0);
    write_known(id, " driver=other");
    CHECK_INT(status_of(GATED(OLD, "-o", "b")), 1);
    write_known(id, " until=2001-01-01 soon");
    g_autoptr(Outcome) late = GATED(OLD, "-o", "c");
    CHECK_STATUS(late, 1);
    CHECK_CONTAINS(late->err, "until 2001-01-01, which has passed");
}

TEST(a_known_crash_excuses_no_leak)
{
    status_of(CLLEAK("run", ON("crash@clCreateKernel:90"), "-o", "r"));
    CHECK_INT(status_of(CLLEAK("accept", "r", "--known", "k")), 0);
    CHECK_INT(status_of(GATED("crash@clCreateKernel:90", "-o", "a")), 0);
    CHECK_INT(status_of(GATED("crash@clCreateKernel:90," OLD, "-o", "b")), 1);
}

TEST(a_night_is_green_while_its_regression_is_listed_or_once_its_id_is_accepted)
{
    const char *id = old_leak();
    write_known(id, "");
    CHECK_INT(status_of(CLLEAK("nightly", "n", ON(""))), 0);
    CHECK_INT(status_of(CLLEAK("nightly", "n", ON(OLD), "--known", "k")), 0);
    CHECK_INT(status_of(CLLEAK("nightly", "n", ON(OLD))), 1);
    CHECK_INT(status_of(CLLEAK("accept", "n", id)), 0);
    CHECK_INT(status_of(CLLEAK("nightly", "n", ON(OLD))), 0);
}

TEST(another_metric_that_leaks_beside_a_known_cause_has_to_be_named)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    made_metric(result, "fds", GROWTH_LEAK, 1, 1);
    causes_assign(run);
    g_auto(GStrv) others = known_uncaused_metrics((RunResult){run, result});
    if (!CHECK(g_strv_length(others) == 1))
        return;
    for (int named = 0; named < 2; named++) {
        write_known(result->causes[0],
                    named ? test_keep(g_strconcat(" also=", *others, NULL)) : "");
        g_autoptr(GPtrArray) known = store_load_known("k", NULL);
        known_mark_run(known, run);
        CHECK_INT(result->leaks_are_known, named);
    }
}

TEST(a_malformed_line_is_refused_with_its_number)
{
    const char *const lines[] = {
        "bug 12",       "ab12 until=soon", "ab12 until=2027-02-30",  "ab12 drivers=x",
        "ab12 driver=", "ab12 driver = x", "ab12 driver=a driver=b", "ab12 a bug until=2027-01-01"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        write_known(lines[i], "\n");
        g_autoptr(GError) error = NULL;
        CHECK(!store_load_known("k", &error));
        CHECK_CONTAINS(error ? error->message : lines[i], "k: line 2: ");
    }
    CHECK_INT(status_of(GATED("", "-o", "r")), 2);

    test_file("k", "\xef\xbb\xbf# ours\r\n\r\n\tab12\tdriver=x*  see https://bugs/?id=1 #2\r\n");
    g_autoptr(GPtrArray) known = store_load_known("k", NULL);
    if (CHECK(known && known->len == 1))
        CHECK_STR(((KnownCause *)known->pdata[0])->note, "see https://bugs/?id=1 #2");
}
