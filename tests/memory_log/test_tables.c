/* From a log's text to its one series. */
#include "support/check.h"
#include "support/series.h"

TEST(files_as_people_save_them_give_one_table)
{
    static const char *const forms[] = {
        "iteration,heap\n0,1000\n10,2000\n",
        "iteration,heap\r\n0,1000\r\n10,2000",
        "iteration,heap\r0,1000\r10,2000\r",
        "\xef\xbb\xbf\"Iteration\";\"HEAP\"\n\"0\";\" 1000\"\n\n ;\n10;2000\n;\n",
        "iteration\theap\t\n0\t1000\t\n10\t2000\n",
        "iteration , heap\n0 , 1e3\n10.0, 2.000E+03,\n",
        "run,batch,step,heap,heap delta\nA,32,0,1000,1000\nA,32,10,2000,1000\n",
        "iteration,heap\n0,1000\niteration,heap\n10,2000\nTotal:,3000\n",
        "heap,Iteration no.\n1000,0\n2000,10\n",
        "Memory, by the 5\" board, run A\n\niteration,heap\n0,1000\n10,2000\n",
        "sep=;\nHeap log\npid;1234\nhost;a\niteration;heap\n0;1000\n10;2000\n",
        "# iteration,heap\n# warm-up\n0,1000\n# steady, at last\n10,2000\n",
        "run,memory\niteration,heap\n0,1000\n10,2000\n",
        "iteration,heap\n-,bytes\n0,1000\n10,2000\n",
        ",step,iter,heap_bytes\n0,5,0,1000\n1,5,10,2000\n",
        "Timestamp,loop,heap,note\n1700000000,0,1000,\"a\nb\"\n1700000001,10,2000,c\n",
        "when,elapsed (s),pid,CPU %,i,heap,rss\n10:00,0.5,7,1,0,1000,\n10:01,1.5,7,2,10,2000,n/a\n",
        "iteration,heap,device,MemFree (kB)\n0,1000,gpu0,9\n10,2000,gpu0,9\n",
        "iteration;heap\n0;1.000\n10;2.000,0\n",
        "iteration;heap\n0;1\u00a0000\n10;2'000\n",
        "iteration,heap\n0,\"1,000\"\n10,\"2,000.0\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        CHECK_STR(SERIES_OF(forms[i]), "at 0 10; heap/bytes 1000 2000");
}

TEST(rows_count_the_iterations_unless_a_column_does)
{
    CHECK_STR(SERIES_OF("heap\n5\n6\n"), "at 0 1; heap/bytes 5 6");
    CHECK_STR(SERIES_OF("time,heap\n10,5\n20,6\n"), "at 0 1; heap/bytes 5 6");
    CHECK_STR(SERIES_OF("minutes,heap_min\n10,5\n20,6\n"), "second 0 600; heap_min/unknown 5 6");
    CHECK_STR(SERIES_OF("Durchlauf,heap\n1,5\n2,6\n3,7\n"), "at 1 2 3; heap/bytes 5 6 7");
    CHECK_STR(SERIES_OF("Durchlauf,heap\n10,5\n20,6\n30,7\n"),
              "at 0 1 2; durchlauf/uncounted 10 20 30; heap/bytes 5 6 7");
    CHECK_STR(
        series_of("1700000000 5\n1700000002 6\n1700000004 7\n", &(LogOptions){.axis = (char *)"1"}),
        "second 0 2 4; column_2/unknown 5 6 7");
    CHECK_STR(SERIES_OF("value\n0\n8\n16\n"), "at 0 1 2; value/unknown 0 8 16");
    CHECK_STR(SERIES_OF("fds,y\n1,5\n2,5\n3,5\n"), "at 0 1 2; fds/count 1 2 3; y/unknown 5 5 5");
}

TEST(units_are_right_or_unknown)
{
    CHECK_STR(SERIES_OF("RSS (kB)\n2\n"), "at 0; rss/bytes 2048");
    CHECK_STR(SERIES_OF("iteration,rss\n,[KiB]\n0,2\n"), "at 0; rss/bytes 2048");
    CHECK_STR(SERIES_OF("i,heap_mb\n-,MB\n0,2\n"), "at 0; heap_mb/unknown 2");
    CHECK_STR(SERIES_OF("rss (K bytes)\n2\n"), "at 0; rss_k_bytes/unknown 2");
    CHECK_STR(SERIES_OF("heap_mb\n1.5\n"), "at 0; heap_mb/unknown 1.5");
    CHECK_STR(SERIES_OF("heap\n1.5\n"), "at 0; heap/unknown 1.5");
    CHECK_STR(SERIES_OF("heap\n2 MB\n"), "at 0; heap_mb/unknown 2");
    CHECK_STR(SERIES_OF("heap\n512KiB\n1 MiB\n"), "at 0 1; heap/bytes 524288 1048576");
    CHECK_STR(SERIES_OF("memory.used [MiB]\n1 MiB\n"), "at 0; memory_used/bytes 1048576");
    CHECK_STR(SERIES_OF("bytes_in_use\n3\n"), "at 0; bytes_in_use/bytes 3");
    CHECK_STR(SERIES_OF("memory,heap_b,RSS %\n3,4,5\n3,4,6\n"),
              "at 0 1; memory/unknown 3 3; heap_b/unknown 4 4; rss/uncounted 5 6");
    CHECK_STR(SERIES_OF("heap_driver\n3\n"), "at 0; heap_driver/bytes 3");
    CHECK_STR(SERIES_OF("cl_event,cl_mem\n3,4\n"), "at 0; cl_event/count 3; cl_mem/count 4");
    CHECK_STR(SERIES_OF("heap\n900 kB\n1 MB\n"), "at 0 1; heap/bytes 921600 1048576");
    CHECK_CONTAINS(SERIES_OF("heap\n1 MiB\n900\n"),
                   "line 3: \"900\" in column \"heap\" has no unit");
}

TEST(a_mark_is_read_as_the_other_numbers_show_or_refused)
{
    CHECK_STR(SERIES_OF("i;x\n0;1,250\n1;1,5\n"), "at 0 1; x/unknown 1.25 1.5");
    CHECK_STR(SERIES_OF("i;x\n0;999.001\n1;1.000.000\n"), "at 0 1; x/unknown 999001 1000000");
    CHECK_STR(SERIES_OF("i,x\n0,1.250\n"), "at 0; x/unknown 1.25");
    CHECK_CONTAINS(SERIES_OF("i;x\n0;1.250\n"), "line 2: \"1.250\" in column \"x\" is ambiguous");
    CHECK_CONTAINS(SERIES_OF("i,x\n0,\"1,250\"\n"), "is ambiguous");
    CHECK_CONTAINS(SERIES_OF("i;x\n0;1,5\n1;2.5\n"), "line 3: \"2.5\" in column \"x\" has another");
}

TEST(damage_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"hello\nworld 5\nit is over\n",
         "and no three lines of one shape. Give one sample a line, such as"},
        {"iteration,heap\n", "no rows"},
        {"iteration,time,note\n0,1,a\n", "the columns are \"iteration\", \"time\", \"note\""},
        {"i,heap\r\n0,5\r\n\r\n1,NaN\r\n", "line 4: \"NaN\" in column \"heap\" is not a fin"},
        {"who,heap\na,about 5\na,6\na,7\n",
         "line 2: \"about 5\" in column \"heap\" is not a number"},
        {"rss,x\n1,about 5\n1,6\n1,7\n", "line 2: \"about 5\" in column \"x\" is not a number"},
        {"heap\n-inf\n5\n", "line 2: \"-inf\""},
        {"heap\n1e999\n", "not a finite number"},
        {"i,heap\n0,5\n1,#REF!\n2,6\n", "line 3: \"#REF!\" in column \"heap\" is not a number"},
        {"i,x,y\n0,\"a\nb\",5\n1,c,about 6\n2,d,7\n",
         "line 4: \"about 6\" in column \"y\" is not a"},
        {"i,heap,rss\n0,5,6\n1,5", "line 3: 2 cells under 3 headings; the row is cut off"},
        {"i,heap\n0,5\n1,\"6", "line 3: a quote is not closed"},
        {"i,heap\n0,5\n1,6,5\n", "line 3: 3 cells under 2 headings"},
        {"iteration,heap\n5,5\n4,6\n7,8\n6,7\n", "line 3: column \"iteration\" goes back"},
        {"iteration,heap\n0,5\n,6\n", "line 3: \"\" in column \"iteration\""},
        {"PID RSS\n1 5\n2 6\n3 7\n", "no process or GPU in it has 3 rows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(SERIES_OF(cases[i][0]), cases[i][1]);
}

TEST(lines_of_one_shape_form_a_table)
{
    static const char *const cases[][2] = {
        {" 70\n 71\n 75\n", "at 0 1 2; column_1/unknown 70 71 75"},
        {"start\nround 0: used 100.5 MB\nok\nround 5: used 104 MB\nround 10: used 107.5 MB\n",
         "at 0 5 10; used_mb/unknown 100.5 104 107.5"},
        {"i=1 loss=0.5 rss=2KiB\ni=2 loss=0.4 rss=3KiB\ni=3 loss=0.6 rss=1MiB\n",
         "at 1 2 3; loss/uncounted 0.5 0.4 0.6; rss/bytes 2048 3072 1048576"},
        {"{\"step\": 1, \"heap\": 5}\n{\"step\": 2, \"heap\": 6}\n{\"step\": 4, \"heap\": 7}\n",
         "at 1 2 4; heap/unknown 5 6 7"},
        {"2026-03-01 23:59:58,120 INFO rss 5 KiB\n2026-03-02 00:00:00,120 INFO rss 6 KiB\n"
         "2026-03-02 00:00:02,120 INFO rss 7 KiB\n",
         "second 0 2 4; rss/bytes 5120 6144 7168"},
        {"CMDLINE python a.py\nMEM 1.5 1700000000.25\nMEM 2.5 1700000000.75\nMEM 3 1700000001.25\n",
         "second 0 0.5 1; mem/unknown 1.5 2.5 3"},
        {"VmRSS:\t 1 kB\nVmSize:\t 9 kB\nVmRSS:\t 2 kB\nVmSize:\t 9 kB\nVmRSS:\t 3 kB\nVmSize:\t 9 "
         "kB\n",
         "at 0 1 2; vmrss/bytes 1024 2048 3072 | at 0 1 2; vmsize/bytes 9216 9216 9216"},
        {"| step | RSS (KiB) |\n| --- | ---: |\n| 1 | 5 |\n| 2 | 6 |\n",
         "at 1 2; rss/bytes 5120 6144"},
        {"  PID   RSS COMMAND\n  7  1 my app\n  PID   RSS COMMAND\n  7  2 my app\n  PID   RSS "
         "COMMAND\n  7  3 my app\n",
         "at 0 1 2; rss/bytes 1024 2048 3072"},
        {"Linux 6.1 (box) \t03/01/26 \t_x86_64_\t(2 CPU)\n\n"
         "10:00:00  UID  PID  minflt/s  RSS  Command\n10:00:02  0  7  1.00  1  app\n"
         "10:00:04  0  7  9.00  2  app\n10:00:06  0  7  0.00  3  app\nAverage:  0  7  3.33  2  "
         "app\n",
         "second 0 2 4; rss/bytes 1024 2048 3072"},
        {"1700000000 5\n1700000000 6\n1700000001 7\n",
         "at 0 1 2; column_1/uncounted 1.7e+09 1.7e+09 1.7e+09; column_2/unknown 5 6 7"},
        {"Name:\ta\nState:\tS\nVmRSS:\t1 kB\nState:\tS\nVmRSS:\t2 kB\nVmRSS:\t3 kB\n",
         "at 0 1 2; vmrss/bytes 1024 2048 3072"},
        {"| 0 A100 | 0 |\n| P0 | 1MiB / 9MiB |\n| 0 A100 | 0 |\n| P0 | 2MiB / 9MiB |\n| 0 A100 | 0 "
         "|\n| P0 | 4MiB / 9MiB |\n",
         "at 0 1 2; column_1/bytes 1048576 2097152 4194304"},
        {"MemAvailable: 9 KiB\nMemAvailable: 8 KiB\nMemAvailable: 6 KiB\n",
         "at 0 1 2; fall_in_memavailable/bytes 0 1024 3072"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STR(SERIES_OF(cases[i][0]), cases[i][1]);
}

TEST(printed_numbers_are_read_whole_or_refused)
{
    static const char *const cases[][2] = {
        {"used 950'000 B\nused 1\u202f010\u202f000 B\nused 5 B\n",
         "at 0 1 2; used/bytes 950000 1010000 5"},
        {"used 950 120 B\nused 951 020 B\nused 952 500 B\n",
         "line 2: \"020 B\" in column \"column 2\" ends a number whose digits are grouped by "
         "spaces; print it without them"},
        {"70 tty1 0:07 app\n70 tty1 0:14 app\n70 tty1 1:21 app\n",
         "at 0 1 2; column_1/unknown 70 70 70"},
        {"0 pmem(rss=5)\n1 pmem(rss=6)\n2 pmem(rss=8)\n", "at 0 1 2; rss/unknown 5 6 8"},
        {"ELAPSED RSS\n59:58 1\n59:59 2\n01:00:00 3\n1-00:59:58 4\n",
         "second 0 1 2 86400; rss/bytes 1024 2048 3072 4096"},
        {"  RSS\n1\n  RSS\n2\n  RSS\n3\n", "at 0 1 2; rss/bytes 1024 2048 3072"},
        {"| step | new |\n| --- | --- |\n| 1 | **5 B** |\n| 2 | `6 B` |\n",
         "at 1 2; new/bytes 5 6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STR(SERIES_OF(cases[i][0]), cases[i][1]);
    CHECK_CONTAINS(series_of("when RSS\n0:01 1\n0:02 2\n", &(LogOptions){.axis = (char *)"when"}),
                   "no column \"when\" of numbers or times");
}

TEST(no_row_is_lost_for_the_words_beside_its_numbers)
{
    static const char *const cases[][2] = {
        {"  PID USER  PR  NI   VIRT    RES S  %CPU  %MEM COMMAND\n"
         "    7 node  20   0   1000   1000 S   0.0   0.1 app\n"
         "    7 node  20   0   2000   2000 I   0.0   0.1 app\n"
         "    7 node  20   0 100000 100000 R   9.0   0.1 app\n",
         "at 0 1 2; virt/bytes 1024000 2048000 102400000; res/bytes 1024000 2048000 102400000"},
        {"COMMAND PID RSS\nWeb Content 7 1\n7z 8 5\nWeb Content 7 2\n7z 8 5\nWeb Content 7 3\n7z 8 "
         "5\n",
         "[Web Content, PID 7] at 0 1 2; rss/bytes 1024 2048 3072 | [7z, PID 8] at 0 1 2; "
         "rss/bytes 5120 5120 5120"},
        {"70 S 0.5\n71 R 0.0\n75 S 0.5\n",
         "at 0 1 2; column_1/uncounted 70 71 75; column_2/unknown 0.5 0 0.5"},
        {"| Uptime | Heap | Note |\n|--|--|--|\n| 0 min | ~5 B | start |\n| 30 min | ~6 B | |\n"
         "| 1h 0m | 8 B | |\n",
         "at 0 1 2; heap/bytes 5 6 8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STR(SERIES_OF(cases[i][0]), cases[i][1]);
}

TEST(a_counter_or_a_clock_is_not_taken_for_the_memory)
{
    static const char *const cases[][2] = {
        {"RSS after 0 kernel launches: 5 B\nRSS after 50 kernel launches: 5 B\nRSS after 100 "
         "kernel launches: 6 B\n",
         "at 0 50 100; rss_after/bytes 5 5 6"},
        {"Memory after 1 runs = 9\nMemory after 2 runs = 9\nMemory after 4 runs = 8\n",
         "at 1 2 4; memory_after/unknown 9 9 8"},
        {"Memory check #1: 9\nMemory check #2: 9\nMemory check #4: 8\n",
         "at 1 2 4; memory_check/unknown 9 9 8"},
        {"heap 5 calls: 1\nheap 6 calls: 2\nheap 8 calls: 3\n", "at 1 2 3; heap/unknown 5 6 8"},
        {"mem after 5 delta 1\nmem after 6 delta 1\nmem after 8 delta 2\n",
         "at 0 1 2; mem_after/unknown 5 6 8; delta/uncounted 1 1 2"},
        {"mem after: 5 items: 1\nmem after: 6 items: 1\nmem after: 8 items: 1\n",
         "at 0 1 2; mem_after/unknown 5 6 8"},
        {"0.000,190\n1.003,190\n2.011,191\n",
         "at 0 1 2; column_1/uncounted 0 1.003 2.011; column_2/unknown 190 190 191"},
        {"7 50\n8 50\n9 51\n", "at 0 1 2; column_1/uncounted 7 8 9; column_2/unknown 50 50 51"},
        {"50 7\n49 9\n50 12\n", "at 0 1 2; column_1/unknown 50 49 50; column_2/uncounted 7 9 12"},
        {"5 1700000000.5\n5 1700000001.5\n5 1700000002.5\n",
         "at 0 1 2; column_1/unknown 5 5 5; column_2/uncounted 1.7e+09 1.7e+09 1.7e+09"},
        {"0.0\n1.5\n2.5\n", "at 0 1 2; column_1/unknown 0 1.5 2.5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STR(SERIES_OF(cases[i][0]), cases[i][1]);
}

TEST(a_counter_on_a_line_of_its_own_counts_the_rows_below_it)
{
    CHECK_STR(SERIES_OF("round 10\nused 5 B\nround 20\nused 6 B\nround 40\nused 8 B\n"),
              "at 10 20 40; used/bytes 5 6 8");
    CHECK_STR(SERIES_OF("epoch 2\nused 5 B\nused 6 B\nepoch 1\nused 8 B\n"),
              "at 0 1 2; used/bytes 5 6 8");
}

TEST(free_memory_is_known_in_any_wording)
{
    static const char *const forms[] = {"Free GPU memory: # B",
                                        "Available device memory is # B",
                                        "Free memory after launch: # B",
                                        "Free memory (GPU 0): # B",
                                        "# B free of 9 B",
                                        "free/total: # B / 9 B"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) log = g_string_new(NULL);
        for (const char *level = "875"; *level; level++)
            g_string_append_printf(log, "%s\n",
                                   test_keep(g_strdelimit(g_strdup(forms[i]), "#", *level)));
        CHECK_CONTAINS(SERIES_OF(log->str), "at 0 1 2; fall_in_");
        CHECK_CONTAINS(SERIES_OF(log->str), "/bytes 0 1 3");
    }
}

TEST(a_leak_shows_in_free_memory_but_the_page_cache_does_not)
{
    static const char *const cases[][2] = {
        {"GPU: 9 B free, 9 B total\nGPU: 8 B free, 9 B total\nGPU: 6 B free, 9 B total\n",
         "at 0 1 2; fall_in_gpu_free/bytes 0 1 3"},
        {"memory left 9 B\nmemory left 8 B\nmemory left 6 B\n",
         "at 0 1 2; fall_in_memory_left/bytes 0 1 3"},
        {"MemTotal: 9 B\nMemFree: 5 B\nMemAvailable: 7 B\nCached: 2 B\n"
         "MemTotal: 9 B\nMemFree: 3 B\nMemAvailable: 6 B\nCached: 3 B\n"
         "MemTotal: 9 B\nMemFree: 1 B\nMemAvailable: 5 B\nCached: 4 B\n",
         "at 0 1 2; fall_in_memavailable/bytes 0 1 2"},
        {"free buff cache\n9 1 1\n7 1 3\n4 2 5\n", "at 0 1 2; fall_in_free/unknown 0 0 0"},
        {"free: 9 B, max memory: 9 B\nfree: 8 B, max memory: 9 B\nfree: 6 B, max memory: 9 B\n",
         "at 0 1 2; fall_in_free/bytes 0 1 3; max_memory/bytes 9 9 9"},
        {"threads,memory.reserved,memory.free\n2,5,9\n2,5,8\n",
         "at 0 1; threads/count 2 2; memory_reserved/unknown 5 5; fall_in_memory_free/unknown 0 1"},
        {"MemAvailable: 7 B\nMapped: 2 B\nShmem: 1 B\nMemAvailable: 6 B\nMapped: 2 B\nShmem: 1 B\n"
         "MemAvailable: 4 B\nMapped: 2 B\nShmem: 1 B\n",
         "at 0 1 2; fall_in_memavailable/bytes 0 1 3 | at 0 1 2; mapped/bytes 2 2 2 | at 0 1 2; "
         "shmem/bytes 1 1 1"},
        {"total: 5 B\ntotal: 6 B\ntotal: 8 B\n", "at 0 1 2; total/bytes 5 6 8"},
        {"after free: 5 B\nafter free: 6 B\nafter free: 8 B\n", "at 0 1 2; after_free/bytes 5 6 8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STR(SERIES_OF(cases[i][0]), cases[i][1]);
}

TEST(limits_are_named)
{
    CHECK_CONTAINS(SERIES_OF(test_keep(g_strnfill(70000, 'x'))), "longer than the limit of 64 KiB");
    const char *wide =
        test_keep(g_strconcat("i,heap\n0,1\n", test_keep(g_strnfill(300, ',')), NULL));
    CHECK_CONTAINS(SERIES_OF(wide), "more columns than the limit of 256");
}

TEST(the_index_of_a_data_frame_is_no_memory)
{
    static const char *const forms[] = {"Unnamed: 0,heap_bytes\n0,5\n1,6\n2,8\n",
                                        ",Unnamed: 0,heap_bytes\n0,0,5\n1,1,6\n2,2,8\n",
                                        "   heap_bytes  cpu\n0  5  1\n1  6  2\n2  8  3\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        CHECK_STR(SERIES_OF(forms[i]), "at 0 1 2; heap/bytes 5 6 8");
    CHECK_STR(SERIES_OF("i,,heap\n0,1,5\n1,4,5\n"),
              "at 0 1; column_2/uncounted 1 4; heap/bytes 5 5");
}

TEST(free_memory_beside_memory_in_use_may_be_another_memory)
{
    CHECK_STR(SERIES_OF("rss,gpu_free\n5,9\n5,7\n"),
              "at 0 1; rss/bytes 5 5; fall_in_gpu_free/uncounted 0 2");
    CHECK_STR(SERIES_OF("rss 5 B\nfree 9 B\nrss 5 B\nfree 8 B\nrss 5 B\nfree 6 B\n"),
              "at 0 1 2; rss/bytes 5 5 5 | at 0 1 2; fall_in_free/uncounted 0 1 3");
}

TEST(an_unknown_column_that_falls_steadily_may_be_free_memory)
{
    g_autoptr(GString) log = g_string_new("iteration,frei\n");
    for (int row = 0; row < 60; row++)
        g_string_append_printf(log, "%d,%d\n", row, 9000 - 100 * row);
    CHECK_CONTAINS(SERIES_OF(log->str), "fall_in_frei/uncounted 0 100 200");
}

TEST(a_header_stays_above_its_own_columns)
{
    CHECK_STR(SERIES_OF("heap,step,\n5,10,0\n5,20,1\n5,40,2\n"),
              "at 10 20 40; heap/bytes 5 5 5; column_3/uncounted 0 1 2");
    CHECK_STR(
        SERIES_OF("TEMP, USED [MIB], MAX HEAP, POWER\n30, 1 MiB, 9 B, 6 W\n31, 2 MiB, 9 B, 6 W\n"),
        "at 0 1; used/bytes 1048576 2097152; max_heap/bytes 9 9");
    CHECK_STR(SERIES_OF("WHEN, TEMP, USED, POOL [B], POWER\n10:00:00, 30, 1 B, 9 B, 6 W\n10:00:01, "
                        "31, 2 B, 9 B, 6 W\n"),
              "second 0 1; used/bytes 1 2; pool_b/bytes 9 9");
}
