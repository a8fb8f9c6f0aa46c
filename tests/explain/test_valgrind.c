#include "store/store.h"
#include "support/check.h"

#include <string.h>

#define SAMPLE (SOURCE_DIR "/tests/explain/logs/other-driver.log")

static LeakReport *parse(const char *text)
{
    return leak_report_parse(text, strlen(text), NULL);
}

static const LossRecord *record_of(const LeakReport *log, guint run, guint index)
{
    return ((const ReportRun *)log->runs->pdata[run])->records->pdata[index];
}

static void describe_frames(GString *text, const GArray *frames)
{
    for (guint i = 0; i < frames->len; i++) {
        const ReportFrame *frame = frame_at(frames, i);
        g_string_append_printf(text, " %" G_GINT64_MODIFIER "x|%s|%s|%s", frame->address,
                               frame->function ? frame->function : "",
                               frame->module ? frame->module : "",
                               frame->source ? frame->source : "");
    }
}

/* All of the records that were read, as text to compare. */
static const char *describe(const char *log_text, size_t size)
{
    g_autoptr(LeakReport) log = leak_report_parse(log_text, size, NULL);
    GString *text = g_string_new(NULL);
    for (guint r = 0; log && r < log->runs->len; r++) {
        for (guint i = 0; i < ((const ReportRun *)log->runs->pdata[r])->records->len; i++) {
            const LossRecord *record = record_of(log, r, i);
            g_string_append_printf(text, "\n%u: %.0f in %.0f %s", r, (double)record->bytes,
                                   (double)record->blocks, leak_kind_names[record->kind]);
            describe_frames(text, record->stack->frames);
        }
    }
    return test_keep(g_string_free(text, FALSE));
}

TEST(reads_records_frames_errors_and_the_summary)
{
    g_autoptr(LeakReport) log = leak_report_read(SAMPLE, NULL);
    const ReportRun *run = log->runs->pdata[0];
    CHECK_INT(log->runs->len, 1);
    CHECK_STR(run->command, "./solver 500");
    CHECK_INT(run->summary_blocks[KIND_INDIRECT], 1000);
    if (!CHECK_INT(run->records->len, 4) || !CHECK_INT(run->stacks->len, 6))
        return;
    const ReportStack *access = run->stacks->pdata[0];
    CHECK_STR(access->bad_access, "Invalid write");
    CHECK_INT(access->frames->len, 3);
    CHECK_INT(record_of(log, 0, 3)->indirect_bytes, 1064000);
    CHECK_INT(record_of(log, 0, 3)->stack->line, 35);

    const char *text = test_read(SAMPLE);
    const char *read = describe(text, strlen(text));
    CHECK_CONTAINS(read, "0: 1200000 in 500 definitely lost 4c241c3|malloc||vg_replace_malloc.c:195"
                         " 6a20c41||| 6a1f00d|clEnqueueNDRangeKernel|libamdocl64.so| 401be7|main|");
    CHECK_CONTAINS(read, "4015d2|(anonymous namespace)::load(char const*)||solver.cpp:12");
}

TEST(reads_a_log_the_same_however_it_was_posted)
{
    static const char *const changes[][2] = {
        {"==4100==", "==00:00:01:02.345 4100=="},
        {"^", "    "},
        {"^", "> 2024-05-01T10:00:00.123Z 7: "},
        {"\n", "\n\n"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "   \nstep 3 of 9 at 0.5 s\n"},
        {"\n", " "},
        {"^", "progress: 40%"},
        {" +", " "},
        {" ", "\xc2\xa0"},
        {"==4100==", ""},
        {"^(.*)$", "\033[31m\\1\033[0m"},
        {"(\\d),(\\d)", "\\1\\2"},
        {"(\\d) (bytes in \\d+) (blocks are)", "\\1 (+8) \\2 (+1) \\3"},
        {"\\(in /usr/lib", "(within /My Drivers (old)"},
    };
    const char *text = test_read(SAMPLE);
    const char *want = describe(text, strlen(text));
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GRegex) from = g_regex_new(changes[i][0], G_REGEX_MULTILINE, 0, NULL);
        g_autofree char *posted = g_regex_replace(from, text, -1, 0, changes[i][1], 0, NULL);
        CHECK(strcmp(posted, text) != 0);
        const char *got = describe(posted, strlen(posted));
        CHECK_THAT(strcmp(got, want) == 0, "change %zu gives %s", i, got);
    }
}

TEST(a_log_cut_off_at_any_byte_gives_a_part_of_the_whole)
{
    const char *text = test_read(SAMPLE);
    const char *whole = describe(text, strlen(text));
    for (size_t size = 1; size < strlen(text); size++) {
        g_autofree char *start = g_memdup2(text, size);
        const char *part = describe(start, size);
        CHECK_THAT(g_str_has_prefix(whole, part), "%zu bytes give %s", size, part);
        g_autofree char *end = g_memdup2(text + strlen(text) - size, size);
        CHECK_THAT(strlen(describe(end, size)) <= strlen(whole), "the last %zu bytes", size);
    }
}

TEST(runs_are_kept_apart)
{
    const char *text = test_read(SAMPLE);
    g_autoptr(LeakReport) again = parse(test_keep(g_strconcat(text, text, NULL)));
    CHECK_INT(again->runs->len, 2);

    const char *mixed = "==1== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1\n"
                        "==2== 9 bytes in 2 blocks are possibly lost in loss record 1 of 1\n"
                        "==1==    at 0x10: a (a.c:1)\n==2==    at 0x20: b (b.c:2)\n";
    CHECK_STR(describe(mixed, strlen(mixed)),
              "\n0: 8 in 1 definitely lost 10|a||a.c:1\n1: 9 in 2 possibly lost 20|b||b.c:2");
}

TEST(other_files_are_refused_with_the_cause)
{
    g_autoptr(GError) empty = NULL;
    CHECK(!leak_report_read(test_file("empty.log", ""), &empty));
    CHECK_CONTAINS(empty->message, "empty.log: not a valgrind memcheck log");
    g_autoptr(GError) xml = NULL;
    CHECK(!leak_report_read(test_file("log.xml", "<valgrindoutput>\n<text>8 bytes in 1 blocks are "
                                                 "definitely lost in loss record 1 of 1</text>\n"),
                            &xml));
    CHECK_CONTAINS(xml->message, "without --xml");
    CHECK_INT(xml->code, STATUS_BAD_INPUT);
}
