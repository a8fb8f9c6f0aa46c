/* Wherever a leak is planted in a random table, the log is not clean. */
#include "collect/memory_log.h"
#include "support/check.h"

#include <string.h>

enum { TABLES = 150, MOMENTS = 40, MOST_THINGS = 5, MOST_COLUMNS = 3 };

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

/* The headings of one column, of which each could be memory. */
static const char *const headings[MOST_COLUMNS][8] = {
    {"rss_kb", "heap", "WorkingSet", "Speicher", "used", "value", "cpu_mb", "privateBytes"},
    {"bytes_not_freed", "pool_bytes", "read_buffer", "widgets", "net_alloc", "cached", "temp_bytes",
     "heap_runtime"},
    {"rss_delta", "handles", "pending_writes", "arena", "vram", "disk_cache_mb",
     "memory_utilization", "gpu_mem_temp"},
};

typedef struct {
    GString *header, *rows;
    const char *separator; /* NULL for printed lines */
} MadeTable;

static void add_cell(const MadeTable *table, const char *heading, const char *prefix, gint64 value)
{
    const bool starts_row = table->rows->len == 0 || g_str_has_suffix(table->rows->str, "\n");
    const char *gap = starts_row ? "" : table->separator ? table->separator : " ";
    if (table->separator && !strchr(table->rows->str, '\n'))
        g_string_append_printf(table->header, "%s%s", gap, heading);
    g_string_append_printf(table->rows, "%s%s%s%s%" G_GINT64_FORMAT, gap,
                           table->separator ? "" : heading, table->separator ? "" : "=", prefix,
                           value);
}

static char *planted_table(GRand *random)
{
    static const char *const separators[] = {",", ";", "\t", "  ", NULL};
    static const char *const axes[] = {"seconds", "iteration", "step", NULL};
    static const char *const names[][2] = {
        {"pid", ""}, {"name", "w"}, {"tenant", "t"}, {"slot", ""}, {NULL, NULL}};
    static const gint64 levels[] = {0, 5000, 900000, 1500000000};
    g_autoptr(GString) header = g_string_new(NULL), rows = g_string_new(NULL);
    const MadeTable table = {header, rows, PICK(random, separators)};
    const char *axis = PICK(random, axes), *const *name = PICK(random, names);
    const int things = axis || name[0] ? g_rand_int_range(random, 1, MOST_THINGS + 1) : 1;
    const int leaking_thing = g_rand_int_range(random, 0, things);
    const int leaking_column = g_rand_int_range(random, 0, MOST_COLUMNS);
    const double missing = g_rand_boolean(random) ? 0.05 : 0;
    const char *titles[MOST_COLUMNS];
    gint64 level[MOST_COLUMNS];
    for (int i = 0; i < MOST_COLUMNS; i++) {
        titles[i] = PICK(random, headings[i]);
        level[i] = PICK(random, levels);
    }
    for (int row = 0; row < MOMENTS * things; row++) {
        const gint64 moment = row / things, thing = row % things;
        if (g_rand_double(random) < missing)
            continue;
        if (axis)
            add_cell(&table, axis, "", moment);
        if (name[0])
            add_cell(&table, name[0], name[1], thing);
        for (int i = 0; i < MOST_COLUMNS; i++)
            add_cell(&table, titles[i], "",
                     level[i] + thing * 300000 + g_rand_int_range(random, 0, 20) +
                         (thing == leaking_thing && i == leaking_column ? moment * 512 : 0));
        g_string_append_c(rows, '\n');
    }
    return g_strconcat(header->str, "\n", rows->str, NULL);
}

TEST(a_planted_leak_is_never_clean)
{
    int leaks = 0;
    for (guint32 seed = 0; seed < TABLES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = planted_table(random);
        g_autoptr(Run) run = run_new();
        g_autoptr(GBytes) log = g_bytes_new_static(text, strlen(text));
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) tables = memory_log_add(run, "log", log, &(LogOptions){0}, &error);
        if (!tables)
            continue;
        Growth worst = GROWTH_FLAT;
        for (guint i = 0; i < run->results->len; i++)
            worst = MAX(worst, ((const Result *)run->results->pdata[i])->growth);
        leaks += worst == GROWTH_LEAK;
        CHECK_STR(worst < GROWTH_INCONCLUSIVE ? test_keep(g_strndup(text, 300)) : "not clean",
                  "not clean");
    }
    CHECK(leaks > TABLES / 3); /* so that refusing or doubting every table does not pass */
}
