/* Descriptors, threads, and memory that the allocator keeps. */
#include "support/measured.h"
#include "support/watching.h"

#define RESOURCES (BUILD_DIR "/tests/watch/resources")

static void check_site(const Outcome *run, const char *type, const char *call)
{
    const json_t *sites = json_at(run->json, "results/0/inventory");
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(sites); i++) {
        json_t *site = json_array_get(sites, i);
        if (g_strcmp0(text_at(site, "type"), type) != 0)
            continue;
        CHECK_STR(text_at(site, "call"), call);
        CHECK(json_array_size(json_at(site, "frames")) > 1);
        found++;
    }
    CHECK_INT(found, 1);
}

TEST(a_descriptor_that_the_application_forgets_has_its_line)
{
    g_autoptr(Outcome) run = WATCH(APP, "200", "fds");
    CHECK_RESULT(run, "leak", "application");
    check_site(run, "fds", "open");
    CHECK_CONTAINS(findings_of(run), app_line("fds"));
}

TEST(threads_that_end_and_descriptors_that_are_closed_are_not_named)
{
    g_autoptr(Outcome) run = WATCH(RESOURCES, "threads");
    CHECK_RESULT(run, "leak", "application");
    check_site(run, "threads", "pthread_create");
    CHECK_CONTAINS(findings_of(run), "threads, from resources.c:");
    CHECK_INT(json_array_size(json_at(run->json, "results/0/reasons")), 1);
}

TEST(what_a_call_leaks_is_the_drivers)
{
    g_autoptr(Outcome) fds = WATCH("--env", TEST_FAULT("fds@clFinish"), RESOURCES);
    CHECK_RESULT(fds, "leak", "driver");
    check_site(fds, "fds", "clFinish");
    g_autoptr(Outcome) threads = WATCH("--env", TEST_FAULT("threads@clFinish"), RESOURCES);
    CHECK_RESULT(threads, "leak", "driver");
    check_site(threads, "threads", "clFinish");
}

TEST(a_thread_for_each_queue_that_is_kept_is_not_the_drivers)
{
    g_autoptr(Outcome) run =
        WATCH("--env", TEST_FAULT("threads@clCreateCommandQueue"), RESOURCES, "queues");
    CHECK_RESULT(run, "leak", "application");
}

/* While the limit on the size of files is 0, no stack can be logged. */
TEST(a_scenario_of_the_users_is_cleared_of_the_drivers_descriptors)
{
    const char *path = test_file(
        "own.c", "#include <clleak/scenario.h>\n#include <signal.h>\n#include <sys/resource.h>\n"
                 "static void iterate(struct clleak *t) {\n"
                 "  struct rlimit old; getrlimit(RLIMIT_FSIZE, &old); signal(SIGXFSZ, SIG_IGN);\n"
                 "  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, old.rlim_max});\n"
                 "  clFinish(t->queue); setrlimit(RLIMIT_FSIZE, &old); }\n"
                 "const struct clleak_scenario clleak_scenario = {1, .setup = clleak_open,\n"
                 "  .iterate = iterate, .teardown = clleak_close};\n");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "200", "--env", TEST_FAULT("fds@clFinish"));
    CHECK_RESULT(run, "leak", "driver");
    check_site(run, "fds", "clFinish");
}

TEST(freed_memory_that_the_allocator_keeps_is_told_and_is_no_leak)
{
    g_autoptr(Outcome) run = WATCH(RESOURCES, "frees");
    CHECK_RESULT(run, "one-time", "none");
    CHECK_STR(text_at(run->json, "results/0/reasons/0/kind"), "allocator-retention");
    CHECK_BETWEEN(number_at(run->json, "results/0/reasons/0/bytes"), 30 << 20, 33 << 20);
    g_autoptr(Outcome) trimmed = WATCH(RESOURCES, "trims");
    CHECK_RESULT(trimmed, "one-time", "none");
    CHECK(!strstr(findings_of(trimmed), "allocator"));
}

TEST(a_program_is_measured_on_an_allocator_that_the_user_preloads)
{
    const char *preload = "LD_PRELOAD=libjemalloc.so.2";
    g_autoptr(Outcome) clean = WATCH("--env", preload, APP, "200");
    CHECK_RESULT(clean, "one-time", "none");
    g_autoptr(Outcome) leaks = WATCH("--env", preload, APP, "200", "malloc");
    CHECK_RESULT(leaks, "leak", "application");
}
