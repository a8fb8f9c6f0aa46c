#include "analysis/fit/parts.h"

#include <float.h>
#include <math.h>

Points points_new(Points other, size_t room)
{
    return (Points){g_new(double, room), g_new(double, room), 0, other.span, other.epsilon};
}

void points_append(Points *points, double x, double y)
{
    points->x[points->count] = x;
    points->y[points->count++] = y;
}

void points_clear(Points *points)
{
    g_clear_pointer(&points->x, g_free);
    g_clear_pointer(&points->y, g_free);
    points->count = 0;
}

/* The relative error that the fit's own arithmetic may add. */
static const double arithmetic_error = 1e-12;

/* Whole numbers are exact. Others were rounded when they were read. */
static double rounding_error(double value, double difference)
{
    const bool exact = value == floor(value) && fabs(value) < 0x1p53;
    return (exact ? 0 : 8 * DBL_EPSILON * fabs(value)) + arithmetic_error * fabs(difference);
}

/* Thinning takes a random sample from each stride: a fixed one would alias a sawtooth. The
 * generator is a linear congruential one with a fixed seed, so the result is repeatable. */
Points points_of(Series series)
{
    const size_t last = series.count - 1, widest = last / MAX_POINTS + 1;
    const Points run = {.span = series.x[last] - series.x[0]};
    Points points = points_new(run, UNTHINNED_POINTS + last / widest + 1);
    guint64 random = 1;
    for (size_t first = 1, stride = 1; first <= last; first += stride) {
        stride = first < UNTHINNED_POINTS ? 1 : widest;
        random = random * 6364136223846793005U + 1442695040888963407U;
        const size_t i = first + stride > last ? last : first + (size_t)(random >> 33) % stride;
        const double y = series.y[i] - series.y[last];
        points_append(&points, series.x[i] - series.x[0], y);
        points.epsilon = MAX(points.epsilon, rounding_error(series.y[i], y));
    }
    return points;
}

Points points_minus_line(Points points, double slope)
{
    Points detrended = points_new(points, points.count);
    for (size_t i = 0; i < points.count; i++)
        points_append(&detrended, points.x[i], points.y[i] - slope * points.x[i]);
    detrended.epsilon += arithmetic_error * fabs(slope) * points.span;
    return detrended;
}

Points points_slice(Points points, size_t first, size_t end)
{
    return (Points){points.x + first, points.y + first, end - first, points.span, points.epsilon};
}

Points points_part(Points points, double from, double to)
{
    size_t first = 0, end = points.count;
    while (first < end && points.x[first] < from * points.span)
        first++;
    while (first < end && points.x[end - 1] > to * points.span)
        end--;
    return points_slice(points, first, end);
}

Points points_after_startup(Points points)
{
    return points_slice(points, (size_t)(STARTUP_SHARE * (double)points.count), points.count);
}

Points points_second_half(Points points)
{
    const size_t count =
        MAX(points_part(points, SECOND_HALF, 1).count, MIN(MIN_WINDOW, points.count));
    return points_slice(points, points.count - count, points.count);
}

double points_jump(Points points, size_t i, double slope)
{
    return points.y[i] - points.y[i - 1] - slope * (points.x[i] - points.x[i - 1]);
}

double points_median_jump(Points points, double slope)
{
    g_autofree double *sizes = g_new(double, points.count - 1);
    for (size_t i = 1; i < points.count; i++)
        sizes[i - 1] = fabs(points_jump(points, i, slope));
    return quantile(sizes, points.count - 1, 0.5);
}

double points_median_slope(Points points)
{
    if (points.count < 2)
        return 0;
    g_autofree double *slopes = g_new(double, points.count - 1);
    for (size_t i = 1; i < points.count; i++)
        slopes[i - 1] = points_jump(points, i, 0) / (points.x[i] - points.x[i - 1]);
    return quantile(slopes, points.count - 1, 0.5);
}

double points_swing(Points points, int direction)
{
    double swing = 0, extreme = INFINITY;
    for (size_t i = 0; i < points.count; i++) {
        const double y = direction * points.y[i];
        extreme = MIN(extreme, y);
        swing = MAX(swing, y - extreme);
    }
    return swing;
}

/* Hoare's selection. The pivot is at the golden section, which no period of a curve lines up with.
 */
double nth_smallest(double *values, size_t count, size_t rank)
{
    const ptrdiff_t wanted = (ptrdiff_t)rank;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const double pivot = values[low + (ptrdiff_t)((double)(high - low) * 0.618)];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            const double swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    return values[wanted];
}

double quantile(double *values, size_t count, double share)
{
    return nth_smallest(values, count, (size_t)(share * (double)(count - 1)));
}
