#include "present/chart/chart.h"

#include <math.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, STEPS = 6 };

/* Beyond these, a stranger's figures would overflow gnuplot's arithmetic. */
static const double largest = 1e30, narrowest = 1e-9;

/* The share of the data's height that is left free below and above it. */
static const double y_margin = 0.05;

static void cover(Axis *axis, double value)
{
    axis->low = fmin(axis->low, CLAMP(value, -largest, largest));
    axis->high = fmax(axis->high, CLAMP(value, -largest, largest));
}

static void cover_lines(Axis *axis, const Panel *panel, bool vertical)
{
    for (guint i = 0; i < panel->lines->len; i++) {
        const GArray *points = ((const Line *)panel->lines->pdata[i])->points;
        for (guint k = 0; k < points->len; k++) {
            const Point point = g_array_index(points, Point, k);
            cover(axis, vertical ? point.y : point.x);
        }
    }
}

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double time_step(double least)
{
    static const double steps[] = {MINUTE,   5 * MINUTE, 15 * MINUTE, HOUR,    3 * HOUR,
                                   6 * HOUR, 12 * HOUR,  DAY,         2 * DAY, 7 * DAY};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return round_step(least / DAY) * DAY;
}

static void place_ticks(Axis *axis, double step)
{
    const double first = ceil(axis->low / step);
    for (guint i = 0; i < MOST_TICKS && (first + i) * step <= axis->high; i++)
        axis->ticks[axis->tick_count++].at = (first + i) * step;
}

static Figure date_label(double seconds, double step)
{
    Figure label = {""};
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)CLAMP(seconds, 0, 1e12));
    g_autofree char *text =
        time ? g_date_time_format(time, step < DAY ? "%m-%d %H:%M" : "%Y-%m-%d") : NULL;
    g_strlcpy(label.text, text ? text : "?", sizeof label.text);
    return label;
}

Axis axis_x(const Panel *panel)
{
    Axis axis = {.low = INFINITY, .high = -INFINITY};
    cover_lines(&axis, panel, false);
    for (guint i = 0; i < panel->marks->len; i++)
        cover(&axis, ((const Mark *)panel->marks->pdata[i])->x);
    if (axis.low > axis.high)
        axis.low = axis.high = 0;
    const double span = fmax(axis.high - axis.low,
                             fmax(panel->dates ? 5 * MINUTE : 1, fabs(axis.high) * narrowest));
    axis.high = axis.low + span * (panel->dates ? 1.02 : 1);
    axis.low -= span * (panel->dates ? 0.02 : 0.01);

    const double step = panel->dates
                            ? time_step(span / STEPS)
                            : round_step(fmax(span / (axis.high < 1e5 ? STEPS + 2 : STEPS), 1));
    place_ticks(&axis, step);
    for (Tick *tick = axis.ticks; tick < axis.ticks + axis.tick_count; tick++)
        tick->label = panel->dates ? date_label(tick->at, step) : figure_number(tick->at);
    return axis;
}

Axis axis_y(const Panel *panel)
{
    Axis axis = {0};
    if (panel->y_low < panel->y_high) {
        cover(&axis, panel->y_low);
        cover(&axis, panel->y_high);
    } else {
        cover_lines(&axis, panel, true);
    }
    if (axis.high - axis.low < narrowest)
        axis.high = panel->unit == UNIT_BYTES ? 8 : 1;
    const double span = axis.high - axis.low;
    axis.low -= y_margin * span;
    axis.high += y_margin * span;

    const double extent = fmax(axis.high, -axis.low);
    const bool bytes = panel->unit == UNIT_BYTES;
    const double scale = bytes ? figure_size_unit(extent) : 1;
    place_ticks(&axis, round_step((axis.high - axis.low) / scale / (STEPS + 1)) * scale);
    for (Tick *tick = axis.ticks; tick < axis.ticks + axis.tick_count; tick++)
        tick->label = tick->at == 0 ? figure_number(0)
                      : bytes       ? figure_size_in(tick->at, extent)
                                    : figure_amount(tick->at, panel->unit);
    return axis;
}
