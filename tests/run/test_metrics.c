/* A planted leak of each resource is found under its own metric. */
#include "support/measured.h"

#include <unistd.h>

TEST(pages_mapped_directly)
{
    g_autoptr(Outcome) run = MEASURE("context", "--env", TEST_FAULT("mmap=2@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_INT(FIRST_NUMBER(run, "metrics/mapped/rate"), 2 * sysconf(_SC_PAGESIZE));
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 0);
    CHECK_STR(FIRST_TEXT(run, "metrics/rss/explained_by"), "mapped");
}

TEST(rss_that_follows_the_heap_is_not_a_second_leak)
{
    g_autoptr(Outcome) run = MEASURE("context", "--env", TEST_FAULT("leak=8192@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "metrics/rss/explained_by"), "heap");
    CHECK_INT(FIRST_NUMBER(run, "metrics/mapped/rate"), 0);
}

TEST(descriptors)
{
    g_autoptr(Outcome) run =
        MEASURE("context", "-n", "300", "--env", TEST_FAULT("fds@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_INT(FIRST_NUMBER(run, "metrics/fds/rate"), 1);
    CHECK_STR(FIRST_TEXT(run, "metrics/fds/unit"), "count");
}

TEST(threads)
{
    g_autoptr(Outcome) run =
        MEASURE("context", "-n", "200", "--env", TEST_FAULT("threads@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_INT(FIRST_NUMBER(run, "metrics/threads/rate"), 1);
}

static Outcome *run_with_limit(const char *limit, const char *fault)
{
    return RUN("prlimit", limit, CLLEAK_PROGRAM, "run", "context", "--json", "--driver",
               TEST_DRIVER_ICD, "--env", fault);
}

TEST(running_out_of_descriptors_is_that_leak)
{
    g_autoptr(Outcome) run = run_with_limit("--nofile=200", TEST_FAULT("fds@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "exhausted");
    CHECK_INT(FIRST_NUMBER(run, "metrics/fds/rate"), 1);
    g_autoptr(Outcome) fast = run_with_limit("--nofile=64", TEST_FAULT("fds=8@clCreateContext"));
    CHECK_STR(FIRST_TEXT(fast, "verdict"), "leak");
    CHECK_INT(FIRST_NUMBER(fast, "metrics/fds/rate"), 8);
}

TEST(a_failure_with_room_to_spare_stays_an_error)
{
    g_autoptr(Outcome) run =
        MEASURE("context", "--env", TEST_FAULT("fds@clCreateContext,fail@clCreateContext:100"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "error");
    CHECK_STR(FIRST_TEXT(run, "growth"), "leak");
}

/* The scenario lowers its own limit, since a sanitized clleak cannot run under one. */
TEST(running_out_of_threads_is_that_leak)
{
    const char *scenario = test_file(
        "threads-out.c",
        "#include <clleak/scenario.h>\n#include <pthread.h>\n#include <sys/resource.h>\n"
        "#include <unistd.h>\n"
        "static void *stay(void *unused) { pause(); return unused; }\n"
        "static void setup(struct clleak *t) { setrlimit(RLIMIT_AS, &(struct rlimit){1u << 30, "
        "1u << 30}); }\n"
        "static void iterate(struct clleak *t) { pthread_t thread;\n"
        "  clleak_expect(t, pthread_create(&thread, NULL, stay, NULL) == 0, \"no thread\"); }\n"
        "const struct clleak_scenario clleak_scenario = {1, .setup = setup, .iterate = "
        "iterate};\n");
    g_autoptr(Outcome) run = MEASURE(scenario);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "exhausted");
    CHECK_INT(FIRST_NUMBER(run, "metrics/threads/rate"), 1);
}

TEST(files_on_disk_are_information)
{
    g_autoptr(Outcome) run = MEASURE("build", "-n", "200", "--fail-on", "leak", "--env",
                                     TEST_FAULT("file@clBuildProgram"));
    CHECK_STATUS(run, 0);
    CHECK_INT(FIRST_NUMBER(run, "metrics/disk/rate"), 1000);
    CHECK(json_is_true(json_at(run->json, "results/0/metrics/disk/informational")));
}

TEST(device_memory)
{
    const char *gpu =
        TEST_DRIVER_COPY("gpu", "CLLEAK_TEST_TYPE=gpu", "CLLEAK_TEST_VENDOR_ID=0x10de");
    g_autoptr(Outcome) run = MEASURE("buffer", "context", "--driver", gpu, "--max-memory", "100M",
                                     "--env", TEST_FAULT("device@clCreateBuffer"));
    CHECK_STR(FIRST_TEXT(run, "metrics/device/verdict"), "leak");
    CHECK_BETWEEN(FIRST_NUMBER(run, "metrics/device/rate"), 0.95 * 262144, 1.05 * 262144);
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "memory");
    CHECK_LACKS(text_at(run->json, "results/1/verdict"), "leak");
    CHECK_STR(text_at(run->json, "results/1/metrics/device/verdict"), "flat");
}
