/* How long a run of adaptive length goes on. */
#include "analysis/fit/fit.h"
#include "analysis/fit/thresholds.h"

/* A curve is followed for `least` iterations, and on to `most` while that takes under `seconds`. */
typedef struct {
    uint64_t least;
    uint64_t most;
    double seconds;
} RunLength;

static RunLength run_length_for(const Curve *curve, uint64_t done)
{
    const Fit *fit = &curve->fit;
    const double recently = RECENT_FROM * (double)done;
    if (fit_is_weak(fit))
        return (RunLength){LONGEST_RUN, LONGEST_RUN, 0};
    if (fit->verdict == GROWTH_LEAK)
        return (RunLength){GROWING_LEAST, GROWING_MOST, GROWING_SECONDS};
    const bool grew_late = fit->verdict == GROWTH_ONE_TIME && fit->settled_at > (double)done / 2;
    const uint64_t least = grew_late ? GROWING_LEAST : LEVEL_LEAST;
    const Series series = curve->series;
    if (fit->verdict == GROWTH_ONE_TIME && fit->settled_at > recently &&
        series.y[series.count - 1] - series_level_at(series, recently) > curve->negligible)
        return (RunLength){least, LONGEST_RUN, GROWING_SECONDS};
    return grew_late ? (RunLength){least, GROWING_MOST, GROWING_SECONDS}
                     : (RunLength){least, LEVEL_MOST, LEVEL_SECONDS};
}

uint64_t fit_next_look(const Curve *curves, size_t count, uint64_t done, double seconds)
{
    bool more = done == 0;
    for (size_t i = 0; i < count; i++) {
        const RunLength length = run_length_for(&curves[i], done);
        more |= done < length.least || (done < length.most && seconds < length.seconds);
    }
    uint64_t next = FIRST_CHECK;
    while (more && next <= done)
        next *= 2;
    return more ? next : 0;
}
