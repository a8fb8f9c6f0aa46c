#include "store/store.h"
#include "support/measured.h"

static const char *scenario(const char *name, const char *before, const char *body)
{
    g_autofree char *text =
        g_strdup_printf("#include <clleak/scenario.h>\n%s\n"
                        "static void iterate(struct clleak *t)\n{\n%s\n}\n"
                        "const struct clleak_scenario clleak_scenario = {\n"
                        "    .version = CLLEAK_SCENARIO_VERSION, .iterate = iterate};\n",
                        before, body);
    return test_file(name, text);
}

TEST(doing_nothing_is_flat_to_the_byte)
{
    g_autoptr(Outcome) outcome = MEASURE(scenario("nothing.c", "", ""), "-n", "3000");
    CHECK_STR(FIRST_TEXT(outcome, "metrics/heap/verdict"), "flat");
    g_autoptr(Run) run = store_load(measured_path(""), NULL);
    g_autoptr(Samples) samples = run ? store_load_samples(run, run->results->pdata[0], NULL) : NULL;
    if (!CHECK(samples != NULL))
        return;
    const GArray *heap = samples_column(samples, "heap")->values;
    guint moved = 0;
    for (guint row = 0; row < heap->len; row++)
        moved += g_array_index(heap, double, row) != g_array_index(heap, double, 0);
    CHECK_INT(heap->len, 3001);
    CHECK_INT(moved, 0);
}

TEST(a_leak_gets_its_line_and_the_source_is_kept)
{
    const char *path = scenario("my leak.c", "", "clleak_expect(t, malloc(SIZE), \"no memory\");");
    g_setenv("CFLAGS", "-DTIMES=6", TRUE);
    g_autoptr(Outcome) run = MEASURE(path, "--cflags", "-DSIZE='TIMES * 16'");
    g_unsetenv("CFLAGS");
    CHECK_STR(text_at(run->json, "options/cflags"), "-DTIMES=6 -DSIZE='TIMES * 16'");
    CHECK_STR(FIRST_TEXT(run, "scenario"), "my leak");
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 96);
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/function"), "iterate");
    CHECK_INT(FIRST_NUMBER(run, "stacks/0/frames/0/line"), 5);
    CHECK_STR(test_read(measured_path(FIRST_TEXT(run, "source"))), test_read(path));
}

TEST(a_gate_on_handles_looks_at_a_scenario_that_does_not_grow)
{
    const char *path = scenario("once.c", "", "if (!t->context)\nclleak_open(t);");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "100", "--fail-on", "unreleased");
    CHECK_STATUS(run, 1);
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
    CHECK(json_array_size(json_at(run->json, "results/0/references")) > 0);
}

TEST(cpp_with_a_kernel_beside_it)
{
    if (!need_program("c++"))
        return;
    test_file("own.cl", "/* \"?\?/\\\" */\n");
    const char *path = scenario("mine.cpp", "#include <string>\nextern const char own_cl[];",
                                "clleak_expect(t, std::string(own_cl).size() == 13, own_cl);\n"
                                "new char[32];");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "100");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_LACKS(run->err, "redefined");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/function"), "iterate(clleak*)");
}

TEST(each_language_gets_its_own_flags_and_both_are_recorded)
{
    if (!need_program("c++"))
        return;
    const char *body = "clleak_expect(t, malloc(SIZE * TIMES), \"no memory\");";
    g_setenv("CFLAGS", "-DSIZE=16", TRUE);
    g_setenv("CXXFLAGS", "-DSIZE=32", TRUE);
    g_autoptr(Outcome) run = MEASURE(scenario("c.c", "", body), scenario("cxx.cpp", "", body),
                                     "--cflags", "-DTIMES=2", "-n", "100", "--no-stacks");
    g_unsetenv("CFLAGS");
    g_unsetenv("CXXFLAGS");
    CHECK_STR(text_at(run->json, "options/cflags"), "-DSIZE=16 -DTIMES=2");
    CHECK_STR(text_at(run->json, "options/cxxflags"), "-DSIZE=32 -DTIMES=2");
    CHECK_INT(number_at(run->json, "results/0/metrics/heap/rate"), 32);
    CHECK_INT(number_at(run->json, "results/1/metrics/heap/rate"), 64);
}

TEST(a_version_1_struct_is_not_read_past_its_end)
{
    const char *path = test_file("old.c", "#include <clleak/scenario.h>\n"
                                          "static void iterate(struct clleak *t) {}\n"
                                          "const struct clleak_scenario clleak_scenario = {\n"
                                          "    1, .iterate = iterate, .calls = (char *)8};\n");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "100");
    CHECK_STR(FIRST_TEXT(run, "metrics/heap/verdict"), "flat");
}

TEST(a_copy_of_a_built_in_one_runs)
{
    const char *copy = test_file("copy.c", test_read(SOURCE_DIR "/bench/lifecycle.c"));
    g_autoptr(Outcome) run = MEASURE(copy, "-n", "100");
    CHECK_STR(FIRST_TEXT(run, "metrics/heap/verdict"), "flat");
}

TEST(what_cannot_be_loaded_is_bad_input)
{
    const char *const cases[][2] = {
        {scenario("typo.c", "", "undeclared++;"), "typo.c:5:1: error"},
        {scenario("unlinked.c", "void missing(void);", "missing();"), "undefined symbol: missing"},
        {test_file("plain.c", "int x;\n"), "does not define"},
        {test_file("later.c", "const unsigned clleak_scenario[32] = {99};\n"), ".version is 99"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) run = MEASURE(cases[i][0]);
        CHECK_STATUS(run, 2);
        CHECK_CONTAINS(run->err, cases[i][1]);
    }
}

TEST(rare_but_valid_code_is_no_crash)
{
    const char *path =
        scenario("valid.c", "#include <malloc.h>\n#include <sys/wait.h>\n#include <unistd.h>",
                 "free(pvalloc(100));\nif (fork() == 0) abort();\nwait(NULL);");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "50", "--fail-on", "crash,timeout,error,leak");
    CHECK_STATUS(run, 0);
}

TEST(a_small_leak_shows_under_a_thread_that_is_still_releasing)
{
    const char *path =
        scenario("late.c",
                 "#include <pthread.h>\n#include <unistd.h>\n"
                 "static char *blocks[4000];\nstatic pthread_t thread;\n"
                 "static void *release(void *unused) {\n"
                 "  for (int i = 0; i < 4000; i++) free(blocks[i]);\n  return unused; }",
                 "if (t->iteration > 1) pthread_join(thread, NULL);\n"
                 "for (int i = 0; i < 4000; i++) blocks[i] = malloc(512);\n"
                 "clleak_expect(t, malloc(16), \"no memory\");\nusleep(3000);\n"
                 "pthread_create(&thread, NULL, release, NULL);\nusleep(100);");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "300", "--no-stacks");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_BETWEEN(FIRST_NUMBER(run, "metrics/heap/rate"), 15, 17);
}
