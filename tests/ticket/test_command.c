/* `clleak ticket` on runs that clleak made of the test driver. */
#include "support/driver.h"
#include "support/program.h"
#include "util/util.h"

#define LEAKS "CLLEAK_TEST_FAULT=leak=64@clBuildProgram"

static void succeeds(Outcome *outcome)
{
    CHECK_STATUS(outcome, 0);
    outcome_free(outcome);
}

static void refuses(Outcome *outcome, int status, const char *cause)
{
    CHECK_STATUS(outcome, status);
    CHECK_CONTAINS(outcome->err, cause);
    CHECK(!g_file_test("t", G_FILE_TEST_EXISTS));
    outcome_free(outcome);
}

static void measure(const char *scenario, const char *fault)
{
    succeeds(CLLEAK("run", scenario, "--driver", TEST_DRIVER_ICD, "--env", fault, "-n", "100", "-o",
                    "r"));
}

static const char *verified_note(const char *scenario)
{
    succeeds(CLLEAK("ticket", "r", scenario, "--verify", "-o", "t"));
    return test_read("t/ticket.md");
}

static const char *named(const char *name, const char *prefix)
{
    return test_keep(g_strconcat(name, "=", prefix, NULL));
}

TEST(a_leak_gets_a_whole_ticket)
{
    const char *good = TEST_DRIVER_COPY("good", "CLLEAK_TEST_VERSION=1.9");
    const char *bad = TEST_DRIVER_COPY("bad", "CLLEAK_TEST_VERSION=1.10", LEAKS);
    succeeds(CLLEAK("run", "build", "--driver", named("good", good), "--driver", named("bad", bad),
                    "-n", "100", "-o", "r"));
    refuses(CLLEAK("ticket", "r", "build", "-o", "t"), 2, "--driver: good, bad");
    g_autoptr(Outcome) made = CLLEAK("ticket", "r", "build", "--driver", "bad", "--baseline",
                                     "r:good", "--verify", "--json", "-o", "t");
    CHECK_STATUS(made, 0);
    CHECK_INT(number_at(made->json, "verification/reproduced"), 3);
    CHECK_STR(text_at(made->json, "last_good"), "1.9");
    CHECK_CONTAINS(made->err, "cc repro.c -lOpenCL");
    CHECK_CONTAINS(made->err, "run 3 of 3 reproduced it");

    const char *note = test_read("t/ticket.md");
    CHECK_CONTAINS(note, "# Test Platform 1.10 leaks 64 B of live heap per build");
    CHECK_CONTAINS(note, "**Last good version:** Test Platform 1.9.");
    CHECK_CONTAINS(note, "3 of 3 runs");
    CHECK_CONTAINS(note, "LEAK: still growing");
    CHECK_CONTAINS(note, "planted_leak");
    CHECK_CONTAINS(note, "**Blame:** driver (");
    CHECK_LACKS(note, "\n> ");
    CHECK_CONTAINS(note, "They balance.");
    CHECK_CONTAINS(note, "| Test Platform 1.9 | Test Device |");
    CHECK_STR(test_read("t/samples.csv"), test_read("r/bad/build.csv"));

    g_mkdir_with_parents("vendor", 0777);
    succeeds(RUN("tar", "-xzf", "t.tar.gz", "-C", "vendor"));
    succeeds(RUN("diff", "-r", "t", "vendor/clleak-build"));
    g_autoptr(Outcome) fix = CLLEAK("compare", "vendor/clleak-build", "r:good", "--json");
    CHECK_STR(text_at(fix->json, "changes/0/change"), "fixed");

    succeeds(CLLEAK("ticket", "r", "build", "--driver", "bad", "--baseline", "r:bad", "-o", "u"));
    CHECK_CONTAINS(test_read("u/ticket.md"), "**Last good version:** Not known.");
    succeeds(CLLEAK("ticket", "r", "build", "--driver", "bad", "-o", "v"));
    CHECK_CONTAINS(test_read("v/ticket.md"), "**Last good version:** Test Platform 1.9.");
}

