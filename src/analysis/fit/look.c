/* When to stop. */
#include "analysis/fit/fit.h"

/* Looks double, and so fall a little after the sizes that caches have: 1,024, 2,000, 4,096. */
enum { FIRST_LOOK = 75 };

/* A curve is followed for `least` iterations, and on to `most` while that takes under `seconds`. */
typedef struct {
    uint64_t least;
    uint64_t most;
    double seconds;
} Patience;

static Patience patience_for(const Fit *fit, uint64_t done)
{
    static const Patience open = {307200, 307200, 0};
    static const Patience growing = {1200, 19200, 5};
    static const Patience settled = {300, 4800, 2};
    if (fit_is_weak(fit))
        return open;
    const bool grew_late = fit->verdict == GROWTH_ONE_TIME && fit->settled_at > (double)done / 2;
    return fit->verdict == GROWTH_LEAK || grew_late ? growing : settled;
}

uint64_t fit_next_look(const Curve *curves, size_t count, uint64_t done, double seconds)
{
    bool more = done == 0;
    for (size_t i = 0; i < count; i++) {
        const Patience patience = patience_for(&curves[i].fit, done);
        more |= done < patience.least || (done < patience.most && seconds < patience.seconds);
    }
    uint64_t look = FIRST_LOOK;
    while (more && look <= done)
        look *= 2;
    return more ? look : 0;
}
