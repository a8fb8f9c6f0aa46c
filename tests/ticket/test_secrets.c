/* Every planted secret holds "s3cr3t", and no file of a ticket may. */
#include "support/driver.h"
#include "support/program.h"

#define APP (BUILD_DIR "/tests/watch/app")
#define LEAKY(fault)                                                                               \
    test_keep(g_strconcat("d=", TEST_DRIVER_COPY("s3cr3t-dir", TEST_FAULT(fault)), NULL))
#define SETTINGS                                                                                   \
    "--env", "MINE=s3cr3t-1", "--env", "POCL_TOKEN=s3cr3t-2", "--env", "GPU_DB=db://me:s3cr3t@db", \
        "--env", "POCL_DEVICES=basic"

static void succeeds(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    CHECK_STATUS(outcome, 0);
}

/* The ticket is still a run that opens. */
static const char *note_without_secrets(Outcome *ticket)
{
    succeeds(ticket);
    succeeds(RUN("grep", "-rq", "s3cr3t", "r"));
    succeeds(RUN("gunzip", "t.tar.gz"));
    g_autoptr(Outcome) found = RUN("grep", "-rao", ".\\{0,40\\}s3cr3t", "t", "t.tar");
    CHECK_STR(found->out, "");
    succeeds(CLLEAK("report", "t"));
    CHECK_CONTAINS(test_read("t/ticket.md"), "POCL_DEVICES=basic");
    return test_read("t/ticket.md");
}

TEST(a_watched_command_gives_nothing_away_and_is_unconfirmed)
{
    g_setenv("POCL_INHERITED", "/home/staff/s3cr3t", TRUE);
    succeeds(CLLEAK("watch", "--driver", LEAKY("leak=48@clEnqueueNDRangeKernel"), SETTINGS,
                    "--mine", "s3cr3t-dir", "-o", "r", "--", "env", "TOKEN=s3cr3t-3", "sh", "-c",
                    "echo $TOKEN >&2; exec \"$0\" 2000 --password=s3cr3t-4", APP));
    const char *note = note_without_secrets(CLLEAK("ticket", "r", "app", "-o", "t"));
    CHECK_CONTAINS(note, "# Unconfirmed: leak of 48 B");
    CHECK_CONTAINS(note, "also set POCL_INHERITED, MINE, POCL_TOKEN, GPU_DB;");
}

TEST(a_repeated_program_is_named_without_its_arguments)
{
    test_file("s3cr3t-src/main.c",
              "#include <CL/cl.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
              "void *volatile lost; /* s3cr3t-5 */\n"
              "int main(int argc, char **argv) {\n"
              "    cl_uint count;\n    fputs(argv[1], stderr);\n    lost = malloc(64);\n"
              "    return clGetPlatformIDs(0, NULL, &count);\n}\n");
    succeeds(CLLEAK("run", "--driver", LEAKY("leak@clGetPlatformInfo"), SETTINGS, "--cflags",
                    "-DKEY=s3cr3t-3", "-n", "50", "-o", "r", "--", "s3cr3t-src/main.c",
                    "--password=s3cr3t-4"));
    note_without_secrets(CLLEAK("ticket", "-o", "t", "r", "main --password=s3cr3t-4"));
}

TEST(what_a_users_scenario_prints_stays_out)
{
    g_setenv("INHERITED", "s3cr3t-3", TRUE);
    test_file("talks.c", "#include <clleak/scenario.h>\n"
                         "static void iterate(struct clleak *t) {\n"
                         "    fputs(getenv(\"INHERITED\"), stderr);\n"
                         "    clleak_expect(t, 0, getenv(\"MINE\"));\n}\n"
                         "const struct clleak_scenario clleak_scenario = {.version = 1,\n"
                         "    .summary = \"talks\", .iterate = iterate};\n");
    outcome_free(CLLEAK("run", "talks.c", "--driver", LEAKY(""), SETTINGS, "-n", "20", "-o", "r"));
    const char *note = note_without_secrets(CLLEAK("ticket", "r", "talks", "--verify", "-o", "t"));
    CHECK_CONTAINS(note, "WITHHELD");
}

TEST(a_drivers_log_comes_without_the_values_that_it_repeats)
{
    succeeds(CLLEAK("run", "build", "--driver", LEAKY("crash@clBuildProgram:9"), SETTINGS,
                    "--cflags", "-DKEY=s3cr3t-3", "-o", "r"));
    succeeds(RUN("sed", "-i", "s,\"samples\":,\"log\": \"d/build.log\"\\, &,", "r/run.json"));
    test_file("r/d/build.log", "assertion failed: s3cr3t-1 db://me:s3cr3t@db /home/staff/s3cr3t\n");
    const char *note = note_without_secrets(CLLEAK("ticket", "r", "build", "-o", "t"));
    CHECK_CONTAINS(note, "assertion failed: WITHHELD WITHHELD ~\n");
}

TEST(a_reduced_run_names_its_other_variables_without_their_values)
{
    succeeds(CLLEAK("run", "build", "--driver", TEST_DRIVER_ICD, "--env",
                    TEST_FAULT("leak=64@clBuildProgram"), "--env", "MINE=s3cr3t", "-n", "100", "-o",
                    "r"));
    g_autoptr(Outcome) small = CLLEAK("reduce", "r", "build", "--json", "-o", "small");
    CHECK_STR(text_at(small->json, "options/withheld/1"), "MINE");
    g_autoptr(Outcome) found = RUN("grep", "-rl", "s3cr3t", "small");
    CHECK_STR(found->out, "");
}
