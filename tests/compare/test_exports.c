#include "analysis/compare/compare.h"
#include "present/compare/compare.h"
#include "present/junit.h"
#include "present/run/run.h"
#include "support/program.h"
#include "support/runs.h"

#include <string.h>

static const char HOSTILE[] = "<b>\"&|*x*\033[2J\n]]>\xff";

static const char *xpath(const char *xml, const char *expression)
{
    g_autoptr(Outcome) outcome = RUN("xmllint", "--xpath", expression, test_file("j.xml", xml));
    CHECK_STATUS(outcome, 0);
    return test_keep(g_strchomp(g_strdup(outcome->out)));
}

static Run *mixed_run(const char *device, double rate)
{
    Run *run = made_run("lab", 1);
    made_driver(run, "acme-7.1", "Acme", "7.1", device);
    made_result(run, "queue", 0)->seconds = 1.5;
    made_result(run, "buffer", rate);
    made_failure(made_result(run, "build", 0), VERDICT_CRASH, PHASE_SETUP);
    made_unsupported(made_result(run, "image", 0));
    return run;
}

TEST(a_run_is_a_suite_with_a_case_for_each_result)
{
    if (!need_program("xmllint"))
        return;
    g_autoptr(Run) run = mixed_run("Rocket 1.0", 64);
    const char *xml = test_keep(junit_of_run(run, &(Gate){.tolerate = 0}));
    CHECK_STR(xpath(xml, "concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, "
                         "//testsuite/@skipped)"),
              "4111");
    CHECK_STR(xpath(xml, "string(//testcase[1]/@classname)"), "acme-7_1.Rocket 1_0");
    CHECK_STR(xpath(xml, "string(//testcase[1]/@time)"), "1.500");
    CHECK_CONTAINS(xpath(xml, "string(//testcase[@name='buffer']/failure/@message)"), "64 B");
    CHECK_CONTAINS(xpath(xml, "string(//testcase[@name='buffer']/failure)"), "64 B");
    CHECK_CONTAINS(xpath(xml, "string(//testcase[@name='build']/error)"), "a planted fault");
    CHECK_CONTAINS(xpath(xml, "string(//testcase[@name='image']/skipped)"), "no images");
}

TEST(a_comparison_fails_only_on_what_changed)
{
    if (!need_program("xmllint"))
        return;
    g_autoptr(Run) old = mixed_run(HOSTILE, 64);
    g_autoptr(Run) new = mixed_run(HOSTILE, 96);
    g_autoptr(Comparison) same =
        compare_selections((RunSelection){old, NULL}, (RunSelection){old, NULL});
    CHECK_STR(xpath(test_keep(junit_of_comparison(same)), "count(//failure|//error)"), "0");
    g_autoptr(Comparison) worse =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    const char *xml = test_keep(junit_of_comparison(worse));
    CHECK_STR(xpath(xml, "string(//testcase[failure]/@name)"), "buffer");
    CHECK_STR(xpath(xml, "count(//failure|//error)"), "1");
    CHECK_STR(xpath(test_keep(junit_of_error(HOSTILE)), "count(//testcase/error)"), "1");
}

TEST(other_peoples_text_stays_text)
{
    g_autoptr(Run) old = mixed_run(HOSTILE, 0);
    g_autoptr(Run) new = mixed_run(HOSTILE, 0);
    made_result(old, HOSTILE, 0);
    made_result(new, HOSTILE, 8);
    g_autoptr(Comparison) comparison =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    g_autoptr(Document) document = document_new(HOSTILE);
    compare_fill_document(document, comparison);
    report_add_summary(document, new);
    const char *markdown = test_keep(document_job_summary(document));
    CHECK(g_utf8_validate(markdown, -1, NULL));
    CHECK_CONTAINS(markdown, "| **regressed** | \\<b\\>\"\\&\\|\\*x\\* ");
    CHECK_LACKS(markdown, "<b>");
    CHECK_LACKS(markdown, "\033");
}

TEST(a_summary_never_outgrows_what_github_takes)
{
    g_autoptr(Run) run = mixed_run("Rocket", 64);
    g_autofree char *name = g_strnfill(1000, 'x');
    for (int i = 0; i < 1100; i++)
        made_result(run, name, 0);
    g_autoptr(Document) document = document_new("big");
    report_add_summary(document, run);
    const char *markdown = test_keep(document_job_summary(document));
    CHECK_BETWEEN(strlen(markdown), 200 * 1024, 1024 * 1024);
    CHECK_CONTAINS(markdown, "| buffer | **leak** |");
    CHECK(g_str_has_suffix(markdown, "|\n\nThe rest does not fit in a job summary.\n\n"));
}

static const char *compared(const Run *old, const Run *new)
{
    g_autoptr(Comparison) comparison =
        compare_selections((RunSelection){old, NULL}, (RunSelection){new, NULL});
    g_autoptr(Document) document = document_new("compared");
    compare_fill_document(document, comparison);
    return test_keep(document_markdown(document));
}

TEST(a_change_shows_both_rates_and_whose_leak_it_is)
{
    g_autoptr(Run) clean = made_simple_run("1", 1, 0);
    g_autoptr(Run) old = made_simple_run("2", 2, 64);
    g_autoptr(Run) new = made_simple_run("3", 3, 96);
    Result *before = old->results->pdata[0], *after = new->results->pdata[0];
    before->blame = BLAME_DRIVER;
    after->blame = BLAME_BOTH;
    CHECK_CONTAINS(compared(clean, old), "| heap | no leak | leak of 64 B | driver |");
    CHECK_CONTAINS(compared(old, clean), "| heap | leak of 64 B | no leak | driver |");
    CHECK_CONTAINS(compared(old, new), "| driver, now both |");

    made_metric(before, "cl_mem", GROWTH_FLAT, 0, 0)->unit = UNIT_COUNT;
    made_metric(after, "cl_mem", GROWTH_LEAK, 0.25, 0.25)->unit = UNIT_COUNT;
    CHECK_CONTAINS(compared(old, new), "| no leak | leak of 1 every 4 iterations |");
}
