/* The parts that synthetic curves are made of. Each adds itself to a draft. */
#ifndef ACCURACY_PARTS_H
#define ACCURACY_PARTS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GRand *random;
    double *y; /* one value for each iteration, from 0 */
    size_t count;
    size_t length; /* what "half-way" refers to; a harmless curve may be drawn beyond it */
    double rate;   /* the true one so far; NAN where the curve has none */
    double signal; /* the least growth that noise has to leave visible; 0 without a leak */
    bool is_whole; /* it is a level already, not growth above one */
} Draft;

typedef void Part(Draft *draft);

double draw_between(Draft *draft, double low, double high);
/* Every order of magnitude is as likely as any other. */
double draw_scale(Draft *draft, double low, double high);
/* A multiple of 8. */
double draw_bytes(Draft *draft, double low, double high);
bool draw_chance(Draft *draft, double probability);
/* An iteration between two fractions of the length, and never the first. */
size_t draw_time(Draft *draft, double from, double to);
void add_step(Draft *draft, size_t at, double size);

/* harmless.c: all settle by half-way, but for the late step and the drop. */
Part first_step, early_steps, late_step, drop, linear_cache, chunked_cache, slowing_cache,
    random_cache, shrinking, pool, uneven_pool, late_release, backlog, white_noise,
    correlated_noise, heavy_noise, any_noise, small_counts, pages;

/* leaks.c: all have five events or more and reach the last quarter; doubling has four steps. */
Part line, counted_line, stairs, sparse, uneven_sparse, doubling, late_onset, accelerating;

/* lives.c: these come last, and work on the curve so far. */
Part collector, growing_collector, generational_collector, clean_up;

#endif
