/* The reports of LeakSanitizer and AddressSanitizer. */
#include "store/store.h"
#include "support/program.h"

#include <string.h>

static LeakReport *parse(const char *text)
{
    return leak_report_parse(text, strlen(text), NULL);
}

TEST(frames_of_every_form_are_read)
{
    g_autoptr(LeakReport) log =
        parse("==7==ERROR: LeakSanitizer: detected memory leaks\r\n"
              "> \033[1mIndirect leak of 32 byte(s) in 2 object(s) allocated from:\n"
              "> #0 0x5010 in malloc (/my apps/a.out+0x10) (BuildId: 01)\n"
              "> #1 0x7123  (/lib/libacme.so.1+0x123) (BuildId: ab12)\n"
              "> #2 0x7456 in ns::run(int, char const*) const (/lib/libacme.so.1+0x456)\n"
              "> #3 0x5020 in ns::go(int) /my src/app.cpp:42:7\n"
              "> #4 0x5030 in start_thread nptl/pthread_create.c:442\n"
              "> #5 0x9999  (<unknown module>)\n"
              "SUMMARY: AddressSanitizer: 40 byte(s) leaked in 3 allocation(s).\n");
    const ReportRun *run = log->runs->pdata[0];
    const LossRecord *record = record_at(run, 0);
    const GArray *frames = record->stack->frames;
    CHECK(record->kind == KIND_INDIRECT && record->bytes == 32 && record->blocks == 2);
    CHECK_INT(run->summary_blocks[KIND_DEFINITE], 1);
    if (!CHECK_INT(frames->len, 6))
        return;
    CHECK(report_frame_is(frame_at(frames, 0), FRAME_RUNTIME));
    CHECK_INT(frame_at(frames, 1)->load_address, 0x7000);
    CHECK_STR(frame_at(frames, 1)->build_id, "ab12");
    CHECK_STR(frame_at(frames, 2)->function, "ns::run(int, char const*) const");
    CHECK_STR(frame_at(frames, 2)->module, "libacme.so.1");
    CHECK_STR(frame_at(frames, 3)->function, "ns::go(int)");
    CHECK_STR(frame_at(frames, 3)->source, "app.cpp:42");
    CHECK_STR(frame_at(frames, 4)->source, "pthread_create.c:442");
}

TEST(a_report_inside_json_is_refused)
{
    const char *text = "{\"log\":\"done\\n\"}\n"
                       "{\"log\":\"Direct leak of 8 byte(s) in 1 object(s) allocated from:\\n\"}\n";
    g_autoptr(GError) error = NULL;
    if (CHECK(!leak_report_parse(text, strlen(text), &error)))
        CHECK_CONTAINS(error->message, "inside a JSON object");
}

TEST(a_use_after_free_is_an_invalid_access)
{
    g_autoptr(LeakReport) log =
        parse("==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60\n"
              "WRITE of size 4 at 0x60 thread T0\n"
              "    #0 0x7123 in clReleaseMemObject (/lib/libacme.so+0x123)\n"
              "freed by thread T0 here:\n"
              "    #0 0x5010 in free (/a.out+0x10)\n");
    const ReportStack *stack = ((const ReportRun *)log->runs->pdata[0])->stacks->pdata[0];
    CHECK_STR(stack->bad_access, "Invalid write");
    CHECK_INT(stack->frames->len, 1);
}

TEST(a_log_from_elsewhere_gets_what_it_suggests_by_itself)
{
    const char *log =
        test_file("log", "==1== 90 bytes in 1 blocks are definitely lost in loss record 1 of 9\n"
                         "==1==    at 0x10: malloc (vg_replace_malloc.c:1)\n"
                         "==1==    by 0x20: clCreateSampler (api.cpp:7)\n"
                         "==1==    by 0x30: main (app.c:9)\n==1==\n"
                         "==1== 800 bytes in 50 blocks are definitely lost in loss record 2 of 9\n"
                         "==1==    at 0x10: malloc (vg_replace_malloc.c:1)\n"
                         "==1==    by 0x40: label (wrap.c:3)\n");
    g_autoptr(Outcome) outcome = CLLEAK("explain", log, "--time", "1", "--json");
    CHECK_STR(text_at(outcome->json, "records/0/verdict"), "unknown");
    CHECK_CONTAINS(outcome->out, "main at app.c:9). That is probably 1 object");
    CHECK_CONTAINS(outcome->out,
                   "50 lost blocks from one place, label at wrap.c:3: they probably grow");
}

static Outcome *run_example(const char *icd, const char *cache, const char *forgotten)
{
    return RUN("env", test_keep(g_strconcat("OCL_ICD_VENDORS=", icd, NULL)),
               test_keep(g_strconcat("XDG_CACHE_HOME=", test_path(cache), NULL)), SANITIZER_OPTIONS,
               "LSAN_OPTIONS=suppressions=supp", "./a.out", "1", forgotten);
}

TEST(suppressions_quieten_a_correct_program_and_keep_a_forgotten_buffer)
{
    const char *icd = need_pocl();
    if (!icd || !need_program("gcc"))
        return;
    g_autoptr(Outcome) built = RUN("gcc", "-g", "-fsanitize=address",
                                   (SOURCE_DIR "/tests/benchmarks/valgrind/example.c"), "-lOpenCL");
    CHECK_STATUS(built, 0);
    test_file("supp", "");
    g_autoptr(Outcome) first = run_example(icd, "first", "nothing");
    if (first->status == 0 || strstr(first->err, "does not work under ptrace")) {
        test_skip("LeakSanitizer reports nothing here that could be suppressed");
        return;
    }
    g_autoptr(Outcome) explained =
        CLLEAK("explain", test_file("log", first->err), "--driver", icd, "--suppressions", "supp");
    CHECK_CONTAINS(explained->out, "LSAN_OPTIONS=suppressions=supp");
    g_autoptr(Outcome) correct = run_example(icd, "second", "nothing");
    CHECK_STATUS(correct, 0);
    g_autoptr(Outcome) forgetful = run_example(icd, "second", "buffer");
    CHECK_CONTAINS(forgetful->err, "Direct leak");
    CHECK_CONTAINS(forgetful->err, "in launch");
}
