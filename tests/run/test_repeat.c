/* `run --repeat` and `run --bisect`. */
#include "support/driver.h"
#include "support/program.h"

#define ON(faults) "--driver", TEST_DRIVER_ICD, "--env", TEST_FAULT(faults), "-n", "100"

static int status_of(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    return outcome->status;
}

TEST(failures_are_counted_and_the_first_is_kept)
{
    g_setenv("COUNTER", test_path("counter"), TRUE);
    test_file("racy.c",
              "#include <clleak/scenario.h>\n"
              "static void iterate(struct clleak *t) {\n"
              "    if (t->iteration != 1) return;\n"
              "    FILE *file = fopen(getenv(\"COUNTER\"), \"a\");\n"
              "    fputc('x', file), fflush(file);\n"
              "    if (ftell(file) == 2) abort();\n"
              "    fclose(file);\n}\n"
              "const struct clleak_scenario clleak_scenario = {1, .iterate = iterate};\n");
    g_autoptr(Outcome) once = CLLEAK("run", "racy.c", ON(""), "--no-stacks", "--repeat", "4",
                                     "--fail-on", "crash", "-o", "a");
    CHECK_STATUS(once, 1);
    CHECK_CONTAINS(once->out, "failed 1 of 4");
    CHECK_INT(status_of(CLLEAK("run", "racy.c", ON(""), "--repeat", "4", "-o", "b")), 0);
    g_autoptr(Outcome) came = CLLEAK("compare", "b", "a");
    CHECK_STATUS(came, 3);
    CHECK_CONTAINS(came->out, "failed 0 of 4");
    g_autoptr(Outcome) went = CLLEAK("compare", "a", "b", "--json");
    CHECK_STATUS(went, 0);
    CHECK_STR(text_at(went->json, "changes/0/change"), "inconclusive");
}

TEST(a_new_crash_is_a_regression_once_it_repeats)
{
    status_of(CLLEAK("run", "build", ON(""), "--repeat", "3", "-o", "good"));
    status_of(CLLEAK("run", "build", ON("crash@clBuildProgram:9"), "-o", "once"));
    status_of(
        CLLEAK("run", "build", ON("crash@clBuildProgram:9"), "--repeat", "3", "-o", "always"));
    CHECK_INT(status_of(CLLEAK("compare", "good", "once")), 3);
    CHECK_INT(status_of(CLLEAK("compare", "good", "always")), 1);
    CHECK_INT(status_of(CLLEAK("run", "build", "--repeat", "0")), 2);
}

#define BISECT(...) status_of(CLLEAK("run", "--bisect", __VA_ARGS__))

TEST(a_commit_that_cannot_be_measured_is_skipped)
{
    CHECK_INT(BISECT("build", ON("")), 0);
    CHECK_INT(BISECT("build", ON("leak=64@clBuildProgram")), 1);
    CHECK_INT(BISECT("build", ON("crash@clBuildProgram:9")), 1);
    CHECK_INT(BISECT("build", ON("crash@clBuildProgram:2"), "--fail-on", "leak"), 125);
    CHECK_INT(BISECT("build", ON("leak=64@clBuildProgram"), "--fail-on", "crash"), 0);
    CHECK_INT(BISECT("build", ON("fail=-5@clBuildProgram")), 125);
    CHECK_INT(BISECT("build", "svm", ON("")), 125);
    CHECK_INT(BISECT("build", "--driver", TEST_DRIVER_ICD, "-n", "2"), 125);
    CHECK_INT(BISECT("build", "--driver", "not-built.so"), 125);
}
