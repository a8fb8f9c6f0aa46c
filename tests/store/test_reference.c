/* Runs of real drivers open whole: the reference runs, and one that the released version stored. */
#include "store/json.h"
#include "store/store.h"
#include "support/program.h"
#include "util/util.h"

#define REFERENCE SOURCE_DIR "/results/reference"

/* Later versions may add keys, but never lose or change one. */
static bool holds_all_of(json_t *later, json_t *stored)
{
    bool holds = json_is_object(stored) ||
                 (json_is_array(stored) ? json_array_size(stored) == json_array_size(later)
                                        : json_equal(stored, later));
    const char *key;
    size_t index;
    json_t *value;
    json_object_foreach (stored, key, value)
        holds = holds && CHECK_THAT(holds_all_of(json_object_get(later, key), value), "in %s", key);
    json_array_foreach (stored, index, value)
        holds = holds && holds_all_of(json_array_get(later, index), value);
    return holds;
}

static void check_run(const char *dir)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_load(dir, &error);
    if (!CHECK_THAT(run != NULL, "%s", error ? error->message : ""))
        return;
    json_t *stored = json_load_file(test_keep(g_build_filename(dir, "run.json", NULL)), 0, NULL);
    json_t *again = store_run_to_json(run);
    CHECK_THAT(holds_all_of(again, stored), "%s does not open whole", dir);
    json_decref(stored);
    json_decref(again);
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        g_autoptr(Samples) samples = result->samples ? store_load_samples(run, result, NULL) : NULL;
        CHECK_THAT(samples || !result->samples, "cannot read %s of %s", result->samples, dir);
    }
}

TEST(the_released_run_opens_whole)
{
    check_run(SOURCE_DIR "/tests/released/pocl-6.0");
}

TEST(each_opens_whole)
{
    g_autoptr(GPtrArray) names = list_dir(REFERENCE);
    unsigned runs = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *dir = g_build_filename(REFERENCE, names->pdata[i], NULL);
        if (g_file_test(dir, G_FILE_TEST_IS_DIR)) {
            check_run(dir);
            runs++;
        }
    }
    CHECK_BETWEEN(runs, 3, 100);
}

static const char *change_of(const Outcome *comparison, const char *scenario)
{
    size_t index;
    json_t *change;
    json_array_foreach (json_at(comparison->json, "changes"), index, change)
        if (g_strcmp0(text_at(change, "scenario"), scenario) == 0 &&
            g_strcmp0(text_at(change, "metric"), "heap") == 0)
            return text_at(change, "change");
    return NULL;
}

TEST(they_hold_a_real_regression_and_two_real_fixes)
{
    g_autoptr(Outcome) worse =
        CLLEAK("compare", REFERENCE "/pocl-5.0", REFERENCE "/pocl-6.0", "--json");
    CHECK_STATUS(worse, 1);
    CHECK_STR(change_of(worse, "svm-enqueue-free"), "regressed");
    CHECK_STR(change_of(worse, "build"), "unchanged");
    g_autoptr(Outcome) better =
        CLLEAK("compare", REFERENCE "/pocl-6.0", REFERENCE "/pocl-7.1", "--json");
    CHECK_STATUS(better, 0);
    CHECK_STR(change_of(better, "svm-enqueue-free"), "fixed");
    CHECK_STR(change_of(better, "image-from-buffer"), "fixed");
}
