/* A leak is named by the user's own line, and a library is its culprit only on evidence. */
#include "present/words.h"
#include "store/store.h"
#include "support/watching.h"

#define PLAIN (BUILD_DIR "/tests/watch/lines-O0")
#define OPTIMISED (BUILD_DIR "/tests/watch/lines-O2")
#define SCRIPT (SOURCE_DIR "/tests/watch/lines/calls.py")
#define APP_DIR (SOURCE_DIR "/tests/watch/lines/app")
#define PYTHON "/usr/bin/python3"

/* Of the largest site in a stored run's first result. */
static const char *place_in(const char *dir)
{
    g_autoptr(Run) run = store_load(dir, NULL);
    const Result *result = run && run->results->len > 0 ? run->results->pdata[0] : NULL;
    return result && result->sites->len > 0 ? test_keep(words_site_place(result->sites->pdata[0]))
                                            : "no site";
}

TEST(a_vendored_header_is_passed_whether_or_not_it_is_inlined)
{
    const char *const programs[] = {PLAIN, OPTIMISED}, *const dirs[] = {"plain", "optimised"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autoptr(Outcome) run = WATCH("-o", dirs[i], programs[i], "header");
        CHECK_RESULT(run, "leak", "application");
        CHECK_STR(place_in(dirs[i]),
                  "helpers.h:9, through buffers, called from main.c:10, from main.c:29");
    }
}

/* The project's build hides where its source lies, so this program is compiled here. */
TEST(mine_says_which_source_is_the_users)
{
    const char *program = test_path("app");
    g_autoptr(Outcome) built =
        RUN("cc", "-g", "-O2", "-DCL_TARGET_OPENCL_VERSION=300",
            (SOURCE_DIR "/tests/watch/lines/app/main.c"),
            (SOURCE_DIR "/tests/watch/lines/library.c"), "-lOpenCL", "-pthread", "-o", program);
    CHECK_STATUS(built, 0);
    g_autoptr(Outcome) run = WATCH("-o", "run", "--mine", APP_DIR, program, "header");
    CHECK_STR(text_at(run->json, "options/mine/0"), APP_DIR);
    CHECK_STR(place_in("run"), "main.c:10, through buffers, called from main.c:29");
    g_autoptr(Outcome) typo = WATCH("-o", "typo", "--mine", "nowhere", program, "header");
    CHECK_CONTAINS(typo->err, "--mine: nowhere is no directory");
    CHECK_CONTAINS(place_in("typo"), "helpers.h:9");
}

static void check_culprit(const char *mode, const char *culprit, const char *line)
{
    g_autoptr(Outcome) run = WATCH("-o", mode, PLAIN, mode);
    CHECK_RESULT(run, "leak", "application");
    CHECK_STR(text_at(run->json, "results/0/culprit"), culprit);
    CHECK_CONTAINS(place_in(mode), line);
}

TEST(a_library_is_the_culprit_only_of_what_it_lost)
{
    check_culprit("plan", "lines-O0", "main.c:12, through liblines-library.so");
    check_culprit("text", "lines-O0", "main.c:14, through liblines-library.so");
    check_culprit("buffer", "liblines-library.so", "main.c:16");
    check_culprit("block", "liblines-library.so", "main.c:18");
}

TEST(a_library_is_not_accused_of_what_its_event_loop_or_its_thread_hands_over)
{
    check_culprit("event", "lines-O0", "main.c:20, through liblines-library.so");
    g_autoptr(Outcome) run = WATCH("-o", "result", PLAIN, "result");
    CHECK_RESULT(run, "leak", "application");
    CHECK_CONTAINS(answer_in("result"), "Your program leaks");
}

TEST(ctypes_and_generated_code_are_passed)
{
    if (!need_program(PYTHON))
        return;
    g_autoptr(Outcome) run = WATCH("-o", "run", PYTHON, SCRIPT);
    CHECK_STR(text_at(run->json, "results/0/culprit"), "calls.py");
    CHECK_STR(place_in("run"), "calls.py:17");
}

TEST(ranks_have_their_numbers_and_their_launcher_is_no_result)
{
    if (!need_program(PYTHON))
        return;
    g_autoptr(Outcome) run = WATCH(PYTHON, SCRIPT, PLAIN, "header");
    CHECK_INT(json_array_size(json_at(run->json, "results")), 2);
    CHECK_STR(text_at(run->json, "results/0/scenario"), "lines-O0-rank0");
    CHECK_STR(text_at(run->json, "results/1/rank"), "1");
}

TEST(a_stack_that_ends_in_go_or_java_says_so)
{
    Site *site = site_new();
    Frame *last = frame_new();
    site->type = g_strdup("cl_mem");
    g_ptr_array_add(site->frames, last);
    CHECK_CONTAINS(test_keep(words_site_place(site)), "a line that clleak cannot see (Java");
    last->module = g_strdup("app");
    last->function = g_strdup("runtime.asmcgocall.abi0");
    CHECK_STR(test_keep(words_site_place(site)), "a line of Go that clleak cannot see");
    site_free(site);
}

TEST(a_scenario_gets_its_own_line)
{
    const char *source =
        test_file("tiles.c",
                  "#include <clleak/scenario.h>\n"
                  "#include \"" SOURCE_DIR "/tests/watch/lines/vendor/buffers/buffers.h\"\n"
                  "static void iterate(struct clleak *t) { buffers_new(t->context); }\n"
                  "const struct clleak_scenario clleak_scenario = {\n"
                  "    .version = CLLEAK_SCENARIO_VERSION, .summary = \"tiles\", .per = \"tile\",\n"
                  "    .setup = clleak_open, .iterate = iterate, .teardown = clleak_close};\n");
    g_autoptr(Outcome) run =
        CLLEAK("run", source, "--driver", TEST_DRIVER_ICD, "-n", "200", "-o", "run");
    CHECK_CONTAINS(run->out, "tiles.c:3, through buffers");
}
