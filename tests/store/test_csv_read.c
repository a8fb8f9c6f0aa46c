#include "model/result.h"
#include "store/csv/read.h"
#include "support/check.h"

#include <sys/stat.h>
#include <unistd.h>

static void append_values(GString *text, const GArray *values)
{
    for (guint row = 0; row < values->len; row++)
        g_string_append_printf(text, " %.15g", g_array_index(values, double, row));
}

/* The table as "at 0 1; heap/bytes 5 6", or the error's message. */
static const char *read_path(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_auto(LogNotes) notes = {0};
    g_autoptr(Samples) samples = csv_read_log(path, &notes, &error);
    if (!samples) {
        CHECK_INT(error->code, STATUS_BAD_INPUT);
        return test_keep(g_strdup(error->message));
    }
    GString *text = g_string_new("at");
    append_values(text, samples->iterations);
    for (guint i = 0; i < samples->columns->len; i++) {
        const Column *column = samples->columns->pdata[i];
        g_string_append_printf(text, "; %s/%s", column->name, unit_names[column->unit]);
        append_values(text, column->values);
    }
    return test_keep(g_string_free(text, FALSE));
}

static const char *read_log(const char *text)
{
    test_file("log.csv", text);
    return read_path("log.csv");
}

TEST(files_as_people_save_them_give_one_table)
{
    static const char *const forms[] = {
        "iteration,heap\n0,1000\n10,2000\n",
        "iteration,heap\r\n0,1000\r\n10,2000",
        "iteration,heap\r0,1000\r10,2000\r",
        "\xef\xbb\xbf\"Iteration\";\"HEAP\"\n\"0\";\" 1000\"\n\n ;\n10;2000\n;\n",
        "iteration\theap\t\n0\t1000\t\n10\t2000\n",
        "iteration , heap\n0 , 1e3\n10.0, 2.000E+03,\n",
        "run,batch,step,heap,heap delta\nA,32,0,1000,0\nA,32,10,2000,1000\n",
        "heap,Iteration no.\n1000,0\n2000,10\n",
        "Memory, by the 5\" board, run A\n\niteration,heap\n0,1000\n10,2000\n",
        "sep=;\nHeap log\npid;1234\nhost;a\niteration;heap\n0;1000\n10;2000\n",
        "# iteration,heap\n# warm-up\n0,1000\n# steady, at last\n10,2000\n",
        "run,memory\niteration,heap\n0,1000\n10,2000\n",
        "iteration,heap\n-,bytes\n0,1000\n10,2000\n",
        ",step,iter,heap_bytes\n0,5,0,1000\n1,5,10,2000\n",
        "Timestamp,loop,heap,note\n1700000000,0,1000,\"a\nb\"\n1700000001,10,2000,c\n",
        "when,elapsed (s),pid,CPU %,i,heap,rss\n10:00,0.5,7,1,0,1000,\n10:01,1.5,7,2,10,2000,n/a\n",
        "iteration,heap,device,MemFree (kB)\n0,1000,gpu0,9\n10,2000,gpu0,8\n",
        "iteration;heap\n0;1.000\n10;2.000,0\n",
        "iteration;heap\n0;1\u00a0000\n10;2'000\n",
        "iteration,heap\n0,\"1,000\"\n10,\"2,000.0\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        CHECK_STR(read_log(forms[i]), "at 0 10; heap/bytes 1000 2000");
}

TEST(rows_count_the_iterations_unless_a_column_does)
{
    CHECK_STR(read_log("heap\n5\n6\n"), "at 0 1; heap/bytes 5 6");
    CHECK_STR(read_log("time,heap\n10,5\n20,6\n"), "at 0 1; heap/bytes 5 6");
    CHECK_STR(read_log("min,heap_min\n10,5\n20,6\n"), "at 0 1; heap_min/unknown 5 6");
    CHECK_STR(read_log("Durchlauf,heap\n10,5\n20,6\n30,7\n"), "at 10 20 30; heap/bytes 5 6 7");
    CHECK_STR(read_log("value\n0\n8\n16\n"), "at 0 1 2; value/unknown 0 8 16");
    CHECK_STR(read_log("fds,y\n1,5\n2,5\n3,5\n"), "at 0 1 2; fds/count 1 2 3; y/unknown 5 5 5");
}

TEST(units_are_right_or_unknown)
{
    CHECK_STR(read_log("RSS (kB)\n2\n"), "at 0; rss/bytes 2048");
    CHECK_STR(read_log("iteration,rss\n,[KiB]\n0,2\n"), "at 0; rss/bytes 2048");
    CHECK_STR(read_log("i,heap_mb\n-,MB\n0,2\n"), "at 0; heap_mb/unknown 2");
    CHECK_STR(read_log("rss (K bytes)\n2\n"), "at 0; rss_k_bytes/unknown 2");
    CHECK_STR(read_log("heap_mb\n1.5\n"), "at 0; heap_mb/unknown 1.5");
    CHECK_STR(read_log("heap\n1.5\n"), "at 0; heap/unknown 1.5");
    CHECK_STR(read_log("heap\n2 MB\n"), "at 0; heap_mb/unknown 2");
    CHECK_STR(read_log("heap\n512KiB\n1 MiB\n"), "at 0 1; heap/bytes 524288 1048576");
    CHECK_STR(read_log("memory.used [MiB]\n1 MiB\n"), "at 0; memory_used/bytes 1048576");
    CHECK_STR(read_log("bytes_in_use\n3\n"), "at 0; bytes_in_use/bytes 3");
    CHECK_STR(read_log("memory,heap_b,RSS %\n3,4,5\n"),
              "at 0; memory/unknown 3; heap_b/unknown 4; rss/unknown 5");
    CHECK_STR(read_log("heap_driver\n3\n"), "at 0; heap_driver/bytes 3");
    CHECK_STR(read_log("cl_event,cl_mem\n3,4\n"), "at 0; cl_event/count 3; cl_mem/count 4");
    CHECK_CONTAINS(read_log("heap\n900 kB\n1 MB\n"), "line 3: \"1 MB\" in column \"heap\" has an");
    CHECK_CONTAINS(read_log("heap\n1 MiB\n900\n"),
                   "line 3: \"900\" in column \"heap\" has no unit");
}

TEST(a_mark_is_read_as_the_other_numbers_show_or_refused)
{
    CHECK_STR(read_log("i;x\n0;1,250\n1;1,5\n"), "at 0 1; x/unknown 1.25 1.5");
    CHECK_STR(read_log("i;x\n0;999.001\n1;1.000.000\n"), "at 0 1; x/unknown 999001 1000000");
    CHECK_STR(read_log("i,x\n0,1.250\n"), "at 0; x/unknown 1.25");
    CHECK_CONTAINS(read_log("i;x\n0;1.250\n"), "line 2: \"1.250\" in column \"x\" is ambiguous");
    CHECK_CONTAINS(read_log("i,x\n0,\"1,250\"\n"), "is ambiguous");
    CHECK_CONTAINS(read_log("i;x\n0;1,5\n1;2.5\n"), "line 3: \"2.5\" in column \"x\" has another");
}

TEST(damage_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "log.csv: the file is empty"},
        {"0,5\n1,6\n", "found no header"},
        {"iteration heap\n0 5\n1 6\n", "commas, semicolons or tabs"},
        {"iteration,heap\n", "no rows"},
        {"iteration,time,note\n0,1,a\n", "left out: \"time\", \"note\""},
        {"i,heap\r\n0,5\r\n\r\n1,NaN\r\n",
         "log.csv: line 4: \"NaN\" in column \"heap\" is not a fin"},
        {"heap\n-inf\n5\n", "line 2: \"-inf\""},
        {"heap\n1e999\n", "not a finite number"},
        {"heap\n1e300\n", "beyond the limit"},
        {"i,heap\n0,0x10\n", "line 2: \"0x10\" in column \"heap\" is not a number"},
        {"heap\n5\n#REF!\n6\n", "line 3: \"#REF!\""},
        {"i,x,y\n0,\"a\nb\",5\n1,c,about 6\n2,d,7\n",
         "line 4: \"about 6\" in column \"y\" is not a"},
        {"i,heap,rss\n0,5,6\n1,5", "line 3: the row \"1\" is cut off after 2 of 3 cells"},
        {"i,heap\n0,5000\n1,500", "line 3: the file seems cut off within \"500\""},
        {"i,heap\n0,5\n1,\"6", "line 3: the file ends inside quotes"},
        {"i,heap\n0,5\n1,6,5\n", "line 3: 3 cells under 2 headings"},
        {"i,heap\n5,5\n4,6\n", "line 3: iteration 4 follows 5"},
        {"time,heap\n10:00,5\n10:01,6\nTotal:,11\n", "line 4: \"Total:\" is a summary"},
        {"iter,heap\n5,5\n5,6\n", "line 3: iteration 5 follows 5"},
        {"i,heap\n-1,5\n", "line 2: \"-1\" in column \"i\" is not a number"},
        {"i,heap\n0,5\n,6\n", "line 3: \"\" in column \"i\""},
        {"heap,Heap (KiB)\n1,2\n", "two columns are both \"heap\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(read_log(cases[i][0]), cases[i][1]);
}

TEST(what_is_no_log_is_refused_unread)
{
    CHECK_CONTAINS(read_path("missing.csv"), "missing.csv: No such file");
    CHECK(mkfifo("pipe", 0600) == 0);
    CHECK_CONTAINS(read_path("pipe"), "not a regular file");
    CHECK(g_file_set_contents("wide.csv", "\xff\xfeh\0\n\0", 6, NULL));
    CHECK_CONTAINS(read_path("wide.csv"), "UTF-16");
}

TEST(limits_are_named)
{
    const char *path = test_file("huge.csv", "heap\n1\n");
    CHECK(truncate(path, (off_t)1 << 30) == 0);
    CHECK_CONTAINS(read_path(path), "line 3: the row is longer than the limit of 64 KiB");
    CHECK(truncate(path, (off_t)3 << 30) == 0);
    CHECK_CONTAINS(read_path(path), "larger than the limit of 2 GiB");
    CHECK_CONTAINS(read_log(test_keep(g_strnfill(300, ','))), "more columns than the limit of 256");
}
