#include "analysis/judge.h"
#include "store/store.h"
#include "support/check.h"

#include <math.h>

/* Judges the recording's first `rows` rows. */
static Result *judged_up_to(const char *name, guint rows)
{
    g_autofree char *path = g_strdup_printf("%s/tests/fit/recordings/%s.csv", SOURCE_DIR, name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Samples) samples = csv_read_samples(path, &error);
    if (!samples)
        g_error("%s", error->message);
    g_array_set_size(samples->iterations, MIN(rows, samples->iterations->len));
    Result *result = result_new();
    result->driver = g_strdup(name);
    judge(result, samples);
    return result;
}

static Result *judged(const char *name)
{
    return judged_up_to(name, G_MAXUINT);
}

static const Fit *fit_of(const Result *result, const char *metric)
{
    return &result_metric(result, metric)->fit;
}

static bool rss_is_a_finding(const Result *result)
{
    const Metric *rss = result_metric(result, "rss");
    return metric_counts(rss) && rss->fit.verdict >= GROWTH_INCONCLUSIVE;
}

TEST(clean_recordings_have_no_leak_however_early_they_end)
{
    static const char *const names[] = {"pocl-7.1-enqueue", "intel-2026-enqueue", "rusticl-queue",
                                        "nvidia-context"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        for (guint rows = 50; rows < 8000; rows += rows / 2) {
            g_autoptr(Result) result = judged_up_to(names[i], rows);
            CHECK_THAT(result->growth < GROWTH_INCONCLUSIVE, "%s is %s in %u rows", names[i],
                       verdict_names[result->growth], rows);
        }
    }
}

TEST(heap_leaks_are_found_once_and_with_their_steady_part)
{
    static const struct {
        const char *name;
        double steady_rate;
    } leaks[] = {
        {"pocl-3.1-build", 16},    {"pocl-3.1-binary", 0},       {"intel-2026-build", 368},
        {"rusticl-lifecycle", 64}, {"nvidia-build-unique", 384},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(leaks); i++) {
        g_autoptr(Result) result = judged(leaks[i].name);
        CHECK_THAT(fit_of(result, "heap")->verdict == GROWTH_LEAK, "%s", leaks[i].name);
        CHECK_INT(fit_of(result, "heap")->steady_rate, leaks[i].steady_rate);
        CHECK_THAT(!rss_is_a_finding(result), "%s", leaks[i].name);
    }
}

TEST(two_late_steps_are_one_time)
{
    g_autoptr(Result) result = judged("intel-2026-enqueue");
    CHECK_INT(fit_of(result, "heap")->one_time, 2 * 4104);
    CHECK_INT(fit_of(result, "heap")->settled_at, 127);
}

TEST(a_leak_under_large_swings_has_its_rate)
{
    g_autoptr(Result) result = judged("rusticl-lifecycle");
    CHECK_BETWEEN(fit_of(result, "heap")->rate, 63, 65);
    CHECK_STR(result_metric(result, "rss")->explained_by, "heap");
}

TEST(mappings_leak_on_one_version_and_fill_a_cache_on_another)
{
    g_autoptr(Result) old = judged("pocl-3.1-work-sizes");
    CHECK_INT(fit_of(old, "heap")->verdict, GROWTH_LEAK);
    CHECK_INT(fit_of(old, "mappings")->rate, 4);
    g_autoptr(Result) new = judged("pocl-7.1-work-sizes");
    CHECK_BETWEEN(fit_of(new, "heap")->verdict, GROWTH_INCONCLUSIVE, GROWTH_LEAK);
    CHECK_INT(fit_of(new, "mappings")->verdict, GROWTH_ONE_TIME);
}

TEST(shorter_runs_of_a_leak_have_overlapping_bounds)
{
    static const char *const names[] = {"pocl-3.1-build", "pocl-3.1-binary", "intel-2026-build",
                                        "rusticl-lifecycle", "nvidia-build-unique"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        double highest_low = 0, lowest_high = INFINITY;
        for (guint rows = 100; rows < 3000; rows += rows / 5) {
            g_autoptr(Result) result = judged_up_to(names[i], rows);
            const Fit *heap = fit_of(result, "heap");
            CHECK_THAT(heap->verdict == GROWTH_LEAK, "%s in %u rows", names[i], rows);
            highest_low = fmax(highest_low, heap->rate_low);
            lowest_high = fmin(lowest_high, heap->rate_high);
        }
        CHECK_THAT(highest_low <= lowest_high, "%s: %g > %g", names[i], highest_low, lowest_high);
    }
}
