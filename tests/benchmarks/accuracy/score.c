#include "score.h"
#include "analysis/fit/fit.h"

#include <math.h>

const size_t lengths[LENGTHS] = {60, 150, 400, 1000, 3000};

static void tally(Score *score, size_t count, bool hit)
{
    score->of[count].hits += hit;
    score->of[count].tries++;
}

/* The whole curve takes the default time limit. */
static Curve run_adaptively(Series whole)
{
    const double time_limit = 10;
    const uint64_t most = whole.count - 1;
    Curve curve = {0};
    for (uint64_t look = fit_next_look(NULL, 0, 0, 0); look > 0;) {
        const uint64_t done = MIN(look, most);
        curve.series = (Series){whole.x, whole.y, (size_t)done + 1};
        curve.fit = fit_series(curve.series);
        const double seconds = time_limit * (double)done / (double)most;
        look = done < most ? fit_next_look(&curve, 1, done, seconds) : 0;
    }
    return curve;
}

static Curve fit_whole(Series series, bool as_log)
{
    return (Curve){series, .fit = as_log ? fit_by_floor(series_before_cleanup(series)).fit
                                         : fit_series(series)};
}

/* Returns whether the answer is right in every way. */
static bool score_fit(Score *score, const Fit *fit, Truth truth, double rate)
{
    const bool leak = fit->verdict == GROWTH_LEAK;
    const bool close = fabs(fit->rate - rate) <= 0.05 * rate;
    const bool bounded = fit->rate_low <= rate * (1 + 1e-9) && rate * (1 - 1e-9) <= fit->rate_high;
    tally(score, COUNT_LEAK, leak);
    tally(score, COUNT_INCONCLUSIVE, fit->verdict == GROWTH_INCONCLUSIVE);
    if (truth == TRUTH_HARMLESS)
        return fit->verdict < GROWTH_INCONCLUSIVE;
    if (truth == TRUTH_STEADY_LEAK)
        tally(score, COUNT_CLOSE, close);
    if (leak && !isnan(rate))
        tally(score, COUNT_BOUNDED, bounded);
    return leak && (close || truth != TRUTH_STEADY_LEAK) && (bounded || isnan(rate));
}

Score score_family(const Family *family, size_t length, Trial trial)
{
    Score score = {0};
    for (guint32 index = 0; index < trial.curves; index++) {
        /* An adaptive run has time for 1, 2, 4 or 8 times the length. */
        const size_t count = trial.adaptive ? length << index % 4 : length;
        g_auto(Synthetic) drawn = synthetic_draw(family, length, count, trial.seed, index);
        const Curve curve =
            trial.adaptive ? run_adaptively(drawn.series) : fit_whole(drawn.series, trial.as_log);
        const Fit *fit = &curve.fit;
        if (!score_fit(&score, fit, family->truth, drawn.rate) && trial.verbose)
            g_printerr("%s %zu %u: verdict %d, shape %d, rate %g (%g to %g), truly %g\n",
                       family->name, length, index, fit->verdict, fit->shape, fit->rate,
                       fit->rate_low, fit->rate_high, drawn.rate);
        for (size_t rival = 0; rival < RIVALS; rival++)
            tally(&score, COUNT_RIVAL + rival, rivals[rival].calls_leak(curve.series));
    }
    return score;
}

void score_add(Score *total, const Score *part)
{
    for (size_t count = 0; count < COUNTS; count++) {
        total->of[count].hits += part->of[count].hits;
        total->of[count].tries += part->of[count].tries;
    }
}

double score_percent(const Score *score, Count count)
{
    const Share share = score->of[count];
    return share.tries ? 100.0 * (double)share.hits / (double)share.tries : NAN;
}
