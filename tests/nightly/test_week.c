/* `nightly` and `accept` on the test driver. */
#include "store/store.h"
#include "support/driver.h"
#include "support/program.h"
#include "util/util.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Without PATH there is no gnuplot, whose start would be most of a night's time. */
#define NIGHTLY_ON(driver)                                                                         \
    "env", "PATH=/nowhere", CLLEAK_PROGRAM, "nightly", "lab", "context", "buffer", "-n", "300",    \
        "--no-stacks", "--json", "--driver", driver
#define NIGHTLY(...) RUN(NIGHTLY_ON(TEST_DRIVER_ICD), __VA_ARGS__)

#define VERSION_2 "--env", "CLLEAK_TEST_VERSION=2", "--env", "CLLEAK_TEST_DEVICE=Renamed"
#define KNOWN_LEAK "--env", TEST_FAULT("leak=64@clCreateContext")
#define NEW_LEAK "--env", TEST_FAULT("leak=64@clCreateContext,leak=856@clCreateBuffer")

/* Takes the outcome. Returns "STATUS scenario:change ...", without what is unchanged or added. */
static const char *news(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d", outcome->status);
    for (size_t i = 0; i < json_array_size(json_at(outcome->json, "changes")); i++) {
        json_t *change = json_array_get(json_at(outcome->json, "changes"), i);
        if (g_strv_contains((const char *const[]){"regressed", "fixed", "removed", NULL},
                            text_at(change, "change")))
            g_string_append_printf(text, " %s:%s", text_at(change, "scenario"),
                                   text_at(change, "change"));
    }
    return test_keep(g_string_free(text, FALSE));
}

static GPid start(const char *const *argv)
{
    g_auto(GStrv) words = g_strdupv((char **)argv);
    GPid pid = 0;
    CHECK(g_spawn_async(NULL, words, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                            G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                        NULL, NULL, &pid, NULL));
    return pid;
}
#define START(...) start((const char *const[]){__VA_ARGS__, NULL})

