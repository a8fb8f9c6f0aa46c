#include "analysis/old_code.h"

#include "analysis/fit/fit.h"

#include <math.h>
#include <string.h>

/* A driver may do a command's work a few calls later. */
enum { LAG = 3 };

/* For each row, whether the call there or one just before came from a stack not seen until then. */
static bool *find_new_code(const GArray *iterations, const GArray *new_code)
{
    bool *is_new = g_new0(bool, iterations->len + LAG);
    for (guint row = 0, next = 0; row < iterations->len && next < new_code->len; row++) {
        if (g_array_index(iterations, double, row) < g_array_index(new_code, double, next))
            continue;
        memset(is_new + row, true, LAG + 1);
        next++;
    }
    return is_new;
}

bool fit_old_code(const Samples *samples, const Column *column, const GArray *new_code,
                  LeaveOut what, Fit *fit)
{
    const guint length = column->values->len;
    g_autofree bool *is_new = find_new_code(samples->iterations, new_code);
    g_autofree double *x = g_new(double, length);
    g_autofree double *y = g_new(double, length);
    size_t count = 0, left_out = 0;
    double gained = 0;
    bool at_new_code = false, gained_late = false;
    for (guint row = 0; row < length; row++) {
        const double value = g_array_index(column->values, double, row);
        at_new_code = at_new_code || is_new[row];
        if (isnan(value))
            continue;
        if (at_new_code && count > 0) {
            const double change = value - gained - y[count - 1];
            gained += what == LEAVE_OUT_RISES ? MAX(change, 0) : change;
            gained_late = gained_late || (change > 0 && row >= length / 2);
            left_out++;
        }
        x[count] = g_array_index(samples->iterations, double, row);
        y[count++] = value - gained;
        at_new_code = false;
    }
    *fit = fit_series((Series){x, y, count});
    fit->one_time += gained;
    fit->end_level += gained;
    return gained_late && left_out < count * 2 / 3;
}
