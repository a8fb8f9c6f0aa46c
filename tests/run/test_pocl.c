/* A real driver, whichever version of PoCL the system has. */
#include "support/measured.h"

TEST(the_core_six_run_in_a_temporary_directory_with_a_space)
{
    const char *pocl = need_pocl();
    if (!pocl)
        return;
    g_autoptr(Outcome) run =
        RUN("env", test_keep(g_strconcat("TMPDIR=", test_path(""), NULL)), CLLEAK_PROGRAM, "run",
            "--driver", pocl, "-n", "40", "--json", "--fail-on", "crash,timeout,error");
    CHECK_STATUS(run, 0);
    CHECK_BETWEEN(FIRST_NUMBER(run, "phases/load"), 10000, 1e9);
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 0);
    if (!g_str_has_prefix(FIRST_TEXT(run, "driver_version"), "3.1")) {
        test_skip("the known leak is that of PoCL 3.1");
        return;
    }
    CHECK_STR(text_at(run->json, "results/2/verdict"), "leak");
    CHECK_INT(number_at(run->json, "results/2/metrics/heap/steady_rate"), 16);
    CHECK_STR(text_at(run->json, "results/2/stacks/0/call"), "clBuildProgram");
    CHECK_STR(text_at(run->json, "results/2/blame"), "driver");
    CHECK_CONTAINS(run->out, "llvm::sys::RemoveFileOnSignal");
    CHECK_STR(text_at(run->json, "results/5/verdict"), "leak");
}

TEST(an_abort_has_its_backtrace_although_llvm_has_taken_the_signal)
{
    const char *icd = need_pocl();
    if (!icd)
        return;
    const char *path = test_file(
        "own.c", "#include <assert.h>\n#include <clleak/scenario.h>\n"
                 "static void iterate(struct clleak *t) { assert(!t); }\n"
                 "const struct clleak_scenario clleak_scenario = {1, .iterate = iterate};\n");
    g_autoptr(Outcome) run = CLLEAK("run", path, "--driver", icd, "--json", "-o", "run");
    CHECK_CONTAINS(text_at(run->json, "causes/0/title"), "SIGABRT in iterate");
}

TEST(a_loader_without_layers_still_gives_stacks_and_counts)
{
    const char *icd = need_pocl(), *loader = g_getenv("CLLEAK_TEST_PLAIN_LOADER");
    if (icd && !loader)
        test_skip("CLLEAK_TEST_PLAIN_LOADER does not name a directory with CUDA's libOpenCL.so.1");
    if (!icd || !loader)
        return;
    const char *path = test_keep(g_strconcat("LD_LIBRARY_PATH=", loader, NULL));
    g_autoptr(Outcome) run =
        RUN("env", path, CLLEAK_PROGRAM, "run", "build", "-n", "30", "--driver", icd, "--json");
    CHECK_CONTAINS(text_at(run->json, "drivers/0/loader/path"), loader);
    CHECK_STR(text_at(run->json, "results/0/blame"), "driver");
    CHECK(number_at(run->json, "results/0/balances/0/created") > 0);
    g_autoptr(Outcome) watched = RUN("env", path, CLLEAK_PROGRAM, "watch", "--driver", icd,
                                     "--json", "--", (BUILD_DIR "/tests/watch/app"), "50", "event");
    CHECK_STR(text_at(watched->json, "results/0/blame"), "application");
}