static int finish(GPid pid)
{
    int status = 0;
    CHECK(waitpid(pid, &status, 0) == pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static guint count_nights(void)
{
    g_autoptr(GPtrArray) names = nights_list("lab");
    return names->len;
}

static const char *night_path(guint index)
{
    g_autoptr(GPtrArray) names = nights_list("lab");
    return test_keep(g_build_filename("lab", index < names->len ? names->pdata[index] : "-", NULL));
}

/* The night is stopped once it has stored one result, while its second scenario hangs. */
static int stop_half_way(int signal)
{
    const guint index = count_nights();
    const GPid pid =
        START(NIGHTLY_ON(TEST_DRIVER_ICD), "-j", "1", "--env", TEST_FAULT("hang@clCreateBuffer"));
    for (int tries = 0; tries < 3000; tries++) {
        g_autoptr(Run) run = store_load(night_path(index), NULL);
        if (run && run->results->len > 0)
            break;
        g_usleep(10 * 1000);
    }
    CHECK(pid > 0 && kill(pid, signal) == 0);
    return finish(pid);
}

TEST(a_week)
{
    CHECK_STR(news(NIGHTLY(KNOWN_LEAK)), "0");
    CHECK_STR(news(NIGHTLY(KNOWN_LEAK)), "0");
    CHECK_STR(news(NIGHTLY(VERSION_2, NEW_LEAK, "--junit", "j.xml")), "1 buffer:regressed");
    CHECK_CONTAINS(test_read("j.xml"), "failures=\"1\"");
    CHECK(store_is_run(test_keep(g_build_filename(night_path(2), "again.run", NULL))));

    const char *baseline = test_read("lab/baseline.json");
    CHECK_INT(stop_half_way(SIGKILL), -1);
    CHECK_STR(news(RUN(NIGHTLY_ON("gone.icd"), "--junit", "j.xml")), "3");
    CHECK_CONTAINS(test_read("j.xml"), "gone.icd");
    CHECK_STR(test_read("lab/baseline.json"), baseline);
    CHECK_STR(news(NIGHTLY(VERSION_2, NEW_LEAK)), "1 buffer:regressed");

    CHECK_STR(news(CLLEAK("accept", "lab", "nosuch")), "2");
    CHECK_STR(news(CLLEAK("accept", "lab", "buffer", "--note", "bug 1234")), "0");
    CHECK_STR(news(NIGHTLY(VERSION_2, NEW_LEAK, "--markdown", "s.md")), "0");
    CHECK_CONTAINS(test_read("s.md"), "bug 1234");
    CHECK_STR(news(NIGHTLY(VERSION_2, KNOWN_LEAK)), "0 buffer:fixed");
    CHECK_STR(news(NIGHTLY(VERSION_2, NEW_LEAK)), "1 buffer:regressed");

    const char *page = test_read("lab/history.html");
    CHECK_CONTAINS(page, "7 runs");
    CHECK_CONTAINS(page, test_keep(g_strconcat(night_path(3), " is unfinished", NULL)));
    const char *link = test_keep(g_strdup_printf("first in</span> <a href=\"%s/compare.html\"",
                                                 night_path(2) + strlen("lab/")));
    CHECK_CONTAINS(page, link);
    CHECK_CONTAINS(page,
                   test_keep(g_strconcat(night_path(0) + strlen("lab/"), "/report.html", NULL)));
    CHECK_STR(news(RUN("env", "PATH=", CLLEAK_PROGRAM, "history", "lab", "-o", "elsewhere")), "0");
    CHECK_CONTAINS(test_read("elsewhere/history.html"),
                   test_keep(g_strconcat("/", night_path(2), "/compare.html\"", NULL)));
}

TEST(a_first_night_that_is_stopped_is_no_baseline)
{
    CHECK_INT(stop_half_way(SIGTERM), 3);
    CHECK_STR(news(CLLEAK("accept", "lab")), "2");
    g_autoptr(Outcome) first = NIGHTLY(NEW_LEAK);
    CHECK_STATUS(first, 0);
    CHECK(json_is_true(json_at(first->json, "first_night")));
}

TEST(a_lost_device_is_never_green_until_it_is_accepted)
{
    CHECK_STR(news(NIGHTLY("--device", "all", "--env", "CLLEAK_TEST_DEVICES=2")), "0");
    g_autoptr(Outcome) lost = NIGHTLY("--device", "all", NEW_LEAK, "--junit", "j.xml");
    CHECK_STATUS(lost, 3);
    CHECK_CONTAINS(text_at(lost->json, "lost/0"), "Second Device");
    CHECK_CONTAINS(test_read("j.xml"), "errors=\"1\"");
    g_autoptr(Outcome) accepted = CLLEAK("accept", "lab");
    CHECK_CONTAINS(accepted->out, "Second Device");
    CHECK_STR(news(NIGHTLY("--device", "all", NEW_LEAK)), "0");
}

TEST(overlapping_jobs_take_turns)
{
    const GPid jobs[] = {START(NIGHTLY_ON(TEST_DRIVER_ICD)), START(NIGHTLY_ON(TEST_DRIVER_ICD))};
    CHECK_INT(finish(jobs[0]), 0);
    CHECK_INT(finish(jobs[1]), 0);
    CHECK_CONTAINS(test_read(test_keep(g_build_filename(night_path(0), "night.json", NULL))),
                   "\"first_night\": true");
    CHECK_CONTAINS(test_read(test_keep(g_build_filename(night_path(1), "night.json", NULL))),
                   "\"first_night\": false");
}

static void backdate(const char *dir)
{
    g_autoptr(Run) run = store_load(dir, NULL);
    if (!CHECK(run))
        return;
    g_free(run->started);
    run->started = g_strdup("2020-01-01T00:00:00Z");
    CHECK(store_save(run, NULL));
}

TEST(pruning_spares_the_baseline_and_whatever_is_not_a_night)
{
    for (int night = 0; night < 3; night++)
        CHECK_STR(news(NIGHTLY(KNOWN_LEAK)), "0");
    const char *first = night_path(0), *old = night_path(1), *recent = night_path(2);
    backdate(first);
    backdate(old);
    CHECK_STR(news(RUN("cp", "-r", old, "elsewhere")), "0");
    CHECK(symlink("../elsewhere", "lab/link") == 0);
    test_file("lab/mine/run.json", test_read("elsewhere/run.json"));

    CHECK_STR(news(NIGHTLY(KNOWN_LEAK, "--keep", "soon")), "2");
    CHECK_STR(news(NIGHTLY(KNOWN_LEAK, "--keep", "30")), "0");
    CHECK(!g_file_test(old, G_FILE_TEST_EXISTS));
    CHECK(store_is_run(first) && store_is_run(recent));
    CHECK(store_is_run("lab/link") && store_is_run("lab/mine"));
}

TEST(a_damaged_baseline_is_never_replaced_in_silence)
{
    static const char *const damaged[] = {
        "",
        "{\"format\": 2, \"devices\": []}",
        "{\"format\": 1, \"devices\": [{\"scenarios\": [{\"anchors\": [], \"open\": []}]}]}",
        ("{\"format\": 1, \"devices\": [{\"scenarios\": [{\"open\": [], \"anchors\": "
         "[{\"run\": \"../x\", \"result\": 0, \"scenario\": \"buffer\"}]}]}]}"),
    };
    CHECK_STR(news(NIGHTLY(KNOWN_LEAK)), "0");
    CHECK_STR(news(NIGHTLY(KNOWN_LEAK)), "0");
    const char *sound = test_read("lab/baseline.json");
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
        test_file("lab/baseline.json", damaged[i]);
        g_autoptr(Outcome) refused = NIGHTLY(KNOWN_LEAK);
        CHECK_STATUS(refused, 2);
        CHECK_CONTAINS(refused->err, "lab/baseline.json");
    }
    test_file("lab/baseline.json", sound);
    CHECK(remove_tree(night_path(0)));
    CHECK_STR(news(NIGHTLY(KNOWN_LEAK)), "3");
    CHECK_STR(news(CLLEAK("accept", "lab")), "0");
    CHECK_STR(news(NIGHTLY(NEW_LEAK)), "1 buffer:regressed");
}
