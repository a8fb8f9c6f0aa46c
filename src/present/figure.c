#include "present/figure.h"

#include <glib.h>
#include <math.h>

/* Sizes below this are exact, because a leak is recognised by its size. */
enum { EXACT_BYTES = 10000 };

static Figure G_GNUC_PRINTF(1, 2) figure(const char *format, ...)
{
    Figure made;
    va_list args;
    va_start(args, format);
    g_vsnprintf(made.text, sizeof made.text, format, args);
    va_end(args);
    return made;
}

/* The place value of the last of so many leading digits. */
static double last_place(double number, int digits)
{
    return number == 0 ? 1 : pow(10, floor(log10(fabs(number))) - digits + 1);
}

static Figure grouped(double whole)
{
    if (fabs(whole) < 1000)
        return figure("%.0f", whole);
    return figure("%s,%03.0f", grouped(trunc(whole / 1000)).text, fmod(fabs(whole), 1000));
}

Figure figure_number(double number)
{
    if (!isfinite(number))
        return figure("?");
    if (fabs(number) >= 100 && fabs(number) < 1e15)
        return grouped(round(number));
    return figure("%.3g", number == 0 ? 0 : number);
}

Figure figure_roughly(double number)
{
    static const char *const names[] = {"million", "billion", "trillion"};
    if (fabs(number) < 1000)
        return figure_number(number);
    const double rounded = round(number / last_place(number, 2)) * last_place(number, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const double scaled = rounded / pow(1000, i + 2);
        if (fabs(scaled) >= 1 && fabs(scaled) < 1000)
            return figure("%s %s", figure_number(scaled).text, names[i]);
    }
    return figure_number(rounded);
}

static const char *const size_units[] = {"B", "KiB", "MiB", "GiB", "TiB"};

/* The index in size_units of the unit in which to show this size. */
static size_t size_unit(double bytes)
{
    size_t unit = 0;
    while (unit + 1 < G_N_ELEMENTS(size_units) &&
           fabs(bytes) >= (unit ? 999.5 * pow(1024, unit) : EXACT_BYTES))
        unit++;
    return unit;
}

Figure figure_size_in(double bytes, double like)
{
    if (!isfinite(bytes))
        return figure("?");
    const size_t unit = size_unit(like);
    return figure("%s %s", figure_number(bytes / pow(1024, unit)).text, size_units[unit]);
}

Figure figure_size(double bytes)
{
    return figure_size_in(bytes, bytes);
}

double figure_size_unit(double bytes)
{
    return pow(1024, size_unit(bytes));
}

Figure figure_seconds(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    if (!isfinite(seconds))
        return figure("?");
    size_t unit = 0;
    for (; unit + 1 < G_N_ELEMENTS(units) && seconds != 0 && fabs(seconds) < 1; unit++)
        seconds *= 1000;
    return figure("%s %s", figure_number(seconds).text, units[unit]);
}

Figure figure_amount(double value, Unit unit)
{
    if (unit == UNIT_BYTES)
        return figure_size(value);
    return unit == UNIT_NANOSECONDS ? figure_seconds(value / 1e9) : figure_number(value);
}

Figure figure_cost(double value, Unit unit)
{
    return figure_amount(value < 0 ? 0 : unit == UNIT_COUNT ? round(value) : value, unit);
}

Figure figure_bound(double value, Unit unit)
{
    if (!isfinite(value) || value <= 0)
        return figure_amount(value <= 0 ? 0 : value, unit);
    const double scale = unit == UNIT_BYTES ? figure_size_unit(value) : 1;
    const double place = last_place(value / scale, 2) * scale;
    const double bound = ceil(value / place - 1e-9) * place;
    return unit == UNIT_BYTES ? figure_size_in(bound, value) : figure_amount(bound, unit);
}
