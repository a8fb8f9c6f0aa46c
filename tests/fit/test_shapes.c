/* One plain curve of each shape, with the figures that it should get. */
#include "model/result.h"
#include "support/check.h"

#include "analysis/fit/fit.h"
#include <math.h>

typedef double Formula(double iteration);

/* With `thinned`, samples come as the costly metrics' do: 32 for each doubling. */
static Fit fit_sampled(Formula *formula, size_t iterations, bool thinned)
{
    g_autofree double *x = g_new(double, iterations + 1), *y = g_new(double, iterations + 1);
    size_t count = 0;
    for (size_t i = 0; i <= iterations; i += thinned && i >= 128 ? i / 45 : 1) {
        x[count] = (double)i;
        y[count++] = 5e7 + formula((double)i);
    }
    return fit_series((Series){x, y, count});
}

static Fit fit_formula(Formula *formula, size_t iterations)
{
    return fit_sampled(formula, iterations, false);
}

static const char *words(Fit fit)
{
    return test_keep(g_strdup_printf("%s %s", verdict_names[fit.verdict], shape_names[fit.shape]));
}

static double start_and_line(double i)
{
    return 2e8 * (i > 0) + 16 * i;
}

TEST(a_line_is_exact)
{
    static const size_t lengths[] = {9, 30, 1000, 1000 * 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        const Fit fit = fit_formula(start_and_line, lengths[i]);
        CHECK_STR(words(fit), "leak linear");
        CHECK(fit.rate == 16 && fit.steady_rate == 16 && fit.rate_low == 16 && fit.rate_high == 16);
        CHECK_INT(fit.one_time, 2e8);
        CHECK_INT(fit.settled_at, 1);
        CHECK_INT(fit.end_level, 5e7 + start_and_line((double)lengths[i]));
    }
}

TEST(a_few_samples_are_inconclusive)
{
    const Fit fit = fit_formula(start_and_line, 3);
    CHECK_STR(words(fit), "inconclusive unknown");
    CHECK_INT(fit.needs, 60);
}

static double jitter(double i)
{
    return round(1000 * sin(i * i));
}

TEST(a_short_noisy_curve_is_not_cleared)
{
    CHECK_STR(words(fit_formula(jitter, 15)), "inconclusive noisy");
    CHECK_STR(words(fit_formula(jitter, 60)), "flat noisy");
}

static double astronomical(double i)
{
    return fmod(i, 2) ? 1e308 : -1e308;
}

TEST(values_that_overflow_are_inconclusive)
{
    CHECK_STR(words(fit_formula(astronomical, 100)), "inconclusive unknown");
}

static double cache(double i)
{
    return 256 * fmin(i, 800);
}

TEST(a_cache_leaks_until_it_is_seen_to_be_full)
{
    CHECK_STR(words(fit_formula(cache, 800)), "leak linear");
    CHECK_STR(words(fit_formula(cache, 840)), "inconclusive plateau");
    const Fit fit = fit_formula(cache, 1000);
    CHECK_STR(words(fit), "one-time plateau");
    CHECK_INT(fit.one_time, 256 * 800);
    CHECK_INT(fit.settled_at, 800);
}

static double chunked_cache(double i)
{
    return 4096 * floor(fmin(i, 800) / 40);
}

TEST(regular_steps_have_stopped_once_two_are_missing)
{
    CHECK_STR(words(fit_formula(chunked_cache, 830)), "leak stairs");
    CHECK_STR(words(fit_formula(chunked_cache, 950)), "one-time plateau");
}

static double final_spurt(double i)
{
    return 4096 * ((i > 100) + floor(fmax(i - 950, 0) / 3));
}

TEST(a_short_spurt_at_the_end_is_not_yet_a_leak)
{
    CHECK_INT(fit_formula(final_spurt, 1000).verdict, GROWTH_INCONCLUSIVE);
}

static double slowing_cache(double i)
{
    return round(1e6 * (1 - exp(-i / 100)));
}

static double slowing_cache_and_line(double i)
{
    return slowing_cache(i) + 8 * i;
}

static double logarithm(double i)
{
    return round(1e5 * log1p(i));
}

