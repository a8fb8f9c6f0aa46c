#include "parts.h"

#include <math.h>

void first_step(Draft *draft)
{
    add_step(draft, 1, draw_bytes(draft, 1e3, 3e8));
}

void early_steps(Draft *draft)
{
    const bool alike = draw_chance(draft, 0.3);
    const double size = draw_bytes(draft, 64, 4e6);
    for (int left = (int)draw_between(draft, 1, 5); left > 0; left--)
        add_step(draft, draw_time(draft, 0, 0.5), alike ? size : draw_bytes(draft, 64, 4e6));
}

void late_step(Draft *draft)
{
    const size_t at = draw_time(draft, 0.5, 1);
    add_step(draft, at, draw_bytes(draft, 64, 3e7));
}

void drop(Draft *draft)
{
    const size_t at = draw_time(draft, 0.05, 1);
    add_step(draft, at, -draw_bytes(draft, 1e3, 3e7));
}

static void add_ramp(Draft *draft, size_t end, size_t period, double size)
{
    for (size_t i = 0; i < draft->count; i++)
        draft->y[i] += size * floor((double)MIN(i, end) / (double)period);
}

void linear_cache(Draft *draft)
{
    const size_t full = draw_time(draft, 0.05, 0.5);
    add_ramp(draft, full, 1, draw_bytes(draft, 8, 1e5));
}

void chunked_cache(Draft *draft)
{
    const size_t full = draw_time(draft, 0.2, 0.5);
    const size_t period = MAX(1, full / (size_t)draw_between(draft, 3, 20));
    add_ramp(draft, full, period, draw_bytes(draft, 256, 1e6));
}

/* At least 99% full by half-way. Half of them stop there, and the others creep on. */
void slowing_cache(Draft *draft)
{
    const double half = (double)draft->length / 2, size = draw_bytes(draft, 1e3, 1e7);
    const double scale = half / draw_scale(draft, 4.6, 30);
    const double end = draw_chance(draft, 0.5) ? half : INFINITY;
    for (size_t i = 0; i < draft->count; i++)
        draft->y[i] += size * (1 - exp(-fmin((double)i, end) / scale));
}

/* Entries are filled when a random key first asks for them. One is left at half-way, on average. */
void random_cache(Draft *draft)
{
    const double entries = draw_scale(draft, 8, 300), size = draw_bytes(draft, 32, 1e4);
    const double scale = (double)draft->length / 2 / log(entries) * draw_between(draft, 0.3, 1);
    for (int left = (int)entries; left > 0; left--)
        add_step(draft, 1 + (size_t)(-scale * log(1 - draw_between(draft, 0, 1))), size);
}

/* Under a leak it ends by half-way, or else there would be no growth to find. */
void shrinking(Draft *draft)
{
    const bool ends = draft->signal > 0 || draw_chance(draft, 0.5);
    const size_t end = ends ? draw_time(draft, 0.1, 0.5) : draft->count;
    const size_t period = draw_chance(draft, 0.5) ? 1 : draw_time(draft, 0, 0.1);
    add_ramp(draft, end, period, -draw_bytes(draft, 8, 1e4));
}

/* It empties at once, or as slowly as it filled. */
void pool(Draft *draft)
{
    const bool gradual = draw_chance(draft, 0.25);
    const size_t period = (size_t)draw_scale(draft, 4, (double)draft->length / (gradual ? 10 : 4));
    const size_t offset = (size_t)draw_between(draft, 0, (double)period);
    const double entry = draw_bytes(draft, 16, 3e5);
    for (size_t i = 0; i < draft->count; i++) {
        const size_t held = (i + offset) % period;
        draft->y[i] += entry * (double)(gradual ? MIN(held, period - held) : held);
    }
}

