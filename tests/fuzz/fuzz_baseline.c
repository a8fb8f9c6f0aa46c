#include "fuzz/fuzz.h"
#include "store/store.h"
#include "util/util.h"

#include <stdlib.h>
#include <unistd.h>

static const char night[] = "{\"format\": 1, \"complete\": true, \"results\": ["
                            "{\"scenario\": \"build\", \"verdict\": \"leak\", \"metrics\": "
                            "{\"heap\": {\"verdict\": \"leak\"}}},"
                            "{\"scenario\": \"svm\", \"verdict\": \"unsupported\"}]}";

static char *dir;

static void remove_dir(void)
{
    remove_tree(dir);
}

/* One night, and a baseline.json that links to the input. */
static void make_dir(const char *input)
{
    dir = make_temp_dir(NULL);
    atexit(remove_dir);
    g_autofree char *run = g_build_filename(dir, "night", "run.json", NULL);
    g_autofree char *baseline = g_build_filename(dir, "baseline.json", NULL);
    if (!write_file(run, night, -1, NULL) || symlink(input, baseline) != 0)
        g_error("cannot fill %s", dir);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *input = fuzz_file(data, size);
    if (!dir)
        make_dir(input);
    g_autoptr(GError) error = NULL;
    g_autoptr(Baseline) baseline = store_load_baseline(dir, BASELINE_TO_REPLACE, &error);
    g_assert(!baseline != !error);
    if (baseline) {
        g_autoptr(GHashTable) names = store_baseline_run_names(baseline);
        g_assert(g_hash_table_size(names) == (guint)g_hash_table_contains(names, "night"));
    }
    return 0;
}