TEST(without_verify_nothing_is_run_and_nothing_is_overwritten)
{
    const char *driver = TEST_DRIVER_COPY("gone", LEAKS);
    succeeds(CLLEAK("run", "build", "--driver", driver, "-n", "100", "--no-stacks", "-o", "r"));
    remove_tree(driver);
    refuses(CLLEAK("ticket", "r", "build", "--verify", "-o", "t"), 3, "cannot verify");
    refuses(CLLEAK("ticket", "r", "buffer", "-o", "t"), 2, "it has: build");
    refuses(CLLEAK("ticket", "r", "build"), 2, "-o DIR");
    refuses(CLLEAK("ticket", "r", "build", "-o", "r"), 2, "never overwritten");
    test_file("t.tar.gz", "mine");
    refuses(CLLEAK("ticket", "r", "build", "-o", "t/"), 2, "t.tar.gz already exists");
    CHECK_STR(test_read("t.tar.gz"), "mine");

    succeeds(RUN("env", "PATH=", CLLEAK_PROGRAM, "ticket", "r", "build", "-o", "u"));
    CHECK_CONTAINS(test_read("u/ticket.md"), "was not built or run");
    CHECK_LACKS(test_read("u/ticket.md"), "plot.png");
}

TEST(a_driver_with_debug_information_has_its_lines_in_the_terminal)
{
    g_autoptr(Outcome) run =
        CLLEAK("run", "build", "--driver", TEST_DRIVER_ICD, "--env", LEAKS, "-n", "100", "-o", "r");
    CHECK(g_regex_match_simple("in its source: faults.c:\\d+, called from \\w+\\.c:\\d+", run->out,
                               0, 0));
}

TEST(a_crash_gets_its_backtrace)
{
    measure("build", TEST_FAULT("crash@clBuildProgram:37"));
    const char *note = verified_note("build");
    CHECK_CONTAINS(note, "# Crash (SIGSEGV) in clBuildProgram on Test Platform 1.0");
    CHECK_CONTAINS(note, "planted_crash");
    CHECK_CONTAINS(note, "3 of 3 runs");
}

TEST(a_hang_gets_its_backtrace)
{
    succeeds(CLLEAK("run", "build", "--driver", TEST_DRIVER_ICD, "--env",
                    TEST_FAULT("hang@clBuildProgram:5"), "--timeout", "1", "-o", "r"));
    succeeds(CLLEAK("ticket", "r", "build", "-o", "t"));
    CHECK_CONTAINS(test_read("t/ticket.md"), "planted_hang");
    CHECK_CONTAINS(test_read("t/repro.c"), "#define REPRO_TIMEOUT 1 ");
}

TEST(an_error_in_setup_is_reproduced)
{
    measure("enqueue", TEST_FAULT("fail=-5@clBuildProgram"));
    const char *note = verified_note("enqueue");
    CHECK_CONTAINS(note, "# clBuildProgram returns CL_OUT_OF_RESOURCES");
    CHECK_CONTAINS(note, "3 of 3 runs");
}

TEST(a_clean_result_gets_the_opposite_note)
{
    measure("build", TEST_FAULT("step@clBuildProgram:3"));
    const char *note = verified_note("build");
    CHECK_CONTAINS(note, "is a one-time allocation");
    CHECK_CONTAINS(note, "no leak above");
    CHECK_CONTAINS(note, "0 of 3 runs");
    CHECK_LACKS(note, "Last good");
}

TEST(results_without_a_verdict_are_not_filed)
{
    succeeds(CLLEAK("run", "build", "svm", "--driver", TEST_DRIVER_ICD, "--env", LEAKS, "-n", "2",
                    "-o", "r"));
    refuses(CLLEAK("ticket", "r", "svm", "-o", "t"), 2, "unsupported");
    succeeds(CLLEAK("ticket", "r", "build", "-o", "t"));
    CHECK_CONTAINS(test_read("t/ticket.md"), "# Inconclusive, not ready to file");
}

TEST(a_users_own_leak_is_not_blamed_on_the_driver_and_names_nobody)
{
    const char *home = test_path("den");
    const char *scenario = test_file(
        "den/zelda-test.c",
        "#include <clleak/scenario.h>\n/* By Zelda. */\nextern const char zelda_cl[];\n"
        "static void iterate(struct clleak *t) {\n"
        "    if (t->iteration == 1) printf(\"zelda@rig7 %s %s\\n\", getenv(\"WHERE\"), zelda_cl);\n"
        "    clCreateBuffer(t->context, 0, BYTES, NULL, NULL);\n}\n"
        "const struct clleak_scenario clleak_scenario = {.version = 1, .summary = \"zelda's\",\n"
        "    .setup = clleak_open, .iterate = iterate, .teardown = clleak_close};\n");
    test_file("den/zelda.cl", "__kernel void zelda(void) {}\n");
    succeeds(CLLEAK("run", scenario, "--driver", named("zelda", TEST_DRIVER_COPY("den/drv", NULL)),
                    "--cflags", "-DBYTES=64", "--env", named("WHERE", home), "--label", "rig7",
                    "-n", "100", "-o", "r"));
    succeeds(RUN("env", named("HOME", home), "USER=zelda", CLLEAK_PROGRAM, "ticket", "r", scenario,
                 "--verify", "-o", "t"));
    const char *note = test_read("t/ticket.md");
    CHECK_CONTAINS(note, "# Fix the caller first");
    CHECK_CONTAINS(note, "They do not balance.");
    CHECK_CONTAINS(note, "cc -DBYTES=64 repro.c -lOpenCL");
    CHECK_CONTAINS(note, "3 of 3 runs");
    CHECK_STR(test_read("t/driver.log"), "");
    succeeds(RUN("gunzip", "t.tar.gz"));
    g_autoptr(Outcome) found = RUN("grep", "-rliF", "-ezelda", "-erig7", "-e", home, "t", "t.tar");
    CHECK_STR(found->out, "");
    g_autoptr(Outcome) owners = RUN("tar", "-tvf", "t.tar");
    CHECK_CONTAINS(owners->out, " 0/0 ");
}

