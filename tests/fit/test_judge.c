/* How metrics bear on each other, and when a run stops. */
#include "analysis/judge.h"
#include "support/check.h"

#include <math.h>

typedef struct {
    const char *name;
    double rate;
    double grain;
    double until; /* the iteration at which it stops growing; 0 for never */
} Grower;

/* `growers` ends with one that has no name. */
static Samples *samples_of(const Grower *growers, uint64_t iterations)
{
    Samples *samples = samples_new();
    for (const Grower *grower = growers; grower->name; grower++)
        samples_add_column(samples, grower->name, UNIT_BYTES);
    for (uint64_t i = 0; i <= iterations; i++) {
        double row[METRICS];
        for (size_t column = 0; growers[column].name; column++) {
            const Grower grower = growers[column];
            const double grown =
                grower.rate * fmin((double)i, grower.until ? grower.until : INFINITY);
            row[column] = grower.grain * (1001 + floor(grown / grower.grain));
        }
        samples_add_row(samples, (double)i, row);
    }
    return samples;
}

static Result *judged(const Grower *growers, uint64_t iterations)
{
    g_autoptr(Samples) samples = samples_of(growers, iterations);
    Result *result = result_new();
    judge(result, samples);
    return result;
}

static const char *rss_explained_by(double heap, double mapped, double rss)
{
    const Grower growers[] = {
        {"heap", heap, 1, 0}, {"mapped", mapped, 4096, 0}, {"rss", rss, 4096, 0}, {0}};
    g_autoptr(Result) result = judged(growers, 1000);
    CHECK_INT(result->verdict, VERDICT_LEAK);
    const Metric *metric = result_metric(result, "rss");
    return test_keep(g_strdup(metric->explained_by ? metric->explained_by : "nothing"));
}

TEST(one_leak_is_reported_once)
{
    CHECK_STR(rss_explained_by(856, 0, 860), "heap");
    CHECK_STR(rss_explained_by(14, 0, 14), "heap");
    CHECK_STR(rss_explained_by(16, 8192, 8192), "mapped");
    CHECK_STR(rss_explained_by(16, 0, 4096), "nothing");
    CHECK_STR(rss_explained_by(0, 0, 1024), "nothing");
}

TEST(a_few_late_pages_beside_a_flat_heap_are_no_finding)
{
    const Grower growers[] = {{"heap", 0, 1, 0}, {"rss", 14, 4096, 0}, {0}};
    g_autoptr(Result) beside = judged(growers, 1000);
    CHECK_INT(beside->verdict, VERDICT_ONE_TIME);
    CHECK_BETWEEN(result_metric(beside, "rss")->fit.rate_high, 14, 60);
    g_autoptr(Result) alone = judged(growers + 1, 1000);
    CHECK_INT(alone->verdict, VERDICT_INCONCLUSIVE);
}

TEST(slow_growth_of_rss_alone_is_a_finding_once_it_has_outlasted_a_small_table)
{
    const Grower growers[] = {{"heap", 0, 1, 0}, {"rss", 56, 4096, 0}, {0}};
    g_autoptr(Result) early = judged(growers, 1000);
    CHECK_INT(early->verdict, VERDICT_INCONCLUSIVE);
    CHECK_BETWEEN(result_headline(early)->observed, 45, 65);
    g_autoptr(Result) late = judged(growers, 19200);
    CHECK_INT(late->verdict, VERDICT_LEAK);
}

TEST(a_flat_metric_could_hide_one_grain)
{
    const Grower growers[] = {{"heap", 0, 8, 0}, {"device", 0, 0x200000, 0}, {0}};
    g_autoptr(Result) result = judged(growers, 2048);
    CHECK_INT(result->verdict, VERDICT_FLAT);
    CHECK_INT(result_metric(result, "heap")->fit.rate_high, 1.0 / 1024);
    CHECK_INT(result_metric(result, "device")->fit.rate_high, 2048);
}

TEST(a_failure_keeps_its_verdict_and_gets_its_growth)
{
    g_autoptr(Samples) samples = samples_of((Grower[]){{"heap", 8, 1, 0}, {0}}, 100);
    g_autoptr(Result) result = result_new();
    result->verdict = VERDICT_CRASH;
    judge(result, samples);
    CHECK_INT(result->verdict, VERDICT_CRASH);
    CHECK_INT(result->growth, GROWTH_LEAK);
    CHECK_INT(result->iterations, 100);
}

TEST(informational_metrics_and_stored_ones_have_no_say)
{
    const Grower growers[] = {{"heap", 0, 1, 0}, {"disk", 99, 1, 0}, {"time_ns", 5, 1, 0}, {0}};
    g_autoptr(Result) result = judged(growers, 100);
    CHECK_INT(result->verdict, VERDICT_FLAT);
    CHECK_INT(result_metric(result, "disk")->fit.verdict, GROWTH_LEAK);
    CHECK(!result_metric(result, "time_ns"));
}

static uint64_t stops_at(Grower grower, double seconds_each)
{
    const Grower growers[] = {grower, {"disk", 99, 1, 0}, {0}};
    for (uint64_t done = 0;;) {
        g_autoptr(Samples) samples = samples_of(growers, done);
        const uint64_t next = judge_next_look(samples, seconds_each * (double)done, false);
        if (next <= done)
            return done;
        done = next;
    }
}

TEST(cheap_iterations_and_growth_make_a_run_longer)
{
    const Grower flat = {"heap", 0, 1, 0}, leak = {"heap", 8, 1, 0};
    CHECK_INT(stops_at(flat, 1e-4), 4800);
    CHECK_INT(stops_at(flat, 0.1), 300);
    CHECK_INT(stops_at(leak, 1e-4), 19200);
    CHECK_INT(stops_at(leak, 0.1), 1200);
}

TEST(a_cache_is_followed_until_it_has_been_full_for_a_while)
{
    CHECK_INT(stops_at((Grower){"heap", 64, 1, 4096}, 1e-4), 76800);
    CHECK_INT(stops_at((Grower){"heap", 64, 1, 4096}, 1e-3), 9600);
    CHECK_INT(stops_at((Grower){"heap", 64, 1, 1150}, 0.1), 2400);
}

TEST(pages_in_doubt_are_followed_before_they_are_dismissed)
{
    const Grower growers[] = {{"heap", 0, 1, 0}, {"rss", 2, 4096, 0}, {0}};
    g_autoptr(Samples) samples = samples_of(growers, 9600);
    CHECK_INT(judge_next_look(samples, 100, false), 19200);
}

TEST(large_rare_steps_of_pages_are_never_cleared)
{
    const Grower growers[] = {{"heap", 0, 1, 0}, {"mapped", 7000, 8 << 20, 0}, {0}};
    g_autoptr(Result) result = judged(growers, 4800);
    CHECK(result->verdict >= VERDICT_INCONCLUSIVE);
}

TEST(rising_at_every_step_until_the_memory_limit_is_a_leak)
{
    const Grower growers[] = {{"heap", 1 << 30, 1, 0}, {"rss", 4096, 4096, 0}, {0}};
    g_autoptr(Samples) samples = samples_of(growers, 2);
    g_autoptr(Result) result = result_new();
    judge(result, samples);
    CHECK_INT(result->verdict, VERDICT_INCONCLUSIVE);
    CHECK_INT(result_headline(result)->observed, 1 << 30);
    result->stop_reason = STOP_MEMORY;
    judge(result, samples);
    CHECK_INT(result->verdict, VERDICT_LEAK);
    CHECK_INT(result_metric(result, "rss")->fit.verdict, GROWTH_INCONCLUSIVE);
}
