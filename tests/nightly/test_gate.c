/* Flaky failures, new causes, footprints and acceptances, through `nightly` on the test driver. */
#include "support/driver.h"
#include "support/program.h"

#define NIGHTLY(...)                                                                               \
    CLLEAK(                                                                                        \
        "nightly", "lab", scenario(), "-n", "100", "--json", "--driver", TEST_DRIVER_ICD, "--env", \
        test_keep(g_strconcat("FLAG=", test_keep(g_canonicalize_filename("flag", NULL)), NULL)),   \
        __VA_ARGS__)
#define PLAIN "--label", "lab"

static const char *scenario(void)
{
    return test_file(
        "own.c",
        "#include <clleak/scenario.h>\n#include <unistd.h>\n"
        "static void *volatile kept;\n"
        "static size_t size(const char *name) { return getenv(name) ? atol(getenv(name)) : 0; }\n"
        "__attribute__((noinline)) static void more(void) { kept = malloc(size(\"MORE\")); }\n"
        "static void setup(struct clleak *t) { kept = malloc(size(\"SETUP\") + 1000000); }\n"
        "static void iterate(struct clleak *t) {\n"
        "  if (t->iteration == 50 && unlink(getenv(\"FLAG\")) == 0) abort();\n"
        "  if (size(\"LEAK\")) kept = malloc(size(\"LEAK\"));\n"
        "  if (size(\"MORE\")) more();\n}\n"
        "const struct clleak_scenario clleak_scenario = {1, .setup = setup, .iterate = "
        "iterate};\n");
}

static int status_of(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    return outcome->status;
}

static const char *history(void)
{
    g_autoptr(Outcome) outcome = CLLEAK("history", "lab");
    return test_keep(g_strdup(outcome->out));
}

TEST(a_crash_that_does_not_repeat_is_red_counted_never_fixed_and_can_be_accepted)
{
    CHECK_INT(status_of(NIGHTLY(PLAIN)), 0);
    test_file("flag", "");
    g_autoptr(Outcome) crashed = NIGHTLY("--junit", "j.xml", PLAIN);
    CHECK_INT(crashed->status, 1);
    CHECK_STR(text_at(crashed->json, "changes/0/flaky/verdict"), "crash");
    CHECK_CONTAINS(test_read("j.xml"), "failures=\"1\"");

    g_autoptr(Outcome) quiet = NIGHTLY(PLAIN);
    CHECK_INT(quiet->status, 0);
    CHECK_LACKS(quiet->out, "\"fixed\"");
    test_file("flag", "");
    CHECK_INT(status_of(NIGHTLY(PLAIN)), 1);
    CHECK_CONTAINS(history(), "it failed in 2 of 3 runs");
    CHECK_CONTAINS(history(), "2 nights failed");

    CHECK_INT(status_of(CLLEAK("accept", "lab", "own", "--note", "bug 7")), 0);
    g_autoptr(Outcome) after = NIGHTLY(PLAIN);
    CHECK_LACKS(after->out, "\"fixed\"");
    test_file("flag", "");
    CHECK_INT(status_of(NIGHTLY(PLAIN)), 0);
    CHECK_CONTAINS(history(), "accepted: bug 7");
    CHECK_LACKS(history(), "fixed  ");
}

TEST(a_small_new_cause_beside_a_large_leak_is_a_regression_until_it_has_gone)
{
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=4096")), 0);
    g_autoptr(Outcome) night = NIGHTLY("--env", "LEAK=4096", "--env", "MORE=16");
    CHECK_INT(night->status, 1);
    CHECK_CONTAINS(night->out, "it leaks in a new place");
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=4096")), 0);
}

