#include "settings.h"

#if PART_leak
/* Each window's `level` has REPRO_LEAST_RATE taken off. A leak rises in each of the last 3/8 of
 * them, or in steps: over three ever longer spans, and with no last pause far beyond the others. */
static int repro_leaks(const double *level, int last)
{
    int in_a_row = 0, rise = 0, pause = 0;
    for (int i = 2; i <= last; i++) {
        in_a_row = level[i] >= level[i - 1] ? in_a_row + 1 : 0;
        pause = in_a_row && i - rise > pause ? i - rise : pause;
        rise = in_a_row ? i : rise;
    }
    return in_a_row >= last * 3 / 8 ||
           (level[last / 16] <= level[last / 6] && level[last / 6] <= level[last * 2 / 5] &&
            level[last * 2 / 5] <= level[last] && last - rise <= 2 * pause);
}
#endif /* PART */