TEST(hostile_names_stay_text)
{
    const char *driver = TEST_DRIVER_COPY("odd", "CLLEAK_TEST_DEVICE=a|b\n# c", LEAKS,
                                          "CLLEAK_TEST_PLATFORM=<script>`x` @me _y_ */ \"\n../");
    succeeds(CLLEAK("run", "build", "--driver", driver, "--env", "MINE=private", "--env",
                    "POCL_A=$(x)\n```\n# d", "-n", "100", "--no-stacks", "-o", "r"));
    const char *note = verified_note("build");
    CHECK_CONTAINS(note, "3 of 3 runs");
    CHECK_CONTAINS(note, " on \\<script\\>\\`x\\` @");
    CHECK_LACKS(note, "<script>");
    CHECK_LACKS(note, "@me");
    CHECK_CONTAINS(note, "**device:** a\\|b \\# c (cpu)\n");
    CHECK_CONTAINS(note, "```sh\ncc repro.c -lOpenCL\n./a.out\n");
    CHECK_CONTAINS(note, "also set MINE, POCL_A;");
    CHECK_LACKS(note, "private");
    CHECK_LACKS(test_read("t/run.json"), "private");
    CHECK_LACKS(note, "$(x)");
}

TEST(a_watched_applications_own_leak_is_called_that)
{
    succeeds(CLLEAK("watch", "--driver", TEST_DRIVER_ICD, "-o", "r", "--",
                    (BUILD_DIR "/tests/watch/app"), "500", "event"));
    refuses(CLLEAK("ticket", "r", "app", "--verify", "-o", "t"), 2, "no scenario to build");
    succeeds(CLLEAK("ticket", "r", "app", "-o", "t"));
    const char *note = test_read("t/ticket.md");
    CHECK_CONTAINS(note, "# Fix the caller first");
    CHECK_CONTAINS(note, "```sh\napp\n");
    CHECK_CONTAINS(note, "never released\n\n<details open><summary>1 cl_event per");
    CHECK_CONTAINS(note, "via clEnqueueNDRangeKernel</summary>");
    CHECK(!g_file_test("t/repro.c", G_FILE_TEST_EXISTS));
}

TEST(a_newer_clean_version_is_named_as_the_fix)
{
    const char *bad = TEST_DRIVER_COPY("bad", "CLLEAK_TEST_VERSION=1.9", LEAKS);
    const char *good = TEST_DRIVER_COPY("good", "CLLEAK_TEST_VERSION=1.10");
    succeeds(CLLEAK("run", "build", "--driver", named("bad", bad), "--driver", named("good", good),
                    "-n", "100", "-o", "r"));
    succeeds(CLLEAK("ticket", "r", "build", "--driver", "bad", "-o", "t"));
    CHECK_CONTAINS(test_read("t/ticket.md"), "**Already fixed in:** Test Platform 1.10");
}

TEST(a_nightly_directory_gives_its_latest_night)
{
    for (int night = 0; night < 2; night++)
        outcome_free(CLLEAK("nightly", "n", "build", "--driver", TEST_DRIVER_ICD, "-n", "100",
                            "--env", night ? LEAKS : "CLLEAK_TEST_FAULT=", "--env",
                            night ? "CLLEAK_TEST_VERSION=2.0" : "CLLEAK_TEST_VERSION=1.0"));
    succeeds(CLLEAK("ticket", "n", "build", "-o", "t"));
    CHECK_CONTAINS(test_read("t/ticket.md"), "leaks 64 B");
    CHECK_CONTAINS(test_read("t/ticket.md"), "**Last good version:** Test Platform 1.0.");
}
