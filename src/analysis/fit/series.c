#include "analysis/fit/fit.h"

#include <math.h>

double series_span(Series series)
{
    return series.x[series.count - 1] - series.x[0];
}

Series series_from(Series series, double iteration)
{
    size_t first = 0;
    while (first < series.count && series.x[first] < iteration)
        first++;
    return first ? (Series){series.x + first, series.y + first, series.count - first} : series;
}

double series_level_at(Series series, double iteration)
{
    size_t at = series.count - 1;
    while (at > 0 && series.x[at] > iteration)
        at--;
    return series.y[at];
}

double series_highest(Series series)
{
    double highest = -INFINITY;
    for (size_t i = 0; i < series.count; i++)
        highest = fmax(highest, series.y[i]);
    return highest;
}

double series_gain(Series series)
{
    return series.count < 2 ? 0 : series_highest(series_from(series, series.x[1])) - series.y[1];
}

double series_late_growth(Series series)
{
    if (series.count < 2)
        return NAN;
    const size_t last = series.count - 1;
    size_t from = last - 1;
    while (from > 1 && series.x[from] > (series.x[0] + series.x[last]) / 2)
        from--;
    return (series.y[last] - series.y[from]) / (series.x[last] - series.x[from]);
}

unsigned series_rises(Series series)
{
    series = series_from(series, 1);
    unsigned rises = 0;
    for (size_t i = series.count, stays = i - 1; i-- > 0;) {
        rises += series.y[i] < series.y[stays];
        stays = series.y[i] < series.y[stays] ? i : stays;
    }
    return rises;
}
