/* Leaks that lie outside jemalloc's heap, or that come by the clock. */
#include "support/measured.h"

#include <unistd.h>

static const char *scenario(const char *body)
{
    return test_file("own.c",
                     test_keep(g_strconcat(
                         "#include <clleak/scenario.h>\n#include <dlfcn.h>\n#include <fcntl.h>\n"
                         "#include <sys/mman.h>\n#include <sys/shm.h>\n#include <sys/wait.h>\n"
                         "#include <time.h>\n#include <unistd.h>\n"
                         "static char page[4096], name[64]; static int file;\n"
                         "static void iterate(struct clleak *t) {\n",
                         body,
                         "\n}\nconst struct clleak_scenario clleak_scenario = "
                         "{1, .iterate = iterate};\n",
                         NULL)));
}

/* Per iteration, in a run that leaks where the rate is not 0. */
static void check_rate(const char *body, const char *metric, double rate)
{
    g_autoptr(Outcome) run = MEASURE(scenario(body), "-n", "60", "--no-stacks");
    const char *path = test_keep(g_strdup_printf("results/0/metrics/%s/rate", metric));
    CHECK_THAT(number_at(run->json, path) == rate, "%s: %s is %g", body, metric,
               number_at(run->json, path));
    CHECK_INT(g_strcmp0(FIRST_TEXT(run, "verdict"), "leak") == 0, rate > 0);
}

TEST(a_file_without_a_name_is_counted_once_however_often_it_is_open)
{
    check_rate("if (!file) dup(file = memfd_create(\"a\", 0)); write(file, page, 4096);", "unnamed",
               4096);
    check_rate("file = memfd_create(\"a\", 0); write(file, page, 4096); close(file);", "unnamed",
               0);
}

TEST(a_file_without_a_name_on_a_disk_is_no_memory)
{
    g_autoptr(Outcome) type = RUN("stat", "-f", "-c", "%T", BUILD_DIR);
    const bool in_memory = g_str_equal(type->out, "tmpfs\n");
    check_rate("if (!file) { char path[] = \"" BUILD_DIR "/unnamed-XXXXXX\";\n"
               "file = mkstemp(path); unlink(path); } write(file, page, 4096);",
               "unnamed", in_memory ? 4096 : 0);
}

TEST(shared_memory_that_is_left_behind_is_a_leak_and_is_removed)
{
    const char *prefix = test_keep(g_strdup_printf("clleak-test-%d", (int)getpid()));
    const char *makes = test_keep(g_strdup_printf(
        "sprintf(name, \"/%s-%%d\", (int)t->iteration);\n"
        "file = shm_open(name, O_CREAT | O_RDWR, 0600); write(file, page, 4096); close(file);",
        prefix));
    check_rate(makes, "unnamed", (double)getpagesize());
    CHECK(
        !g_file_test(test_keep(g_strconcat("/dev/shm/", prefix, "-1", NULL)), G_FILE_TEST_EXISTS));
    check_rate(test_keep(g_strconcat(makes, "shm_unlink(name);", NULL)), "unnamed", 0);

    check_rate("shmget(IPC_PRIVATE, 12345, 0600);", "unnamed", 12345);
    g_autoptr(Outcome) segments = RUN("cat", "/proc/sysvipc/shm");
    CHECK_LACKS(segments->out, " 12345 ");
}

TEST(children_and_zombies_are_counted)
{
    check_rate("if (fork() == 0) _exit(0);", "children", 1);
    check_rate("if (fork() == 0) pause();", "children", 1);
    check_rate("if (fork() == 0) _exit(0); wait(NULL);", "children", 0);
}

