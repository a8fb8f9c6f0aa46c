#include "parts.h"

#include <math.h>

static void add_leak(Draft *draft, double rate, double signal)
{
    draft->rate += rate;
    draft->signal = draft->signal > 0 ? fmin(draft->signal, signal) : signal;
}

static void add_line(Draft *draft, size_t from, double rate)
{
    for (size_t i = from; i < draft->count; i++)
        draft->y[i] += rate * (double)(i - from);
    add_leak(draft, rate, rate * (double)(draft->length - from));
}

void line(Draft *draft)
{
    add_line(draft, 0, draw_bytes(draft, 8, 1e5));
}

void counted_line(Draft *draft)
{
    add_line(draft, 0, floor(draw_between(draft, 1, 5)));
}

void late_onset(Draft *draft)
{
    const size_t onset = draw_time(draft, 0.2, 0.75);
    add_line(draft, onset, draw_bytes(draft, 8, 1e5));
}

void stairs(Draft *draft)
{
    const size_t period = (size_t)draw_scale(draft, 2, (double)(draft->length - 2) / 5);
    const double slab = draw_bytes(draft, 256, 2e6);
    for (size_t at = 2 + (size_t)draw_between(draft, 0, (double)period); at < draft->count;
         at += period)
        add_step(draft, at, slab);
    add_leak(draft, slab / (double)period, slab);
}

/* Each loss is from `least` to 2 - `least` times the mean. */
static void add_losses(Draft *draft, double least)
{
    const double length = (double)draft->length, mean = draw_bytes(draft, 32, 1e5);
    const double chance = draw_scale(draft, 6 / length, 0.3);
    g_autofree size_t *times = g_new(size_t, draft->count);
    size_t events = 0;
    while (events < 5 || (double)times[events - 1] < 0.75 * length) {
        events = 0;
        for (size_t i = 2; i < draft->count; i++)
            if (draw_chance(draft, chance))
                times[events++] = i;
    }
    for (size_t i = 0; i < events; i++)
        add_step(draft, times[i], round(mean * draw_between(draft, least, 2 - least)));
    add_leak(draft, mean * chance, mean * least);
}

void sparse(Draft *draft)
{
    add_losses(draft, 1);
}

void uneven_sparse(Draft *draft)
{
    add_losses(draft, 0.2);
}

/* A container that grows by half or doubles when it is full. The true rate is its content's. */
void doubling(Draft *draft)
{
    const double factor = draw_chance(draft, 0.75) ? 2 : 1.5, entry = draw_bytes(draft, 8, 4096);
    const double last = (double)draft->length - 1;
    double capacity = draw_scale(draft, 3, last / pow(factor, 3));
    add_leak(draft, entry, entry * (factor - 1) * last / pow(factor, 4));
    while (capacity < (double)draft->count) {
        add_step(draft, (size_t)ceil(capacity), round(entry * capacity * (factor - 1)));
        capacity *= factor;
    }
}

void accelerating(Draft *draft)
{
    const double length = (double)draft->length, total = length * draw_bytes(draft, 8, 1e5);
    const double power = draw_between(draft, 1.3, 3), folds = draw_between(draft, 2, 8);
    const bool exponential = draw_chance(draft, 0.25);
    for (size_t i = 0; i < draft->count; i++) {
        const double part = (double)i / length;
        draft->y[i] += total * (exponential ? exp(folds * (part - 1)) : pow(part, power));
    }
    add_leak(draft, NAN, total);
}
