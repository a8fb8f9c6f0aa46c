#include "parts.h"

#include <math.h>

double draw_between(Draft *draft, double low, double high)
{
    return g_rand_double_range(draft->random, low, high);
}

double draw_scale(Draft *draft, double low, double high)
{
    return exp(draw_between(draft, log(low), log(high)));
}

double draw_bytes(Draft *draft, double low, double high)
{
    return 8 * round(draw_scale(draft, low, high) / 8);
}

bool draw_chance(Draft *draft, double probability)
{
    return draw_between(draft, 0, 1) < probability;
}

size_t draw_time(Draft *draft, double from, double to)
{
    return (size_t)fmax(2, draw_between(draft, from, to) * (double)(draft->length - 1));
}

void add_step(Draft *draft, size_t at, double size)
{
    for (size_t i = at; i < draft->count; i++)
        draft->y[i] += size;
}