TEST(a_helper_process_that_grows_is_a_leak)
{
    const char *body = "static int ask[2], done[2];\n"
                       "if (t->iteration == 1 && !pipe(ask) && !pipe(done) && fork() == 0)\n"
                       "  while (read(ask[0], page, 1) > 0) {\n"
                       "    memset(malloc(1 << 20), 1, 1 << 20); write(done[1], page, 1); }\n"
                       "write(ask[1], page, 1); read(done[0], page, 1);";
    g_autoptr(Outcome) run = MEASURE(scenario(body), "-n", "100", "--no-stacks");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_BETWEEN(FIRST_NUMBER(run, "metrics/child_rss/rate"), 0.9 * (1 << 20), 1.1 * (1 << 20));
}

TEST(a_child_that_leaves_its_group_is_killed_and_mentioned)
{
    const char *body = "if (t->iteration == 1 && fork() == 0) { setsid(); if (fork()) _exit(0);\n"
                       "  FILE *out = fopen(\"pid\", \"w\"); fprintf(out, \"%d\", getpid());\n"
                       "  fclose(out); execl(\"/bin/sleep\", \"sleep\", \"100\", NULL); }\n"
                       "wait(NULL); usleep(5000);";
    g_autoptr(Outcome) run = MEASURE(scenario(body), "-n", "40");
    CHECK_CONTAINS(run->err, "left 1 running, which clleak killed: sleep");
    CHECK(
        !g_file_test(test_keep(g_strconcat("/proc/", test_read("pid"), NULL)), G_FILE_TEST_EXISTS));
}

TEST(a_library_that_binds_to_libc_first_shares_the_heap)
{
    const char *part = test_file("part.c", "#include <stdlib.h>\n#include <string.h>\n"
                                           "void *loses(void) { return calloc(3, 16); }\n"
                                           "void frees(void) { free(strdup(\"text\")); }\n");
    g_autoptr(Outcome) built = RUN("cc", "-shared", "-fPIC", "-fno-builtin", part, "-o", "part.so");
    CHECK_STATUS(built, 0);
#define CALLS(name)                                                                                \
    "((void (*)(void))dlsym(dlopen(\"./part.so\", RTLD_NOW | RTLD_DEEPBIND), " #name "))();"
    check_rate(CALLS("loses"), "heap", 48);
    check_rate(CALLS("frees"), "heap", 0);
}

TEST(min_time_finds_a_leak_that_comes_by_the_clock)
{
    /* Nothing but --min-time keeps a scenario going that never grows. */
    g_autoptr(Outcome) clean = MEASURE(scenario("(void)t;"), "--min-time", "1.5", "--time", "200");
    CHECK_STR(FIRST_TEXT(clean, "stop_reason"), "decided");
    CHECK(FIRST_NUMBER(clean, "seconds") >= 1.5);
    const char *path =
        scenario("static double next; struct timespec now;\n"
                 "clock_gettime(CLOCK_MONOTONIC, &now);\n"
                 "double at = now.tv_sec + now.tv_nsec / 1e9;\n"
                 "if (!next) next = at + 1;\n"
                 "if (at > next) { next = at + 0.05; clleak_expect(t, malloc(99), \"\"); }");
    g_autoptr(Outcome) run = MEASURE(path, "--min-time", "3", "--time", "4", "--no-stacks");
    CHECK(FIRST_NUMBER(run, "seconds") >= 3 ||
          g_strcmp0(FIRST_TEXT(run, "stop_reason"), "time") == 0);
    CHECK(g_strcmp0(FIRST_TEXT(run, "verdict"), "leak") == 0 ||
          FIRST_NUMBER(run, "metrics/heap/observed") > 0);
    g_autoptr(Outcome) both = MEASURE(path, "--min-time", "3", "-n", "10");
    CHECK_STATUS(both, 2);
}

TEST(a_gibibyte_in_each_iteration_is_a_leak_with_its_stack)
{
    g_autoptr(Outcome) run = MEASURE(scenario("clleak_expect(t, malloc(1 << 30), \"no memory\");"),
                                     "--max-memory", "1G", "--fail-on", "leak");
    CHECK_STATUS(run, 1);
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "memory");
    CHECK_STR(FIRST_TEXT(run, "blame"), "application");
}
