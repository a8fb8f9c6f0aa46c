#include "collect/watch/old_code.h"

#include "target/preload/record.h"

#include "analysis/fit/fit.h"
#include <math.h>
#include <string.h>

/* A driver may do a command's work a few calls later. */
enum { LAG = 3 };

/* For each row, whether the call there or one just before came from a stack not seen until then. */
static bool *find_new_code(const GArray *rows, guint count)
{
    bool *is_new = g_new0(bool, count + LAG);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++)
        if (g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(rows, Row, i).stack)) && i > 0)
            memset(is_new + i, true, LAG + 1);
    return is_new;
}

bool fit_old_code(const Samples *samples, const Column *column, const GArray *rows, LeaveOut what,
                  Fit *fit)
{
    const guint length = column->values->len;
    g_autofree bool *is_new = find_new_code(rows, length);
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
