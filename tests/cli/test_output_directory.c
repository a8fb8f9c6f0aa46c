/* A command that fails leaves the empty directory that the user gave it with -o. */
#include "support/driver.h"
#include "support/program.h"

#include <unistd.h>

#define DRIVER "--driver", TEST_DRIVER_ICD
#define EXAMPLE (BUILD_DIR "/tests/explain/valgrind-example")
#define SAMPLE (SOURCE_DIR "/tests/explain/logs/other-driver.log")

#define CHECK_FAILS_AND_LEAVES_IT(...)                                                             \
    do {                                                                                           \
        CHECK(g_mkdir_with_parents("mine", 0777) == 0);                                            \
        g_autoptr(Outcome) outcome = CLLEAK(__VA_ARGS__);                                          \
        CHECK_THAT(outcome->status >= 2, "%s", outcome->err);                                      \
        CHECK_THAT(rmdir("mine") == 0, "it is gone or not empty after: %s", outcome->err);         \
    } while (0)

TEST(commands_that_measure)
{
    CHECK_FAILS_AND_LEAVES_IT("run", "-o", "mine", DRIVER, test_file("bad.c", "no C"));
    CHECK_FAILS_AND_LEAVES_IT("run", "-o", "mine", DRIVER, "--", "./missing");
    CHECK_FAILS_AND_LEAVES_IT("watch", "-o", "mine", DRIVER, "--", "./missing");
    CHECK_FAILS_AND_LEAVES_IT("explore", "-o", "mine", "--driver", "missing.icd");
    CHECK_FAILS_AND_LEAVES_IT("explain", SAMPLE, "-o", "mine", "--driver", "missing.icd");
}

TEST(commands_that_read_a_run)
{
    g_autoptr(Outcome) stored = CLLEAK("analyze", test_file("log", "heap\n1\n2\n3\n"), "-o", "run");
    CHECK_STATUS(stored, 0);
    CHECK_FAILS_AND_LEAVES_IT("reduce", "run", "log", "-o", "mine");
    CHECK_FAILS_AND_LEAVES_IT("report", "missing", "-o", "mine");
    CHECK_FAILS_AND_LEAVES_IT("compare", "run", "missing", "-o", "mine");
    CHECK_FAILS_AND_LEAVES_IT("ticket", "run", "missing", "-o", "mine");
}

TEST(reduce_after_it_has_begun_to_write)
{
    if (!need_program(EXAMPLE))
        return;
    CHECK(symlink(EXAMPLE, "app") == 0);
    g_autoptr(Outcome) watched =
        CLLEAK("watch", "-o", "run", DRIVER, "--env", TEST_FAULT("leak=4096@clBuildProgram"), "--",
               "./app", "300");
    CHECK_CONTAINS(watched->out, "blame: driver");
    CHECK(unlink("app") == 0);
    CHECK_FAILS_AND_LEAVES_IT("reduce", "run", "app", "-o", "mine");
}
