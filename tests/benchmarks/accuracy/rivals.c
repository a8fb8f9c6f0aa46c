#include "rivals.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* One-sided, at 1 in 1,000. */
static const double critical_score = 3.09;

static Series after_warm_up(Series series)
{
    const size_t skipped = series.count / 10;
    return (Series){series.x + skipped, series.y + skipped, series.count - skipped};
}

static bool least_squares(Series whole)
{
    const Series series = after_warm_up(whole);
    const double count = (double)series.count;
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < series.count; i++) {
        mean_x += series.x[i] / count;
        mean_y += (series.y[i] - series.y[0]) / count;
    }
    for (size_t i = 0; i < series.count; i++) {
        const double x = series.x[i] - mean_x, y = series.y[i] - series.y[0] - mean_y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    return xy > critical_score * sqrt(fmax(xx * yy - xy * xy, 0) / (count - 2));
}

/* Sorts by merging, and returns the number of pairs that were in falling order. */
static double sort_counting_falls(double *values, double *spare, size_t count)
{
    if (count < 2)
        return 0;
    const size_t half = count / 2;
    double falls = sort_counting_falls(values, spare, half);
    falls += sort_counting_falls(values + half, spare, count - half);
    for (size_t left = 0, right = half, out = 0; out < count; out++) {
        const bool from_right = left == half || (right < count && values[right] < values[left]);
        falls += from_right ? (double)(half - left) : 0;
        spare[out] = values[from_right ? right++ : left++];
    }
    memcpy(values, spare, count * sizeof *values);
    return falls;
}

static bool mann_kendall(Series whole)
{
    const Series series = after_warm_up(whole);
    g_autofree double *sorted = g_memdup2(series.y, series.count * sizeof *sorted);
    g_autofree double *spare = g_new(double, series.count);
    const double n = (double)series.count;
    double score = n * (n - 1) / 2 - 2 * sort_counting_falls(sorted, spare, series.count);
    double variance = n * (n - 1) * (2 * n + 5) / 18;
    for (size_t first = 0, end = 0; first < series.count; first = end) {
        while (end < series.count && sorted[end] == sorted[first])
            end++;
        const double ties = (double)(end - first);
        score -= ties * (ties - 1) / 2;
        variance -= ties * (ties - 1) * (2 * ties + 5) / 18;
    }
    return score - 1 > critical_score * sqrt(fmax(variance, 0));
}

static bool every_round_grew(Series whole)
{
    enum { ROUNDS = 9 };
    const Series series = after_warm_up(whole);
    const size_t last = series.count - 1;
    for (size_t round = 0; round < ROUNDS; round++)
        if (series.y[last * (round + 1) / ROUNDS] <= series.y[last * round / ROUNDS])
            return false;
    return true;
}

const Rival rivals[RIVALS] = {
    {"least squares", least_squares},
    {"Mann-Kendall", mann_kendall},
    {"every round", every_round_grew},
};
