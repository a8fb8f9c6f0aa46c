/* Old nights are packed, and lose nothing by it. */
#include "store/store.h"
#include "support/driver.h"
#include "support/program.h"
#include "support/runs.h"

#include <sys/stat.h>

#define NIGHTLY(...)                                                                               \
    RUN("env", "PATH=/nowhere", CLLEAK_PROGRAM, "nightly", "lab", "build", "--no-stacks",          \
        "--driver", test_keep(g_strconcat("d=", TEST_DRIVER_ICD, NULL)), "--env",                  \
        TEST_FAULT("leak=64@clBuildProgram,print@clBuildProgram/100"), __VA_ARGS__)

static void succeeds(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    CHECK_STATUS(outcome, 0);
}

static const char *in_night(guint index, const char *file)
{
    g_autoptr(GPtrArray) names = nights_list("lab");
    return test_keep(g_build_filename("lab", names->pdata[index], file, NULL));
}

static double size_of(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? (double)info.st_size : -1;
}

TEST(an_old_night_is_packed_and_opens_whole)
{
    succeeds(NIGHTLY("-n", "3000"));
    const char *old = in_night(0, NULL), *csv = in_night(0, "d/build.csv");
    const char *samples = test_read(csv), *log = test_read(in_night(0, "d/build.log"));
    const double plain_size = size_of(csv);
    g_autoptr(Outcome) before = CLLEAK("analyze", old, "--json");
    test_file(in_night(0, "d/build.png"), "a plot");
    test_file(in_night(0, "d/mine.csv"), "not clleak's");
    succeeds(NIGHTLY("-n", "100"));

    const char *packed = in_night(0, "d/build.csv.delta.bz2");
    CHECK(size_of(csv) < 0 && size_of(in_night(0, "d/build.png")) < 0);
    CHECK_BETWEEN(size_of(packed), 1, plain_size / 14);
    CHECK(size_of(in_night(0, "d/mine.csv")) > 0 && size_of(in_night(1, "d/build.csv")) > 0);
    g_autoptr(Outcome) after = CLLEAK("analyze", old, "--json");
    CHECK_STATUS(after, 0);
    CHECK_STR(after->out, before->out);
    succeeds(RUN("env", "PATH=", CLLEAK_PROGRAM, "report", old));
    succeeds(RUN("env", "PATH=", CLLEAK_PROGRAM, "ticket", old, "build", "-o", "t"));
    CHECK_STR(test_read("t/samples.csv"), samples);
    CHECK_STR(test_read("t/driver.log"), log);

    succeeds(RUN("truncate", "-s", "-20", packed));
    g_autoptr(Outcome) damaged = CLLEAK("analyze", old);
    CHECK_STATUS(damaged, 2);
    CHECK_CONTAINS(damaged->err, "is damaged");
}

TEST(packing_that_was_killed_or_could_not_write_loses_nothing)
{
    succeeds(NIGHTLY("-n", "100"));
    const char *old = in_night(0, NULL), *csv = in_night(0, "d/build.csv");
    const char *packed = in_night(0, "d/build.csv.delta.bz2"), *samples = test_read(csv);
    g_mkdir_with_parents(packed, 0777); /* no file can take its place */
    g_autoptr(Outcome) blocked = NIGHTLY("-n", "100");
    CHECK_STATUS(blocked, 0);
    CHECK_CONTAINS(blocked->err, "is not packed yet");
    CHECK_STR(test_read(csv), samples);

    remove(packed);
    test_file(packed, "BZh9 and no more");
    succeeds(CLLEAK("analyze", old));
    succeeds(NIGHTLY("-n", "100"));
    g_autoptr(Run) run = store_load(old, NULL);
    CHECK(size_of(csv) < 0);
    CHECK_STR(test_keep(store_read_text(run, "d/build.csv", LARGEST_SAMPLES, NULL)), samples);
}

TEST(any_table_comes_back_byte_for_byte_or_stays_plain)
{
    static const struct {
        const char *text;
        bool is_packed;
    } tables[] = {
        {"iteration,7\n0,\n1,-9223372036854775808\n2,9223372036854775807\n2.5,1e+20", true},
        {"iteration,heap\r\n0,5\r\n", true},
        {"iteration,heap\n007,-\n1,99999999999999999999\n", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        CHECK(archive_pack(test_file("a.csv", tables[i].text), NULL));
        CHECK_INT(size_of("a.csv") < 0, tables[i].is_packed);
        CHECK_STR(test_keep(store_read_text(&(Run){.dir = (char *)"."}, "a.csv", 1000, NULL)),
                  tables[i].text);
    }
}

TEST(a_run_that_is_huge_or_has_huge_figures_opens_again)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 1e25);
    g_free(run->dir);
    run->dir = g_strdup("r");
    run->options.max_memory = G_MAXUINT64;
    ((Result *)run->results->pdata[0])->reason = g_strnfill(65 << 20, 'x');
    CHECK(store_save(run, NULL));
    g_autoptr(Run) again = store_load("r", NULL);
    if (CHECK(again))
        CHECK_BETWEEN(result_leak_rate(again->results->pdata[0], "heap"), 1e18, 1e18);
}