TEST(a_slowing_curve_is_judged_by_where_it_leads)
{
    CHECK_STR(words(fit_formula(slowing_cache, 800)), "one-time plateau");
    CHECK_BETWEEN(fit_formula(slowing_cache_and_line, 800).rate, 7.6, 8.4);
    CHECK_STR(words(fit_formula(logarithm, 800)), "inconclusive slowing");
}

static double pool(double i)
{
    return 1024 * fmod(i, 190);
}

static double pool_and_line(double i)
{
    return pool(i) + 8 * i;
}

TEST(a_pool_hides_no_leak_and_is_none)
{
    CHECK_STR(words(fit_formula(pool, 500)), "flat sawtooth");
    CHECK_STR(words(fit_formula(pool, 1000 * 1000)), "flat sawtooth");
    CHECK_INT(fit_formula(pool_and_line, 700).rate, 8);
    CHECK_BETWEEN(fit_formula(pool_and_line, 1000 * 1000).rate, 7.99, 8.01);
}

static double one_tooth(double i)
{
    return 64 * fmod(i, 600);
}

TEST(a_pool_that_has_emptied_once_needs_a_longer_run)
{
    CHECK_STR(words(fit_formula(one_tooth, 1000)), "inconclusive sawtooth");
    CHECK_STR(words(fit_formula(one_tooth, 500)), "leak linear");
}

static double device_pages(double i)
{
    return 0x200000 * floor(i / 8);
}

TEST(stairs_give_their_mean_rate_however_they_are_sampled)
{
    const Fit fit = fit_formula(device_pages, 100);
    CHECK_STR(words(fit), "leak stairs");
    CHECK_INT(fit.rate, 256 * 1024);
    CHECK_INT(fit.steady_rate, 0);
    for (size_t iterations = 150; iterations < 20000; iterations *= 2)
        CHECK_BETWEEN(fit_sampled(device_pages, iterations, true).rate / 1024, 250, 262);
}

static double bursts(double i)
{
    return 48 * (20 * floor(i / 200) + fmin(fmod(i, 200), 20));
}

TEST(a_pause_between_bursts_is_not_the_end_of_a_leak)
{
    for (size_t iterations = 1200; iterations < 2400; iterations += 70) {
        const Fit fit = fit_formula(bursts, iterations);
        CHECK_THAT(fit.verdict == GROWTH_LEAK && fit.rate_low <= 4.8 && fit.rate_high >= 4.8,
                   "%zu: %s, %g to %g", iterations, words(fit), fit.rate_low, fit.rate_high);
    }
}

static double descriptors(double i)
{
    return i;
}

TEST(a_count_that_is_sampled_ever_more_rarely_is_exact)
{
    CHECK_INT(fit_sampled(descriptors, 1020, true).rate, 1);
}

static double losses(double i)
{
    return 64 * ((i > 90) + (i > 130) + (i > 420) + (i > 700) + (i > 780) + (i > 1150));
}

TEST(losses_need_five_events)
{
    CHECK_STR(words(fit_formula(losses, 500)), "one-time step");
    CHECK_STR(words(fit_formula(losses, 750)), "inconclusive step");
    CHECK_STR(words(fit_formula(losses, 1200)), "leak sparse");
    CHECK_STR(words(fit_formula(losses, 2400)), "one-time step");
}

static double vector(double i)
{
    return 100 * exp2(ceil(log2(fmin(i + 1, 4096))));
}

TEST(doubling_has_one_rate_throughout_its_cycle_until_it_stops)
{
    for (size_t iterations = 520; iterations < 4000; iterations += 250) {
        const Fit fit = fit_formula(vector, iterations);
        CHECK_STR(words(fit), "leak doubling");
        CHECK_BETWEEN(fit.rate, 148, 152);
        CHECK(fit.rate_low < 100 && fit.rate_high > 200);
    }
    CHECK_INT(fit_formula(vector, 4500).verdict, GROWTH_ONE_TIME);
}

/* It grows by half, and the allocator has four sizes for each power of two. */
static double rounded_vector(double i)
{
    const double size = 72 * pow(1.5, ceil(log(i + 1) / log(1.5)));
    const double grain = exp2(floor(log2(size)) - 2);
    return ceil(size / grain) * grain;
}

