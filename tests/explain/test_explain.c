#include "support/driver.h"
#include "support/program.h"

#include <string.h>

#define SAMPLE (SOURCE_DIR "/tests/explain/logs/other-driver.log")
#define EXAMPLE (BUILD_DIR "/tests/explain/valgrind-example")
#define FAULTS TEST_FAULT("leak=48@clBuildProgram,step=4000@clBuildProgram")

static const char *advice_of(const Outcome *outcome)
{
    return test_keep(json_dumps(json_at(outcome->json, "advice"), 0));
}

static Outcome *without_driver(const char *log)
{
    const char *vendors = test_keep(g_strconcat("OCL_ICD_VENDORS=", test_path("."), NULL));
    return RUN("env", "-u", "OCL_ICD_FILENAMES", vendors, CLLEAK_PROGRAM, "explain", log, "--json");
}

TEST(a_log_is_grouped_and_advised_on_without_any_driver)
{
    g_autoptr(Outcome) outcome = without_driver(SAMPLE);
    CHECK_STATUS(outcome, 0);
    CHECK_INT(number_at(outcome->json, "format"), 1);
    CHECK(json_is_null(json_at(outcome->json, "records/0/call")));
    CHECK_STR(text_at(outcome->json, "records/1/verdict"), "one-time");
    CHECK_STR(text_at(outcome->json, "records/2/call"), "clBuildProgram");
    CHECK_STR(text_at(outcome->json, "records/2/library"), "libamdocl64.so");
    CHECK_INT(number_at(outcome->json, "records/3/bytes"), 1200000);
    CHECK_INT(number_at(outcome->json, "records/3/blocks"), 500);
    CHECK_STR(text_at(outcome->json, "records/3/kind"), "definitely lost");
    CHECK_STR(text_at(outcome->json, "records/3/scenario"), "enqueue");
    CHECK_STR(text_at(outcome->json, "records/3/verdict"), "unknown");
    CHECK_STR(text_at(outcome->json, "records/3/blame"), "unknown");
    CHECK(json_is_null(json_at(outcome->json, "records/3/culprit")));
    CHECK_CONTAINS(advice_of(outcome), "clleak run release-order");
    CHECK_CONTAINS(advice_of(outcome), "No working OpenCL driver");
    CHECK_CONTAINS(advice_of(outcome), "clleak watch -- ./solver 500");
    CHECK_CONTAINS(advice_of(outcome), "look in solver.cpp:12");
}

TEST(a_bare_summary_gets_the_missing_flags)
{
    g_autoptr(Outcome) outcome =
        without_driver(test_file("log", strstr(test_read(SAMPLE), "==4100== LEAK SUMMARY")));
    CHECK_STATUS(outcome, 0);
    CHECK_INT(json_array_size(json_at(outcome->json, "records")), 0);
    CHECK_CONTAINS(advice_of(outcome), "--leak-check=full --show-leak-kinds=all --num-callers=100");
}

TEST(another_drivers_log_stays_unknown_and_gets_none_of_this_ones_leaks)
{
    g_autoptr(Outcome) outcome = CLLEAK("explain", SAMPLE, "--driver", TEST_DRIVER_ICD, "--env",
                                        FAULTS, "--suppressions", "out.supp");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "4 loss records in 1 run: 0 leak, 1 one-time, 3 unknown");
    CHECK_CONTAINS(outcome->out, "another driver (AMD)");
    CHECK_LACKS(outcome->out, "48 B");
    CHECK(strstr(outcome->out, "another driver") < strstr(outcome->out, "4 loss records"));
    CHECK(strstr(outcome->out, "clEnqueueNDRangeKernel, definitely lost") <
          strstr(outcome->out, "  clBuildProgram"));
    CHECK_CONTAINS(outcome->out, "out.supp was not written");
    CHECK(!g_file_test("out.supp", G_FILE_TEST_EXISTS));
}

static const char *advice_on(const char *log)
{
    g_autoptr(Outcome) outcome = without_driver(test_file("log", log));
    return advice_of(outcome);
}

