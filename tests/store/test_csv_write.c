#include "store/store.h"
#include "support/check.h"

#include <math.h>

TEST(a_run_reads_back_without_its_reference_and_empty_columns)
{
    const char *names[METRICS];
    int64_t values[METRICS];
    for (size_t id = 0; id < METRICS; id++) {
        names[id] = metric_table[id].name;
        values[id] = id == METRIC_DEVICE ? NOT_SAMPLED : (INT64_C(1) << 52) + (int64_t)id;
    }
    CsvWriter *writer = csv_writer_open("new dir/a.csv", names, METRICS, NULL);
    csv_writer_add(writer, 0, values);
    values[METRIC_FDS] = NOT_SAMPLED;
    values[METRIC_MAPPED] = -4096;
    csv_writer_add(writer, 1, values);
    CHECK(csv_writer_close(writer, NULL));

    g_autoptr(Samples) samples = csv_read_samples("new dir/a.csv", NULL);
    if (!CHECK(samples != NULL) || !CHECK_INT(samples->columns->len, 10))
        return;
    for (size_t id = 0; id < METRIC_DEVICE; id++) {
        const Column *column = samples->columns->pdata[id];
        const double second = g_array_index(column->values, double, 1);
        CHECK_STR(column->name, metric_table[id].name);
        CHECK_INT(column->unit, metric_table[id].unit);
        CHECK_INT(g_array_index(column->values, double, 0), 0x1p52 + id);
        CHECK(id == METRIC_FDS ? isnan(second) : second == (double)values[id]);
    }
}

TEST(a_file_that_is_not_kept_resident_reads_back_whole)
{
    enum { ROWS = 500 * 1000 }; /* about 12 MB */
    CsvWriter *writer = csv_writer_open("a.csv", (const char *[]){"heap"}, 1, NULL);
    for (int64_t row = 0; row < ROWS; row++)
        csv_writer_add(writer, (double)row, (int64_t[]){(INT64_C(1) << 52) + row});
    CHECK(csv_writer_close(writer, NULL));

    g_autoptr(Samples) samples = csv_read_samples("a.csv", NULL);
    if (!CHECK(samples != NULL) || !CHECK_INT(samples->iterations->len, ROWS))
        return;
    const GArray *heap = samples_column(samples, "heap")->values;
    size_t wrong = 0;
    for (guint row = 0; row < ROWS; row++)
        wrong += g_array_index(heap, double, row) != 0x1p52 + row;
    CHECK_INT(wrong, 0);
}

TEST(headings_are_quoted_only_where_needed)
{
    CsvWriter *writer = csv_writer_open("a.csv", (const char *[]){"heap", "a,\"b\""}, 2, NULL);
    csv_writer_add(writer, 7, (int64_t[]){NOT_SAMPLED, 1});
    CHECK(csv_writer_close(writer, NULL));
    CHECK_STR(test_read("a.csv"), "iteration,heap,\"a,\"\"b\"\"\"\n7,,1\n");
}

TEST(a_header_alone_is_an_empty_table)
{
    CHECK(csv_writer_close(csv_writer_open("a.csv", (const char *[]){"heap"}, 1, NULL), NULL));
    g_autoptr(Samples) samples = csv_read_samples("a.csv", NULL);
    CHECK(samples && samples->iterations->len == 0 && samples->columns->len == 0);
}

TEST(a_full_disk_is_reported_on_closing)
{
    g_autoptr(GError) error = NULL;
    CsvWriter *writer = csv_writer_open("/dev/full", (const char *[]){"heap"}, 1, NULL);
    for (uint64_t i = 0; i < 5000; i++)
        csv_writer_add(writer, i, (int64_t[]){1});
    if (!CHECK(!csv_writer_close(writer, &error)))
        return;
    CHECK_INT(error->code, STATUS_UNABLE);
    CHECK_CONTAINS(error->message, "No space left");
}

TEST(stored_samples_are_read_strictly)
{
    static const char *const cases[][2] = {
        {"", "line 1: the file is empty"},
        {"iteration,heap,heap\n", "line 1: the header needs"},
        {"iteration,heap\n0,5\n1,6 MB\n", "line 3: \"6 MB\" in column \"heap\" is not a number"},
        {"iteration,heap\n0,nan\n", "line 2: \"nan\""},
        {"iteration,heap\n0,5\n1", "line 3: the row is cut off"},
        {"iteration,heap\n0,5,6\n", "line 2: more cells"},
        {"iteration,heap\n1,5\n1,6\n", "line 3: iteration 1 is out of order"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        if (CHECK(!csv_read_samples(test_file("a.csv", cases[i][0]), &error)))
            CHECK_CONTAINS(error->message, cases[i][1]);
    }
}
