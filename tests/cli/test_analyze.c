#include "store/store.h"
#include "support/program.h"
#include "support/runs.h"
#include "util/util.h"

#include <unistd.h>

/* 201 rows, `stride` iterations apart from `first`: a large first step, then `rate` each. */
static const char *write_log(const char *path, const char *header, int first, int stride, int rate)
{
    g_autoptr(GString) text = g_string_new(header);
    for (int row = 0; row <= 200; row++)
        g_string_append_printf(text, "\n%d,%d", first + row * stride,
                               (row ? 236000000 : 5000) + row * stride * rate);
    test_file(path, g_string_append_c(text, '\n')->str);
    return path;
}

TEST(each_file_gives_one_result_in_argument_order)
{
    write_log("z leak.csv", "iteration,heap", 0, 1, 16);
    write_log("a.csv", "iteration,heap", 0, 1, 0);
    g_autoptr(Outcome) outcome = CLLEAK("analyze", "--json", "z leak.csv", "a.csv");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, "a.csv: 201 rows; fitted: \"heap\"");
    CHECK_INT(number_at(outcome->json, "format"), 1);
    CHECK_STR(text_at(outcome->json, "results/0/scenario"), "z leak.csv");
    CHECK_STR(text_at(outcome->json, "results/0/verdict"), "leak");
    CHECK_INT(number_at(outcome->json, "results/0/iterations"), 200);
    CHECK_INT(number_at(outcome->json, "results/0/metrics/heap/rate"), 16);
    CHECK_STR(text_at(outcome->json, "results/1/verdict"), "one-time");
}

TEST(rates_are_per_iteration_and_the_horizon_is_what_the_log_saw)
{
    write_log("a.csv", "Step,RSS (KiB)", 5000, 10, 2);
    g_autoptr(Outcome) outcome = CLLEAK("analyze", "--json", "a.csv");
    CHECK_INT(number_at(outcome->json, "results/0/metrics/rss/rate"), 2048);
    CHECK_INT(number_at(outcome->json, "results/0/iterations"), 2000);
    CHECK_CONTAINS(outcome->err, "column \"Step\" counts the iterations");
}

TEST(a_clock_is_no_leak_and_gives_the_rates_their_unit)
{
    write_log("a.csv", "Timestamp,heap", 1700000000, 5, 0);
    g_autoptr(Outcome) outcome = CLLEAK("analyze", "a.csv", "--fail-on", "leak");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "one-time");
    write_log("b.csv", "Timestamp,heap", 1700000000, 5, 1024);
    g_autoptr(Outcome) leaking = CLLEAK("analyze", "b.csv");
    CHECK_CONTAINS(leaking->out, "1,024 B per second");
    CHECK_CONTAINS(leaking->out, "3.52 MiB per hour");
}

/* The verdict on 60 lines of the form, whose "#" goes from 900 by `step`. */
static const char *verdict_on(const char *form, int step, const char *option)
{
    g_auto(GStrv) parts = g_strsplit(form, "#", 2);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = 0; row < 60; row++)
        g_string_append_printf(text, "%s%d%s\n", parts[0], 900 + row * step, parts[1]);
    g_autoptr(Outcome) outcome = CLLEAK("analyze", "--json", test_file("log", text->str), option);
    return test_keep(g_strdup(text_at(outcome->json, "results/0/verdict")));
}

TEST(a_steady_fall_is_not_cleared_where_it_may_be_of_free_memory)
{
    CHECK_STR(verdict_on("Freier Speicher: # MB", -4, NULL), "inconclusive");
    CHECK_STR(verdict_on("(#, 1000)", -4, NULL), "inconclusive");
    CHECK_STR(verdict_on("Freier Speicher: # MB", 0, NULL), "flat");
    CHECK_STR(verdict_on("Speicher: # MB", -4, "--column=Speicher"), "flat");
    CHECK_STR(verdict_on("used: # MB", -4, NULL), "flat");
    CHECK_STR(verdict_on("free: # MB", -4, NULL), "leak");
}

TEST(a_log_is_not_clean_while_what_may_be_memory_rises)
{
    CHECK_STR(verdict_on("rss 5 MB, widgets #", 4, NULL), "inconclusive");
    g_autoptr(Outcome) kept = CLLEAK("analyze", "log", "-o", "run");
    CHECK_CONTAINS(kept->out, "--column widgets");
    g_autoptr(Outcome) again = CLLEAK("analyze", "run", "--json");
    CHECK_STR(text_at(again->json, "results/0/verdict"), "inconclusive");
    CHECK_STR(verdict_on("rss 5 MB, widgets #", 4, "--column=widgets"), "leak");
    CHECK_STR(verdict_on("rss 5 MB, widgets #", 4, "--column=rss"), "flat");
    CHECK_STR(verdict_on("memcached 500\npython #", 4, NULL), "flat");
    g_autoptr(Outcome) other_shape = CLLEAK("analyze", "log", "--fail-on", "inconclusive");
    CHECK_STATUS(other_shape, 1);
    CHECK_CONTAINS(other_shape->out, "--column python");
}