/* A garbage collector: entries of any size, and no fixed period. */
void uneven_pool(Draft *draft)
{
    const double period = draw_scale(draft, 4, (double)draft->length / 8);
    const double entry = draw_bytes(draft, 64, 1e5);
    double held = 0, due = period;
    for (size_t i = 0; i < draft->count; i++) {
        held += entry * draw_between(draft, 0.5, 1.5);
        if ((double)i >= due) {
            held = 0;
            due = (double)i + period * draw_between(draft, 0.6, 1.4);
        }
        draft->y[i] += held;
    }
}

/* Spikes, dips or both, of one size or of any, each lasting a sample or a few. */
void late_release(Draft *draft)
{
    const double size = draw_bytes(draft, 64, 3e6), share = draw_scale(draft, 0.01, 0.4);
    const double stays = draw_chance(draft, 0.5) ? 0 : draw_between(draft, 0, 0.6);
    const double upward = floor(draw_between(draft, 0, 3)) / 2;
    const bool alike = draw_chance(draft, 0.5);
    double held = 0;
    for (size_t i = 0; i < draft->count; i++) {
        if (!draw_chance(draft, stays)) {
            held = alike ? size : draw_bytes(draft, size / 8, size);
            held *= draw_chance(draft, upward) ? 1 : -1;
            held *= draw_chance(draft, share) ? 1 : 0;
        }
        draft->y[i] += held;
    }
}

/* A queue of blocks that a thread frees in its own time. */
void backlog(Draft *draft)
{
    const double block = draw_bytes(draft, 64, 1e6), drains = draw_between(draft, 0.25, 0.8);
    double waiting = 0;
    for (size_t i = 0; i < draft->count; i++) {
        waiting = draw_chance(draft, drains) ? 0 : waiting + 1;
        draft->y[i] += block * waiting;
    }
}

static double draw_normal(Draft *draft)
{
    const double radius = sqrt(-2 * log(1 - draw_between(draft, 0, 1)));
    return radius * cos(draw_between(draft, 0, 2 * G_PI));
}

/* A leak's signal is 20 to 2,000 standard deviations. */
static void add_noise(Draft *draft, double correlation, double outliers)
{
    const double deviation =
        draft->signal > 0 ? draft->signal / draw_scale(draft, 20, 2000) : draw_scale(draft, 4, 1e6);
    double noise = draw_normal(draft);
    for (size_t i = 0; i < draft->count; i++) {
        noise = correlation * noise + sqrt(1 - correlation * correlation) * draw_normal(draft);
        draft->y[i] += deviation * noise * (draw_chance(draft, outliers) ? 6 : 1);
    }
}

void white_noise(Draft *draft)
{
    add_noise(draft, 0, 0);
}

void correlated_noise(Draft *draft)
{
    add_noise(draft, 1 - draw_scale(draft, 0.02, 0.5), 0);
}

void heavy_noise(Draft *draft)
{
    add_noise(draft, draw_between(draft, 0, 0.7), 0.05);
}

void any_noise(Draft *draft)
{
    static Part *const kinds[] = {white_noise, correlated_noise, heavy_noise, late_release,
                                  backlog};
    kinds[g_rand_int_range(draft->random, 0, G_N_ELEMENTS(kinds))](draft);
}

/* Threads or descriptors: a few are opened early, and one or two come and go. */
void small_counts(Draft *draft)
{
    for (int left = (int)draw_between(draft, 0, 4); left > 0; left--)
        add_step(draft, draw_time(draft, 0, 0.5), 1);
    const double flips = draw_scale(draft, 0.005, 0.5);
    bool open[2] = {false, false};
    for (size_t i = 0; i < draft->count; i++) {
        open[i % 2] ^= draw_chance(draft, flips);
        draft->y[i] += open[0] + open[1];
    }
}

/* Rounds what is there to pages, small enough for a leak to fill ten. */
void pages(Draft *draft)
{
    double page = 4096;
    while (draft->signal > 0 && page > draft->signal / 10)
        page /= 2;
    const double offset = draw_between(draft, 0, page);
    for (size_t i = 0; i < draft->count; i++)
        draft->y[i] = page * floor((draft->y[i] + offset) / page);
}