TEST(a_use_after_free_and_a_double_free_are_named_by_both_lines)
{
    const char *used = advice_on("==1== Invalid read of size 4\n"
                                 "==1==    at 0x5A1: lock (lock.c:6)\n"
                                 "==1==    by 0x5A2: clSetKernelArg (api.c:9)\n"
                                 "==1==    by 0x101: main (app.c:41)\n"
                                 "==1==  Address 0x9b is 8 bytes inside a block of size 24 free'd\n"
                                 "==1==    at 0x481: free (vg_replace_malloc.c:9)\n"
                                 "==1==    by 0x5A3: clReleaseMemObject (api.c:5)\n"
                                 "==1==    by 0x102: main (app.c:39)\n");
    CHECK_CONTAINS(used, "Use after free at line 1: memory is used under clSetKernelArg (called "
                         "from main at app.c:41) after it was freed under clReleaseMemObject "
                         "(called from main at app.c:39). That is probably the application's");
    const char *twice = advice_on("==1==ERROR: AddressSanitizer: attempting double-free on 0x60\n"
                                  "    #0 0x7f1 in free (/lib/libasan.so.8+0x1)\n"
                                  "    #1 0x7f2 in clReleaseEvent (/lib/libacme.so+0x2)\n"
                                  "    #2 0x551 in main /src/app.c:12\n\n"
                                  "freed by thread T0 here:\n"
                                  "    #0 0x7f1 in free (/lib/libasan.so.8+0x1)\n"
                                  "    #1 0x7f2 in clReleaseEvent (/lib/libacme.so+0x2)\n"
                                  "    #2 0x552 in main /src/app.c:10\n");
    CHECK_CONTAINS(twice, "Double free");
    CHECK_CONTAINS(
        twice, "app.c:12) after it was freed under clReleaseEvent (called from main at app.c:10)");
}

#define LOST_UNDER(call)                                                                           \
    "==1== 88 bytes in 1 blocks are definitely lost in loss record 4 of 9\n"                       \
    "==1==    at 0x481: calloc (vg_replace_malloc.c:9)\n"                                          \
    "==1==    by 0x5A1: " call " (api.c:9)\n"                                                      \
    "==1==    by 0x101: main (app.c:14)\n"

TEST(a_foreign_record_gets_what_is_likely)
{
    g_autoptr(Outcome) outcome = without_driver(
        test_file("log", LOST_UNDER("clGetPlatformIDs") LOST_UNDER("clCreateContext")));
    CHECK_STR(text_at(outcome->json, "records/0/verdict"), "unknown");
    CHECK_STR(text_at(outcome->json, "records/0/likely"), "one-time");
    CHECK_STR(text_at(outcome->json, "records/1/likely"), "leak");
    CHECK_CONTAINS(advice_of(outcome), "probably paid once");
    CHECK_CONTAINS(advice_of(outcome), "never released");
    const char *failed = advice_on("clCreateContext failed: -2\n" LOST_UNDER("clCreateContext"));
    CHECK_CONTAINS(failed, "nothing to release");
    CHECK_LACKS(failed, "never released");
}

TEST(bad_usage_names_its_cause)
{
    g_autoptr(Outcome) no_log = CLLEAK("explain");
    CHECK_STATUS(no_log, 2);
    g_autoptr(Outcome) no_driver = CLLEAK("explain", SAMPLE, "--driver", "missing.icd");
    CHECK_STATUS(no_driver, 3);
    const char *log = test_file("log", test_read(SAMPLE));
    g_autoptr(Outcome) over_log = CLLEAK("explain", log, "--suppressions", "./log");
    CHECK_STATUS(over_log, 2);
    CHECK_CONTAINS(over_log->err, "would overwrite the log");
}

static const char *valgrind(const char *option, const char *forget)
{
    const char *vendors = test_keep(g_strconcat("OCL_ICD_VENDORS=", TEST_DRIVER_VENDORS, NULL));
    g_autoptr(Outcome) outcome =
        RUN("env", vendors, FAULTS, "valgrind", "--leak-check=full", "--show-leak-kinds=all",
            "--num-callers=100", option, "--log-file=log", EXAMPLE, "3", forget);
    CHECK_STATUS(outcome, 0);
    return test_read("log");
}

static const char *key_of(const Outcome *outcome, double bytes, const char *key)
{
    size_t i;
    json_t *record;
    json_array_foreach (json_at(outcome->json, "records"), i, record)
        if (number_at(record, "bytes") == bytes)
            return text_at(record, key);
    return "no such record";
}

TEST(valgrind_goes_quiet_about_one_time_records_alone)
{
    if (!need_program("valgrind") || !need_program(EXAMPLE))
        return;
    CHECK_CONTAINS(valgrind("--tool=memcheck", NULL), "planted_step");
    g_autoptr(Outcome) outcome = CLLEAK("explain", "log", "--driver", TEST_DRIVER_ICD, "--env",
                                        FAULTS, "--suppressions", "out.supp", "--json");
    CHECK_STATUS(outcome, 0);
    CHECK_STR(key_of(outcome, 3 * 48, "verdict"), "leak");
    CHECK_STR(key_of(outcome, 3 * 48, "blame"), "driver");
    CHECK_STR(key_of(outcome, 3 * 48, "culprit"), "libtest-driver.so");
    CHECK_STR(key_of(outcome, 4000, "verdict"), "one-time");
    CHECK_STR(key_of(outcome, 4000, "blame"), "none");

    const char *log = valgrind("--suppressions=out.supp", "event");
    CHECK_LACKS(log, "planted_step");
    CHECK_CONTAINS(log, "planted_leak");
    CHECK_CONTAINS(log, "launch (example.c");
}