TEST(a_rising_amount_of_data_may_be_the_work_done)
{
    CHECK_STR(verdict_on("rss 5 MB, data # MB", 4, NULL), "inconclusive");
    CHECK_STR(verdict_on("heap data # MB", 4, NULL), "leak");
}

TEST(a_size_whose_words_differ_on_each_line_is_looked_at)
{
    for (int step = 0; step <= 1; step++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < 80; i++)
            g_string_append_printf(text, "processed x%c%c: %d MB\nheap 50 MB\n", 'a' + i / 9,
                                   'a' + i % 9, 100 + step * i);
        g_autoptr(Outcome) run =
            CLLEAK("analyze", test_file("log", text->str), "--fail-on", "inconclusive");
        CHECK_STATUS(run, step);
    }
}

TEST(rows_of_one_moment_that_nothing_tells_apart_are_not_clean)
{
    g_autoptr(GString) text = g_string_new("seconds,heap\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int row = 0; row < 400; row++)
        g_string_append_printf(text, "%d,%d\n", row / 4,
                               9000 + g_rand_int_range(random, 0, 4) * 50);
    g_autoptr(Outcome) mixed =
        CLLEAK("analyze", test_file("log", text->str), "--fail-on", "inconclusive");
    CHECK_STATUS(mixed, 1);
    CHECK_CONTAINS(mixed->out, "--split-by none");
    g_autoptr(Outcome) one = CLLEAK("analyze", "log", "--split-by", "none", "--json");
    CHECK_STR(text_at(one->json, "results/0/verdict"), "flat");

    g_string_truncate(text, 0);
    for (int row = 0; row < 1000; row++)
        g_string_append_printf(text, "%s%d 1\n", row % 25 ? "" : "RSS DIRTY\n",
                               9000 + g_rand_int_range(random, 0, 4) * 50);
    g_autoptr(Outcome) listed = CLLEAK("analyze", test_file("log", text->str));
    CHECK_CONTAINS(listed->out, "--split-by none");
}

TEST(things_that_take_turns_get_the_option_that_reads_them)
{
    CHECK_STR(verdict_on("6000\n#\n3", 0, NULL), "inconclusive");
    g_autoptr(Outcome) mixed = CLLEAK("analyze", "log");
    CHECK_CONTAINS(mixed->err, "--turns 3");
    CHECK_STR(verdict_on("6000\n#\n3", 4, "--turns=3"), "flat");
    g_autoptr(Outcome) apart = CLLEAK("analyze", "log", "--turns", "3", "--json");

    CHECK_STR(text_at(apart->json, "results/1/verdict"), "leak");
}

TEST(match_takes_lines_and_its_groups_are_columns)
{
    const char *form = "a: used 5 MB\nb: used # MB x7";
    CHECK_STR(verdict_on(form, 4, "--match=^a:"), "flat");
    CHECK_STR(verdict_on(form, 4, "--match=^b:"), "leak");
    CHECK_STR(verdict_on(form, -4, "--match=b: used (?<free>\\d+)"), "leak");
    g_autoptr(Outcome) none = CLLEAK("analyze", "log", "--match", "^c");
    CHECK_CONTAINS(none->err, "--match finds no");
    g_autoptr(Outcome) broken = CLLEAK("analyze", "log", "--match", "(");
    CHECK_STATUS(broken, 2);
}

TEST(a_failure_leaves_the_users_own_output_directory)
{
    CHECK(g_mkdir_with_parents("mine", 0777) == 0);
    write_log("a.csv", "iteration,heap", 0, 1, 16);
    g_autoptr(Outcome) own = CLLEAK("analyze", "a.csv", "missing.csv", "-o", "mine");
    CHECK_STATUS(own, 2);
    CHECK(rmdir("mine") == 0);
    g_autoptr(Outcome) made = CLLEAK("analyze", "a.csv", "missing.csv", "-o", "mine");
    CHECK_STATUS(made, 2);
    CHECK(!g_file_test("mine", G_FILE_TEST_EXISTS));
}

TEST(chinese_words_need_no_spaces_and_are_shown_whole)
{
    CHECK_STR(verdict_on("内存使用#兆", 4, NULL), "leak");
    g_autoptr(Outcome) outcome =
        CLLEAK("analyze", write_log("a.csv", "i,a内存使用内存使用", 0, 1, 16));
    CHECK_CONTAINS(outcome->out, "+16 a内存使用内存使用 ");
}

TEST(only_a_gate_turns_a_leak_into_a_failure)
{
    write_log("a.csv", "iteration,heap", 0, 1, 16);
    g_autoptr(Outcome) gated = CLLEAK("analyze", "a.csv", "--fail-on", "leak");
    CHECK_STATUS(gated, 1);
    CHECK_CONTAINS(gated->out, "16 B");
    g_autoptr(Outcome) other = CLLEAK("analyze", "a.csv", "--fail-on", "crash");
    CHECK_STATUS(other, 0);
    g_autoptr(Outcome) misspelt = CLLEAK("analyze", "a.csv", "--fail-on", "leek");
    CHECK_STATUS(misspelt, 2);
}

/* Stores it as "run", with samples that leak 64 B for its first result. */
static void store_with_leak(Run *run)
{
    Result *first = run->results->pdata[0];
    g_free(first->samples);
    first->samples = g_strdup("acme/buffer.csv");
    g_free(run->dir);
    run->dir = g_strdup("run");
    write_log("run/acme/buffer.csv", "iteration,heap", 0, 1, 64);
    CHECK(store_save(run, NULL));
}

TEST(a_watched_program_keeps_its_verdict)
{
    g_autoptr(Run) run = made_simple_run("1.0", 1, 0);
    ((Result *)run->results->pdata[0])->watched = watched_new();
    store_with_leak(run);
    g_autoptr(Outcome) outcome = CLLEAK("analyze", "run/run.json", "--json");
    CHECK_STR(text_at(outcome->json, "results/0/verdict"), "flat");
    CHECK_CONTAINS(outcome->err, "shown as stored");
}

TEST(a_run_is_fitted_again_and_left_as_it_is)
{
    g_autoptr(Run) run = made_simple_run("1.0", 1, 0);
    made_failure(run->results->pdata[0], VERDICT_CRASH, PHASE_LOOP);
    made_unsupported(made_result(run, "svm", 0));
    store_with_leak(run);
    const char *before = test_read("run/run.json");

    g_autoptr(Outcome) outcome = CLLEAK("analyze", "run", "--json", "--fail-on", "leak");
    CHECK_STATUS(outcome, 1);
    CHECK_STR(text_at(outcome->json, "results/0/verdict"), "crash");
    CHECK_STR(text_at(outcome->json, "results/0/growth"), "leak");
    CHECK_INT(number_at(outcome->json, "results/0/metrics/heap/rate"), 64);
    CHECK_STR(text_at(outcome->json, "results/1/verdict"), "unsupported");
    CHECK_STR(test_read("run/run.json"), before);
    g_autoptr(GPtrArray) files = list_dir("run/acme");
    CHECK_INT(files->len, 1);
}

TEST(bad_input_names_its_cause_and_prints_no_result)
{
    write_log("good.csv", "iteration,heap", 0, 1, 16);
    test_file("logs/bad.csv", "iteration,heap\n0,1\n1,nan\n");
    CHECK(g_file_set_contents("wide.csv", "\xff\xfeh\0\n\0", 6, NULL));
    CHECK(truncate(test_file("huge.csv", ""), (off_t)3 << 30) == 0);
    static const char *const cases[][3] = {
        {"good.csv", "logs/bad.csv", "logs/bad.csv: line 3: \"nan\""},
        {"missing.csv", NULL, "missing.csv: No such file"},
        {"/dev/zero", NULL, "not a regular file"},
        {"wide.csv", NULL, "UTF-16"},
        {"huge.csv", NULL, "larger than the limit of 2048 MiB"},
        {"logs", NULL, "holds no run.json"},
        {"good.csv", "logs", "logs, or one run"},
        {NULL, NULL, "logs, or one run"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = CLLEAK("analyze", "--json", cases[i][0], cases[i][1]);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome->err, cases[i][2]);
        CHECK_STR(outcome->out, "");
    }
}

TEST(a_piped_log_becomes_a_run_that_is_judged_the_same_again_and_has_a_ticket)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = 0; row < 100; row++)
        g_string_append_printf(text, "round %d: used %.1f MiB, widgets %d\n", row,
                               row < 90 ? 100 + 0.5 * row : 20, row * row);
    test_file("log", text->str);
    g_autoptr(Outcome) kept =
        RUN("sh", "-c", "cat log | \"$0\" analyze - -o run --json", CLLEAK_PROGRAM);
    CHECK_INT(number_at(kept->json, "results/0/metrics/used/rate"), 512 * 1024);
    CHECK_INT(number_at(kept->json, "results/0/metrics/used/cleanup_at"), 89);
    CHECK_CONTAINS(test_read("run/report.html"), "clean-up");
    CHECK_LACKS(test_read("run/report.html"), "provenance");
    g_autoptr(Outcome) again = CLLEAK("analyze", "run", "--json");
    CHECK_STR(again->out, kept->out);
    g_autoptr(Outcome) ticket = CLLEAK("ticket", "run", "stdin", "-o", "t");
    CHECK_STATUS(ticket, 0);
    CHECK_CONTAINS(test_read("t/ticket.md"), "512 KiB");
}

TEST(the_records_of_a_leak_report_are_no_curve)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int record = 1; record <= 100; record++)
        g_string_append_printf(text,
                               "==7== %d bytes in 1 blocks are still reachable in loss record %d "
                               "of 100\nround %d: used 5 MiB\n",
                               8 * record, record, record);
    test_file("log", text->str);
    g_autoptr(Outcome) refused = CLLEAK("analyze", "log");
    CHECK_STATUS(refused, 2);
    CHECK_CONTAINS(refused->err, "clleak explain");
    g_autoptr(Outcome) named = CLLEAK("analyze", "log", "--column", "used", "--json");
    CHECK_STR(text_at(named->json, "results/0/verdict"), "flat");
}
