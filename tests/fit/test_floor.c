/* Curves of logs whose teeth could hide a leak. */
#include "analysis/fit/fit.h"
#include "support/check.h"

#include <math.h>

enum { MOST_SAMPLES = 1000 };

typedef double Formula(size_t sample);

static Growth growth_of(Formula *formula, size_t count)
{
    double x[MOST_SAMPLES], y[MOST_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        x[i] = (double)i;
        y[i] = formula(i);
    }
    return fit_by_floor(series_before_cleanup((Series){x, y, count})).fit.verdict;
}

/* A collection every 20 samples. Just after one, the program frees less than any of them did. */
static double until_clean_up(size_t sample, double live)
{
    return sample < 804 ? live + 1e5 * (double)(sample % 20) : 4e5;
}

static double leaking_life(size_t sample)
{
    return until_clean_up(sample, 1e6 + 500 * (double)sample);
}

static double healthy_life(size_t sample)
{
    return until_clean_up(sample, 1e6);
}

TEST(a_clean_up_that_is_smaller_than_a_collection_neither_hides_nor_makes_a_leak)
{
    CHECK_INT(growth_of(leaking_life, 1000), GROWTH_LEAK);
    CHECK_INT(growth_of(healthy_life, 1000), GROWTH_FLAT);
}

static double zigzag(size_t sample)
{
    return 2e6 + 8e5 * sin((double)(sample * sample));
}

static double rising_zigzag(size_t sample)
{
    return zigzag(sample) * (1 + (double)sample / 100);
}

TEST(a_wide_bound_clears_a_zigzag_only_while_its_peaks_are_level)
{
    CHECK_INT(growth_of(rising_zigzag, 60), GROWTH_INCONCLUSIVE);
    CHECK_INT(growth_of(zigzag, 60), GROWTH_FLAT);
}

TEST(a_leak_before_a_long_idle_time_is_not_forgotten)
{
    double x[120], leaking[120], level[120];
    for (size_t i = 0; i < G_N_ELEMENTS(x); i++) {
        const bool runs = i >= 10 && i < 50;
        x[i] = (double)i;
        leaking[i] = runs ? 200 + x[i] : 3;
        level[i] = runs ? 200 : 3;
    }
    CHECK(leaked_until_idle((Series){x, leaking, G_N_ELEMENTS(x)}));
    CHECK(!leaked_until_idle((Series){x, level, G_N_ELEMENTS(x)}));
}
