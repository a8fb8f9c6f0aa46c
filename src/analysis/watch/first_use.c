#include "analysis/watch/first_use.h"

#include "analysis/fit/fit.h"

/* A driver may do a command's work a few calls later. */
enum { LAG = 3 };

bool first_use_between(const GArray *new_code, double from, double to)
{
    for (guint i = 0; i < new_code->len; i++) {
        const double at = g_array_index(new_code, double, i);
        if (at <= to && at + LAG > from)
            return true;
    }
    return false;
}

/* Falls stay in, since they may be a sawtooth's. */
Growth growth_without_first_uses(Series series, const GArray *new_code)
{
    g_autofree double *y = g_new(double, series.count);
    const double middle = series.x[series.count - 1] / 2;
    double gained = 0;
    size_t late = 0, late_at_new_code = 0;
    bool gained_late = false;
    for (size_t i = 0; i < series.count; i++) {
        const bool at_new_code = i > 0 && first_use_between(new_code, series.x[i - 1], series.x[i]);
        const double rise = at_new_code ? MAX(series.y[i] - series.y[i - 1], 0) : 0;
        gained += rise;
        y[i] = series.y[i] - gained;
        late += series.x[i] > middle;
        late_at_new_code += series.x[i] > middle && at_new_code;
        gained_late = gained_late || (series.x[i] > middle && rise > 0);
    }
    if (!gained_late)
        return GROWTH_LEAK;
    const Growth growth = fit_series((Series){series.x, y, series.count}).verdict;
    return late_at_new_code == late ? GROWTH_INCONCLUSIVE : growth;
}