TEST(the_footprint_is_a_regression_only_above_its_limit)
{
    CHECK_INT(status_of(NIGHTLY(PLAIN)), 0);
    g_autoptr(Outcome) ungated = NIGHTLY("--env", "SETUP=2000000", PLAIN);
    CHECK_INT(ungated->status, 0);
    CHECK_BETWEEN(number_at(ungated->json, "footprint/new"), 3e6, 3.5e6);
    CHECK_INT(status_of(NIGHTLY("--env", "SETUP=2000000", "--footprint", "300")), 0);
    CHECK_INT(status_of(NIGHTLY("--env", "SETUP=2000000", "--footprint", "50%")), 1);
    CHECK_INT(status_of(NIGHTLY("--env", "SETUP=2000000", "--footprint", "50")), 1);
    CHECK_INT(status_of(NIGHTLY("--footprint", "50")), 0);
    CHECK_INT(status_of(NIGHTLY("--footprint", "half")), 2);
}

TEST(an_acceptance_holds_for_its_driver_and_until_its_day)
{
    CHECK_INT(status_of(NIGHTLY(PLAIN)), 0);
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=64", PLAIN)), 1);
    CHECK_INT(status_of(CLLEAK("accept", "lab", "--driver", "another")), 2);
    CHECK_INT(status_of(CLLEAK("accept", "lab", "--until", "2001-01-01")), 2);
    CHECK_INT(status_of(CLLEAK("accept", "lab", "--until", "soon")), 2);
    CHECK_INT(status_of(CLLEAK("accept", "lab", "--driver", "Test*", "--until", "2999-01-01")), 0);
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=64", PLAIN)), 0);
    CHECK_CONTAINS(history(), "accepted until 2999-01-01");

    g_autoptr(GString) baseline = g_string_new(test_read("lab/baseline.json"));
    g_string_replace(baseline, "2999-01-01", "2001-01-01", 0);
    test_file("lab/baseline.json", baseline->str);
    g_autoptr(Outcome) expired = NIGHTLY("--env", "LEAK=64", PLAIN);
    CHECK_INT(expired->status, 1);
    CHECK_CONTAINS(expired->out, "the acceptance of own has expired");
}

TEST(history_leads_with_causes_and_shows_a_leak_that_came_back)
{
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=64")), 0);
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=0")), 0);
    CHECK_CONTAINS(history(), "past");
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=64")), 1);
    CHECK_CONTAINS(history(), "and came back on");
    g_autoptr(Outcome) json = CLLEAK("history", "lab", "--json");
    CHECK(json_is_true(json_at(json->json, "causes/0/current")));
    CHECK_INT(number_at(json->json, "causes/0/runs"), 2);
}

TEST(a_fixed_bug_keeps_its_note_also_once_another_is_accepted)
{
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=0")), 0);
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=64")), 1);
    CHECK_INT(status_of(CLLEAK("accept", "lab", "own", "--note", "bug 7")), 0);
    CHECK_INT(status_of(NIGHTLY("--env", "LEAK=0")), 0);
    CHECK_CONTAINS(history(), "note: bug 7");
    g_autoptr(Outcome) last = NIGHTLY("--env", "MORE=32");
    CHECK_INT(last->status, 1);
    /* The acceptance is moved into the second in which the last night started. */
    g_autoptr(GRegex) time = g_regex_new("\"accepted\": ?\"\\K[^\"]+", 0, 0, NULL);
    CHECK(g_regex_match(time, test_read("lab/baseline.json"), 0, NULL));
    test_file("lab/baseline.json", test_keep(g_regex_replace_literal(
                                       time, test_read("lab/baseline.json"), -1, 0,
                                       text_at(last->json, "changes/0/new/started"), 0, NULL)));
    g_autoptr(Outcome) open = CLLEAK("history", "lab", "--json");
    CHECK(json_is_null(json_at(open->json, "regressions/0/occurrences/1/note")));
    CHECK_INT(status_of(CLLEAK("accept", "lab", "own", "--note", "bug 8")), 0);
    g_autoptr(Outcome) json = CLLEAK("history", "lab", "--json");
    CHECK_STR(text_at(json->json, "regressions/0/occurrences/0/note"), "bug 7");
    CHECK_STR(text_at(json->json, "regressions/0/occurrences/1/note"), "bug 8");
}
