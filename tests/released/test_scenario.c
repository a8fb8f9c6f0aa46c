/* A scenario of version 1 runs and is judged: compiled with the current header, and with the
 * released one. */
#include "released/released.h"

#include <unistd.h>

#define EVERYTHING RELEASED_DIR "/v1/everything.c"
#define FROZEN RELEASED_DIR "/v1/frozen.c"

/* With `context`, since a run in which everything is unsupported exits with 3. */
static json_t *measure(const char *source, const char *cflags)
{
    outcome_free(RUN("rm", "-rf", "run"));
    g_autoptr(Outcome) run =
        expect(0, "run %s context --cflags '%s' --driver drivers/good -n 60 -o run --json",
               test_keep(g_shell_quote(source)), cflags);
    return json_incref(json_at(run->json, "results/0"));
}

static void check_judged(const char *source)
{
    g_autoptr(json_t) result = measure(source, "");
    CHECK_STR(text_at(result, "verdict"), "leak");
    CHECK_INT(number_at(result, "metrics/heap/rate"), 48);
    CHECK_CONTAINS(text_at(result, "stacks/0/frames/0/function"), "iterate");
    CHECK_STR(text_at(result, "summary"), "use everything");
    CHECK_STR(text_at(result, "per"), "round");
    CHECK_INT(number_at(result, "cases"), 2);
    CHECK_CONTAINS(test_read(FORMAT("run/%s", text_at(result, "log"))), "torn down");
}

static void check_endings(const char *source)
{
    const struct {
        const char *cflags, *verdict, *path, *text;
    } cases[] = {
        {"-DOPENCL=300", "unsupported", "reason", "3.0"},
        {"-DEXTENSION=\\\"cl_absent\\\"", "unsupported", "reason", "cl_absent"},
        {"-DTROUBLE=clleak_stop(t,CLLEAK_UNSUPPORTED,__func__,0)", "unsupported", "reason",
         "iterate"},
        {"-DTROUBLE=clleak_stop(t,CLLEAK_FAILED,__func__,-30)", "error", "failure/error",
         "CL_INVALID_VALUE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) result = measure(source, cases[i].cflags);
        CHECK_STR(text_at(result, "verdict"), cases[i].verdict);
        CHECK_CONTAINS(text_at(result, cases[i].path), cases[i].text);
    }
}

TEST(with_the_current_header)
{
    record("");
    check_judged(EVERYTHING);
    check_endings(EVERYTHING);
}

TEST(with_the_current_header_as_cpp)
{
    if (!need_program("c++"))
        return;
    record("");
    CHECK(symlink(test_keep(g_find_program_in_path("c++")), "tools/c++") == 0);
    check_judged(test_file("everything.cpp", test_read(EVERYTHING)));
}

TEST(with_the_released_header)
{
    record("");
    check_judged(FROZEN);
    check_endings(FROZEN);
}

TEST(its_reproducer_builds_and_reproduces)
{
    record("");
    json_decref(measure(EVERYTHING, ""));
    g_autoptr(Outcome) ticket = expect(0, "ticket run everything --verify -o ticket --json");
    CHECK_INT(number_at(ticket->json, "verification/reproduced"), 3);
}