TEST(a_container_is_found_though_its_sizes_are_rounded)
{
    for (size_t iterations = 300; iterations < 4000; iterations += iterations / 3)
        CHECK_STR(words(fit_formula(rounded_vector, iterations)), "leak doubling");
}

static double three_doublings(double i)
{
    return 5120 * ((i > 30) + 2 * (i > 110) + 4 * (i > 271));
}

TEST(three_doublings_are_inconclusive_until_the_fourth_is_due)
{
    const Fit fit = fit_formula(three_doublings, 500);
    CHECK_STR(words(fit), "inconclusive doubling");
    CHECK(fit.needs > 600);
    CHECK_STR(words(fit_formula(three_doublings, 700)), "one-time step");
}

static double onset(double i)
{
    return 32 * fmax(i - 600, 0);
}

static double square(double i)
{
    return i * i;
}

static double shrinking(double i)
{
    return -16 * i;
}

TEST(bent_curves_get_the_slope_at_which_they_end)
{
    const Fit late = fit_formula(onset, 1000);
    CHECK_STR(words(late), "leak late-onset");
    CHECK_INT(late.rate, 32);
    CHECK_INT(late.settled_at, 600);
    CHECK_INT(late.one_time, 0);
    CHECK_STR(words(fit_formula(square, 1000)), "leak accelerating");
    CHECK_BETWEEN(fit_formula(square, 1000).rate, 1600, 2000);
    CHECK_STR(words(fit_formula(shrinking, 1000)), "flat shrinking");
}

static double backlog_at_the_end(double i)
{
    return 288 * i + 640 * (i >= 177 ? i - 177 : fmax(i - 139, 0));
}

TEST(a_short_stretch_at_the_end_gives_no_exact_rate)
{
    for (size_t iterations = 150; iterations < 200; iterations++) {
        const Fit fit = fit_formula(backlog_at_the_end, iterations);
        CHECK_THAT(fit.verdict != GROWTH_LEAK || fit.rate_low <= 1.1 * 288,
                   "after %zu iterations it is %g to %g", iterations, fit.rate_low, fit.rate_high);
    }
}

TEST(the_rate_is_not_that_of_a_short_stretch_at_the_end)
{
    const Fit fit = fit_formula(backlog_at_the_end, 190);
    CHECK_BETWEEN(fit.rate, 288, 400);
    CHECK(fit.rate_low <= 288 && fit.rate_high >= 928);
}

static double backlog_alone(double i)
{
    return backlog_at_the_end(i) - 288 * i;
}

TEST(a_backlog_that_began_late_and_was_worked_off_is_no_leak_yet)
{
    CHECK_STR(words(fit_formula(backlog_alone, 190)), "inconclusive sawtooth");
}

/* How many of 50 runs are called a leak. Each iteration draws a size class, of which the larger are
 * ever rarer, and the first of each class is kept. With `losses`, one in so many is lost too. */
static int leaks_among_size_classes(int losses)
{
    enum { ITERATIONS = 1500, CLASSES = 1000 };
    int leaks = 0;
    for (guint32 seed = 0; seed < 50; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        double x[ITERATIONS], y[ITERATIONS], held = 0;
        bool has_class[CLASSES] = {false};
        for (int i = 0; i < ITERATIONS; i++) {
            const int class = (int)fmin(-40 * log(1 - g_rand_double(random)), CLASSES - 1);
            held += !has_class[class] + (losses && g_rand_int_range(random, 0, losses) == 0);
            has_class[class] = true;
            x[i] = i;
            y[i] = held;
        }
        leaks += fit_series((Series){x, y, ITERATIONS}).verdict == GROWTH_LEAK;
    }
    return leaks;
}

TEST(steps_that_follow_a_logarithm_are_seldom_a_leak_and_hide_none_that_outgrows_them)
{
    CHECK_BETWEEN(leaks_among_size_classes(0), 0, 10);
    CHECK_BETWEEN(leaks_among_size_classes(5), 50, 50);
}
