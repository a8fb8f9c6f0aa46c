/* What a log adds to a program's live memory: the garbage of a collector, and the program's end. */
#include "parts.h"

#include <math.h>

/* A runtime starts with this much, in bytes. */
static double starting_heap(Draft *draft)
{
    return draft->signal > 0 ? draft->signal * draw_scale(draft, 0.2, 3)
                             : draw_scale(draft, 1e6, 1e8);
}

/* Garbage piles up until it is `ratio` times the live memory; less so in the first `ramp` samples.
 * There are six collections or more, and minor ones every `minor_period` samples. */
static void add_garbage(Draft *draft, double ratio, double ramp, size_t minor_period)
{
    const double start = starting_heap(draft);
    const double end = start + draft->y[draft->count - 1];
    const double teeth = draw_scale(draft, 6, fmin(40, (double)draft->length / 4));
    const double pace = ratio * end * teeth / (double)draft->length;
    double garbage = 0, young = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const double live = start + draft->y[i];
        const double room = ratio * live * fmin(1, 0.1 + (double)i / ramp);
        const double made = pace * draw_between(draft, 0.7, 1.3);
        young = minor_period && i % minor_period ? young + made : 0;
        garbage = garbage > room ? made * draw_between(draft, 0, 1) : garbage + made;
        draft->y[i] = live + garbage + young;
    }
    draft->rate = draft->signal > 0 ? NAN : 0;
    draft->is_whole = true;
}

void collector(Draft *draft)
{
    add_garbage(draft, draw_between(draft, 0.5, 3), 1, 0);
}

void growing_collector(Draft *draft)
{
    const double ramp = (double)draw_time(draft, 0.2, 0.7);
    add_garbage(draft, draw_between(draft, 1, 8), ramp, 0);
}

void generational_collector(Draft *draft)
{
    const size_t period = (size_t)draw_between(draft, 2, 5);
    add_garbage(draft, draw_between(draft, 0.5, 3), 1, period);
}

/* In the last 2% to 20%, the program frees half of its memory or more, at once or bit by bit. */
void clean_up(Draft *draft)
{
    const size_t from = MIN(draw_time(draft, 0.8, 0.98), draft->count - 1);
    const double peak = draft->y[from - 1], freed = peak * draw_between(draft, 0.5, 1);
    const double steps = draw_chance(draft, 0.5) ? 1 : (double)(draft->count - from);
    for (size_t i = from; i < draft->count; i++)
        draft->y[i] = peak - freed * fmin(1, (double)(i - from + 1) / steps);
}
