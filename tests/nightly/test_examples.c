/* The shipped timer and workflow, checked by their consumers' own tools and by running them. */
#include "support/driver.h"
#include "support/program.h"

#define EXAMPLE(name) (SOURCE_DIR "/scripts/examples/" name)

TEST(the_systemd_units_verify)
{
    if (!need_program("systemd-analyze"))
        return;
    g_autoptr(Outcome) verify = RUN("systemd-analyze", "verify", EXAMPLE("clleak-nightly.service"),
                                    EXAMPLE("clleak-nightly.timer"));
    CHECK_STATUS(verify, 0);
    CHECK_LACKS(verify->err, "clleak-nightly");
}

TEST(the_workflow_passes_actionlint)
{
    if (!need_program("actionlint"))
        return;
    g_autoptr(Outcome) lint = RUN("actionlint", EXAMPLE("github-nightly.yml"));
    CHECK_STATUS(lint, 0);
    CHECK_STR(lint->out, "");
}

/* Runs the shell command of the workflow's step of that name, with `more` after it. One scenario
 * stands for `all`. */
static int run_step(const char *name, const char *more)
{
    const char *pattern = test_keep(
        g_strdup_printf("- name: %s\\n(?s:.*?) run: (?:>\\n)?(.*\\n(?: {10}.*\\n)*)", name));
    g_auto(GStrv) parts =
        g_regex_split_simple(pattern, test_read(EXAMPLE("github-nightly.yml")), 0, 0);
    if (!CHECK(parts[0] && parts[1]))
        return -1;
    g_autoptr(GString) command = g_string_new(g_strdelimit(parts[1], "\n", ' '));
    g_string_replace(command, " run all ", " run lifecycle ", 1);
    g_autoptr(Outcome) step =
        RUN("env", "RUNNER_TEMP=.", "GITHUB_STEP_SUMMARY=summary.md", "DRIVER=test=1",
            "SCENARIO=all", "NOTE=bug 12", "sh", "-ec", g_string_append(command, more)->str);
    return step->status;
}

static void install_driver(const char *fault)
{
    const char *script = "rm -rf driver pull-request; mkdir -p build/bin; ln -sf \"$0\" build/bin";
    g_autoptr(Outcome) checkout = RUN("sh", "-ec", script, CLLEAK_PROGRAM);
    CHECK_STATUS(checkout, 0);
    TEST_DRIVER_COPY("driver", fault);
}

TEST(the_workflow_gates_a_pull_request_with_its_known_file)
{
    test_file("scripts/examples/known.txt", test_read(EXAMPLE("known.txt")));
    install_driver(TEST_FAULT("leak@clBuildProgram"));
    CHECK_INT(run_step("Gate the pull request", "-n 100"), 1);
    g_autoptr(Outcome) accepted = CLLEAK("accept", "pull-request", "--known",
                                         "scripts/examples/known.txt", "--note", "bug 12");
    CHECK_STATUS(accepted, 0);
    install_driver(TEST_FAULT("leak@clBuildProgram"));
    CHECK_INT(run_step("Gate the pull request", "-n 100"), 0);
    CHECK_CONTAINS(test_read("summary.md"), "known: bug 12");
    install_driver(TEST_FAULT("leak@clBuildProgram,leak@clCreateKernel"));
    CHECK_INT(run_step("Gate the pull request", "-n 100"), 1);
    CHECK_CONTAINS(test_read("clleak.xml"), "failures=\"1\"");
}

TEST(the_workflow_measures_nights_and_accepts_a_regression)
{
    const char *briefly = "buffer -n 100 --no-stacks";
    install_driver(TEST_FAULT(""));
    CHECK_INT(run_step("Measure", briefly), 0);
    install_driver(TEST_FAULT("leak@clCreateBuffer"));
    CHECK_INT(run_step("Measure", briefly), 1);
    CHECK_INT(run_step("Accept", ""), 0);
    CHECK_CONTAINS(test_read("nights/baseline.json"), "bug 12");
}
