/* One table, several series. */
#include "support/check.h"
#include "support/series.h"

static void check_all(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK_STR(SERIES_OF(cases[i][0]), cases[i][1]);
}

TEST(rows_are_split_by_what_identifies_them)
{
    static const char *const cases[][2] = {
        {"pid,name,heap\n1,a,5\n2,b,5\n1,a,6\n2,b,5\n3,c,1\n1,a,7\n2,b,5\n",
         "[pid 1, a] at 0 1 2; heap/bytes 5 6 7 | [pid 2, b] at 0 1 2; heap/bytes 5 5 5"},
        {"t (s),index,heap\n0,0,5\n0,1,5\n2,0,6\n2,1,6\n4,0,7\n4,1,7\n",
         "[index 0] second 0 2 4; heap/bytes 5 6 7 | [index 1] second 0 2 4; heap/bytes 5 6 7"},
        {"Karte,heap\nx,1\ny,90\nx,2\ny,90\nx,3\ny,90\n",
         "[x] at 0 1 2; heap/bytes 1 2 3 | [y] at 0 1 2; heap/bytes 90 90 90"},
        {"gpu,heap\n0,1\n0,2\n0,3\n1,9\n1,9\n1,9\n",
         "[gpu 0] at 0 1 2; heap/bytes 1 2 3 | [gpu 1] at 0 1 2; heap/bytes 9 9 9"},
        {"worker 0 step 1 heap 5\nworker 1 step 1 heap 50\nworker 0 step 2 heap 6\n"
         "worker 1 step 2 heap 50\nworker 0 step 3 heap 7\nworker 1 step 3 heap 50\n",
         "[worker 0] at 1 2 3; heap/unknown 5 6 7 | [worker 1] at 1 2 3; heap/unknown 50 50 50"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
}

TEST(a_phase_a_state_or_a_batch_splits_nothing)
{
    static const char *const cases[][2] = {
        {"phase,heap\na,1\na,1\na,1\nb,9\nb,9\nb,9\n", "at 0 1 2 3 4 5; heap/bytes 1 1 1 9 9 9"},
        {"state,heap\nR,1\nR,2\nS,3\nS,4\nS,5\nR,6\n", "at 0 1 2 3 4 5; heap/bytes 1 2 3 4 5 6"},
        {"i,heap\n0,1\n1,90\n2,1\n3,90\n4,1\n5,90\n", "at 0 1 2 3 4 5; heap/bytes 1 90 1 90 1 90"},
        {"epoch,batch,heap\n0,0,1\n0,1,2\n0,2,3\n1,0,4\n1,1,5\n1,2,6\n",
         "at 0 1 2 3 4 5; heap/bytes 1 2 3 4 5 6"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
}

TEST(rows_that_may_take_turns_are_marked_and_split_only_when_the_user_says_so)
{
    static const char *const cases[][2] = {
        {"device\n1\n90\n2\n90\n3\n90\n", "mixed at 0 1 2 3 4 5; device/bytes 1 90 2 90 3 90"},
        {"young old\n1 1\n90 2\n50 3\n2 4\n91 5\n51 6\n3 7\n92 8\n52 9\n",
         "mixed at 0 1 2 3 4 5 6 7 8; young/unknown 1 90 50 2 91 51 3 92 52; old/unknown 1 2 3 4 5 "
         "6 7 8 9"},
        {"heap\n1\n90\n2\n90\n3\n90\n", "mixed at 0 1 2 3 4 5; heap/bytes 1 90 2 90 3 90"},
        {"rss\n1\n20\n40\n60\n1\n20\n40\n60\n1\n20\n40\n60\n",
         "mixed at 0 1 2 3 4 5 6 7 8 9 10 11; rss/bytes 1 20 40 60 1 20 40 60 1 20 40 60"},
        {"seconds,heap\n0,90\n0.001,1\n1,90\n1.001,2\n2,90\n2.001,3\n",
         "mixed second 0 0.001 1 1.001 2 2.001; heap/bytes 90 1 90 2 90 3"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
    CHECK_STR(series_of(cases[0][0], &(LogOptions){.turns = 2}),
              "[row 1 of each 2] at 0 1 2; device/bytes 1 2 3 | [row 2 of each 2] at 0 1 2; "
              "device/bytes 90 90 90");
    CHECK_STR(series_of(cases[0][0], &(LogOptions){.turns = 1}),
              "at 0 1 2 3 4 5; device/bytes 1 90 2 90 3 90");
}

TEST(each_process_is_judged_though_its_lines_have_their_own_shape)
{
    static const char *const cases[][2] = {
        {"bash 50\napp 70\nbash 50\napp 72\nbash 50\napp 75\n",
         "at 0 1 2; bash/unknown 50 50 50 | at 0 1 2; app/unknown 70 72 75"},
        {"Runde 1\nSpeicher 50\nRunde 2\nSpeicher 50\nRunde 3\nSpeicher 50\n",
         "at 0 1 2; speicher/unknown 50 50 50"},
        {"MEM 20.5 1700000000.0\nCHLD 0 30.5 1700000000.0\nMEM 20.5 1700000001.0\n"
         "CHLD 0 31.5 1700000001.0\nMEM 20.5 1700000002.0\nCHLD 0 33.5 1700000002.0\n",
         "[MEM] second 0 1 2; mem/unknown 20.5 20.5 20.5 | [CHLD 0] second 0 1 2; mem/unknown 30.5 "
         "31.5 33.5"},
        {"heap 5 B\npid 11 3\nheap 5 B\npid 12 4\nheap 5 B\npid 13 9\n",
         "at 0 1 2; heap/bytes 5 5 5"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
}

TEST(the_progress_of_a_transfer_is_not_memory)
{
    static const char *const cases[][2] = {
        {"a.bin 1B/9B [2B/s]\na.bin 3B/9B [2B/s]\na.bin 6B/9B [3B/s]\nheap 5 B\nheap 5 B\nheap 5 "
         "B\n",
         "at 0 1 2; heap/bytes 5 5 5"},
        {"heap 5 B, copy 1 B/sec\nheap 5 B, copy 2 B/sec\nheap 5 B, copy 4 B/sec\n",
         "at 0 1 2; heap/bytes 5 5 5"},
        {"pool 1 B (1 B/s)\npool 2 B (1 B/s)\npool 4 B (2 B/s)\n", "at 0 1 2; pool/bytes 1 2 4"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
}

TEST(a_restart_begins_a_new_series)
{
    static const char *const cases[][2] = {
        {"i,heap\n0,1\n1,2\n2,3\n0,1\n1,2\n2,3\n",
         "[life 1] at 0 1 2; heap/bytes 1 2 3 | [life 2] at 0 1 2; heap/bytes 1 2 3"},
        {"time,uptime,heap\n10:00:00,0,1\n10:00:01,1,2\n10:00:02,2,3\n10:00:03,0,1\n10:00:04,1,"
         "2\n10:00:05,2,3\n",
         "[life 1] second 0 1 2; heap/bytes 1 2 3 | [life 2] second 0 1 2; heap/bytes 1 2 3"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
    g_autoptr(GString) paused = g_string_new("seconds,heap\n");
    for (int row = 0; row < 20; row++)
        g_string_append_printf(paused, "%d,%d\n", row, row);
    CHECK_CONTAINS(SERIES_OF(g_string_append(paused, "60,1\n61,2\n62,3\n")->str),
                   "18 19 | [life 2] second 0 1 2; heap/bytes 1 2 3");
}

TEST(a_leak_that_ends_in_one_deep_fall_may_be_a_run_of_its_own)
{
    g_autoptr(GString) pasted = g_string_new("heap\n");
    for (int row = 0; row < 200; row++)
        g_string_append_printf(pasted, "%d\n", row < 20 ? 1000 + 8 * row : 1020);
    CHECK_CONTAINS(SERIES_OF(pasted->str), "mixed at 0 1 2");
    CHECK_LACKS(series_of(pasted->str, &(LogOptions){.turns = 1}), "mixed");
    CHECK_LACKS(SERIES_OF("heap\n5\n5\n5\n9\n5\n5\n5\n5\n"), "mixed");
}

TEST(times_become_seconds)
{
    static const char *const cases[][2] = {
        {"elapsed_ms,heap\n500,1\n1000,2\n2500,3\n", "second 0 0.5 2; heap/bytes 1 2 3"},
        {"ts,heap\n1700000000000,1\n1700000060000,2\n", "second 0 60; heap/bytes 1 2"},
        {"time,heap\n10:00:04,3\n10:00:02,2\n10:00:00,1\n", "second 0 2 4; heap/bytes 1 2 3"},
        {"time,heap\n10:00:00,1\n10:00:00,2\n10:00:01,3\n", "second 0 0.5 1; heap/bytes 1 2 3"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
    CHECK_STR(series_of("time,heap\n0,1\n2,2\n", &(LogOptions){.time_unit = 60}),
              "second 0 120; heap/bytes 1 2");
}

TEST(running_totals_are_not_memory_unless_the_user_says_so)
{
    const char *log = "heap,total_alloc,bytes_sent,widgets\n5,1,1,1\n5,2,2,3\n5,3,3,4\n";
    CHECK_STR(SERIES_OF(log), "at 0 1 2; heap/bytes 5 5 5; widgets/uncounted 1 3 4");
    CHECK_STR(SERIES_OF("heap,score\n5,0.5\n5,0.7\n5,0.6\n"),
              "at 0 1 2; heap/bytes 5 5 5; score/uncounted 0.5 0.7 0.6");
    CHECK_STR(
        SERIES_OF("downloaded 1 B, heap 5 B\ndownloaded 2 B, heap 5 B\ndownloaded 4 B, heap 5 B\n"),
        "at 0 1 2; heap/bytes 5 5 5");
    CHECK_STR(SERIES_OF("Mem: 5B / 9B NetIO: 1B / 2B\nMem: 5B / 9B NetIO: 2B / 4B\nMem: 5B / 9B "
                        "NetIO: 4B / 7B\n"),
              "at 0 1 2; mem/bytes 5 5 5");
    CHECK_STR(
        SERIES_OF(
            "5B / 9B  1B / 2B  3B / 1B\n5B / 9B  2B / 4B  4B / 1B\n5B / 9B  4B / 7B  6B / 1B\n"),
        "at 0 1 2; column_1/bytes 5 5 5; column_3/uncounted 1 2 4; total/uncounted 2 4 7; "
        "column_5/uncounted 3 4 6");
    CHECK_STR(SERIES_OF("heap,allocated,freed,h2d_bytes\n5,6,1,1\n5,8,3,2\n5,9,4,4\n"),
              "at 0 1 2; heap/bytes 5 5 5; allocated/uncounted 6 8 9");
    CHECK_STR(series_of(log, &(LogOptions){.columns = (char *[]){(char *)"4", NULL}}),
              "at 0 1 2; widgets/unknown 1 3 4");
    CHECK_STR(series_of(log, &(LogOptions){.axis = (char *)"Widgets"}),
              "at 1 3 4; heap/bytes 5 5 5");
    CHECK_CONTAINS(series_of(log, &(LogOptions){.split_by = (char *[]){(char *)"gpu", NULL}}),
                   "there is no column \"gpu\"; the columns are \"heap\", \"total_alloc\"");
}

TEST(a_heading_that_only_resembles_a_running_total_is_not_left_out)
{
    CHECK_STR(SERIES_OF("rss,bytes_not_freed,read_buffer,bytes_read\n5,1,2,1\n5,2,4,2\n"),
              "at 0 1; rss/bytes 5 5; bytes_not_freed/bytes 1 2; read_buffer/uncounted 2 4");
    CHECK_STR(
        SERIES_OF("i,Arbeitssatz,fds\n0,1500000000,4\n1,1500000010,4\n2,1500000020,4\n"),
        "at 0 1 2; arbeitssatz/unknown 1.5e+09 1.50000001e+09 1.50000002e+09; fds/count 4 4 4");
}

TEST(a_counter_of_prometheus_is_no_leak)
{
    CHECK_STR(SERIES_OF("rss,heap_bytes_total\n5,1\n5,3\n"),
              "at 0 1; rss/bytes 5 5; heap_bytes_total/uncounted 1 3");
}

TEST(labels_tell_columns_and_lines_apart)
{
    CHECK_STR(SERIES_OF("rss_bytes{job=\"sent\"};rss_bytes{job=\"b\"}\n1;5\n2;5\n"),
              "at 0 1; rss_job_sent/bytes 1 2; rss_job_b/bytes 5 5");
    const char *scrape = "heap_bytes{at=\"a:90\"} 5\nheap_bytes{at=\"a:91\"} 7\n";
    const char *series = SERIES_OF(test_keep(g_strconcat(scrape, scrape, scrape, NULL)));
    CHECK_CONTAINS(series, "90] at 0 1 2; heap/bytes 5 5 5 | [");
    CHECK_CONTAINS(series, "91] at 0 1 2; heap/bytes 7 7 7");
}

TEST(a_mapping_that_moves_is_refused_and_not_lost)
{
    g_autoptr(GString) log = g_string_new("address,rss\n");
    for (int i = 0; i < 10; i++)
        g_string_append_printf(log, "xa,5\nxb,6\nxc,7\nxd,8\ny%d,%d\n", i, i);
    CHECK_CONTAINS(SERIES_OF(log->str), "--match");
}

TEST(the_word_for_a_load_or_a_duration_hides_no_size)
{
    static const char *const cases[][2] = {
        {"cpu,cpu_bytes,temp (KiB),gc_time\n1,1,1,1\n2,2,2,2\n",
         "at 0 1; cpu_bytes/bytes 1 2; temp/bytes 1024 2048"},
        {"CPU: 1 B, took 1\nCPU: 2 B, took 2\nCPU: 4 B, took 3\n", "at 0 1 2; cpu/bytes 1 2 4"},
        {"rss,memory_utilization %,heap_runtime\n5,1,1\n5,2,2\n",
         "at 0 1; rss/bytes 5 5; memory_utilization/uncounted 1 2; heap_runtime/uncounted 1 2"},
        {"heap,uptime,cpu\n5,1m,1m\n5,2m,1m\n",
         "at 0 1; heap/bytes 5 5; uptime/uncounted 1048576 2097152"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
}

TEST(capitals_separate_the_words_of_a_heading)
{
    CHECK_STR(SERIES_OF("timeMs,privateBytes,bytesSent,requestCount\n0,5,1,10\n9,5,2,30\n"),
              "at 10 30; privatebytes/unknown 5 5");
}

TEST(a_column_that_holds_several_metrics_is_refused_until_the_user_picks)
{
    const char *log = "metric,value\nrss,5\nhits,1\nrss,5\nhits,2\nrss,6\nhits,4\n";
    CHECK_CONTAINS(SERIES_OF(log), "--match 'rss\\W+(?<rss>[0-9.e+]+)'");
    g_autoptr(GRegex) match = g_regex_new("rss\\W+(?<rss>[0-9.e+]+)", G_REGEX_RAW, 0, NULL);
    CHECK_STR(series_of(log, &(LogOptions){.match = match}), "at 0 1 2; rss/unknown 5 5 6");
    CHECK_CONTAINS(series_of(log, &(LogOptions){.columns = (char *[]){(char *)"value", NULL}}),
                   "[hits] at 0 1 2; value/unknown 1 2 4");
}

TEST(the_kernels_buffers_are_page_cache)
{
    CHECK_STR(SERIES_OF("free,buffers\n9,1\n7,3\n"), "at 0 1; fall_in_free/unknown 0 0");
}

TEST(a_count_of_work_beside_the_memory_is_no_leak)
{
    static const char *const cases[][2] = {
        {"served 1k, rss 5 B\nserved 2k, rss 5 B\nserved 4k, rss 5 B\n",
         "at 0 1 2; served_kb/uncounted 1 2 4; rss/bytes 5 5 5"},
        {"heap,files,open_files\n5,1,3\n5,4,3\n",
         "at 0 1; heap/bytes 5 5; files/uncounted 1 4; open_files/count 3 3"},
        {"anon,pgfault,pgscan\n5,1,1\n5,4,3\n", "at 0 1; anon/unknown 5 5; pgscan/uncounted 1 3"},
    };
    check_all(cases, G_N_ELEMENTS(cases));
}

TEST(a_state_or_a_load_is_no_clock)
{
    CHECK_STR(SERIES_OF("free us\n9 0\n8 0\n7 1\n6 0\n5 0\n4 0\n"),
              "at 0 1 2 3 4 5; fall_in_free/unknown 0 1 2 3 4 5");
    CHECK_CONTAINS(SERIES_OF("me 70 50 pts/1 S+\nme 73 50 pts/1 S+\nme 79 50 pts/1 S+\n"),
                   "me/uncounted");
}

TEST(a_measurement_in_an_unknown_unit_names_no_thing)
{
    CHECK_STR(SERIES_OF("heap,power\n1,5 W\n2,6 W\n3,5 W\n4,6 W\n5,5 W\n6,6 W\n"),
              "at 0 1 2 3 4 5; heap/bytes 1 2 3 4 5 6");
}

TEST(the_header_that_vmstat_repeats_starts_no_listing_of_things)
{
    const char *page = "r free\n0 9\n1 8\n0 9\n1 7\n0 8\n", *next = "r free\n0 7\n1 8\n0 6\n";
    CHECK_LACKS(SERIES_OF(test_keep(g_strconcat(page, next, page, NULL))), "mixed");
    CHECK_CONTAINS(SERIES_OF(test_keep(g_strconcat(page, next, page, NULL))), "fall_in_free");
}
