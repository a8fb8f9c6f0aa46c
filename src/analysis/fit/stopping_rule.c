/* How long a run of adaptive length goes on. */
#include "analysis/fit/fit.h"
#include "analysis/fit/thresholds.h"

/* A curve is followed for `least` iterations, and on to `most` while that takes under `seconds`. */
typedef struct {
    uint64_t least;
    uint64_t most;
    double seconds;
} RunLength;

static RunLength run_length_for(const Fit *fit, uint64_t done)
{
    static const RunLength doubtful = DOUBTFUL_RUN_LENGTH;
    static const RunLength growing = GROWING_RUN_LENGTH;
    static const RunLength level = LEVEL_RUN_LENGTH;
    if (fit_is_weak(fit))
        return doubtful;
    const bool grew_late = fit->verdict == GROWTH_ONE_TIME && fit->settled_at > (double)done / 2;
    return fit->verdict == GROWTH_LEAK || grew_late ? growing : level;
}

uint64_t fit_next_look(const Curve *curves, size_t count, uint64_t done, double seconds)
{
    bool more = done == 0;
    for (size_t i = 0; i < count; i++) {
        const RunLength length = run_length_for(&curves[i].fit, done);
        more |= done < length.least || (done < length.most && seconds < length.seconds);
    }
    uint64_t next = FIRST_CHECK;
    while (more && next <= done)
        next *= 2;
    return more ? next : 0;
}
