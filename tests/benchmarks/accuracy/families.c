#include "families.h"

#include <math.h>

const Family families[] = {
    {"flat", TRUTH_HARMLESS, {NULL}},
    {"steps", TRUTH_HARMLESS, {early_steps}},
    {"steps+late-step", TRUTH_HARMLESS, {early_steps, late_step}},
    {"steps+late-step+noise", TRUTH_HARMLESS, {early_steps, late_step, any_noise}},
    {"cache", TRUTH_HARMLESS, {linear_cache}},
    {"cache+late-step", TRUTH_HARMLESS, {linear_cache, late_step}},
    {"cache+noise", TRUTH_HARMLESS, {linear_cache, any_noise}},
    {"cache+late-step+noise", TRUTH_HARMLESS, {linear_cache, late_step, any_noise}},
    {"chunked-cache+late-step", TRUTH_HARMLESS, {chunked_cache, late_step}},
    {"slowing-cache", TRUTH_HARMLESS, {slowing_cache}},
    {"slowing-cache+late-step", TRUTH_HARMLESS, {slowing_cache, late_step}},
    {"slowing-cache+noise", TRUTH_HARMLESS, {slowing_cache, any_noise}},
    {"random-cache", TRUTH_HARMLESS, {random_cache}},
    {"pool", TRUTH_HARMLESS, {pool}},
    {"pool+noise", TRUTH_HARMLESS, {pool, any_noise}},
    {"pool+cache+late-step", TRUTH_HARMLESS, {pool, linear_cache, late_step}},
    {"uneven-pool", TRUTH_HARMLESS, {uneven_pool}},
    {"late-release", TRUTH_HARMLESS, {late_release}},
    {"backlog", TRUTH_HARMLESS, {backlog}},
    {"white-noise", TRUTH_HARMLESS, {white_noise}},
    {"correlated-noise", TRUTH_HARMLESS, {correlated_noise}},
    {"heavy-noise", TRUTH_HARMLESS, {heavy_noise}},
    {"shrinking", TRUTH_HARMLESS, {shrinking}},
    {"shrinking+noise", TRUTH_HARMLESS, {shrinking, any_noise}},
    {"paged-noise", TRUTH_HARMLESS, {correlated_noise, pages}},
    {"paged-cache+noise", TRUTH_HARMLESS, {slowing_cache, any_noise, pages}},
    {"counts", TRUTH_HARMLESS, {small_counts}},

    {"line", TRUTH_STEADY_LEAK, {line}},
    {"line+steps", TRUTH_STEADY_LEAK, {line, early_steps, late_step}},
    {"line+drop", TRUTH_STEADY_LEAK, {line, drop}},
    {"line+cache", TRUTH_STEADY_LEAK, {line, linear_cache}},
    {"line+slowing-cache", TRUTH_STEADY_LEAK, {line, slowing_cache}},
    {"line+shrinking", TRUTH_STEADY_LEAK, {line, shrinking}},
    {"line+pool", TRUTH_STEADY_LEAK, {line, pool}},
    {"line+uneven-pool", TRUTH_STEADY_LEAK, {line, uneven_pool}},
    {"line+late-release", TRUTH_STEADY_LEAK, {line, late_release}},
    {"line+backlog", TRUTH_STEADY_LEAK, {line, backlog}},
    {"line+white-noise", TRUTH_STEADY_LEAK, {line, white_noise}},
    {"line+correlated-noise", TRUTH_STEADY_LEAK, {line, correlated_noise}},
    {"line+heavy-noise", TRUTH_STEADY_LEAK, {line, heavy_noise}},
    {"line+late-step+noise", TRUTH_STEADY_LEAK, {line, late_step, any_noise}},
    {"line+drop+noise", TRUTH_STEADY_LEAK, {line, drop, any_noise}},
    {"line+cache+noise", TRUTH_STEADY_LEAK, {line, linear_cache, any_noise}},
    {"line+pool+noise", TRUTH_STEADY_LEAK, {line, pool, white_noise}},
    {"paged-line+noise", TRUTH_STEADY_LEAK, {line, white_noise, pages}},
    {"counted-line", TRUTH_STEADY_LEAK, {counted_line, small_counts}},
    {"stairs", TRUTH_OTHER_LEAK, {stairs}},
    {"stairs+noise", TRUTH_OTHER_LEAK, {stairs, any_noise}},
    {"stairs+line", TRUTH_OTHER_LEAK, {stairs, line}},
    {"stairs+cache", TRUTH_OTHER_LEAK, {stairs, linear_cache}},
    {"sparse", TRUTH_OTHER_LEAK, {sparse}},
    {"sparse+noise", TRUTH_OTHER_LEAK, {sparse, any_noise}},
    {"uneven-sparse", TRUTH_OTHER_LEAK, {uneven_sparse}},
    {"doubling", TRUTH_OTHER_LEAK, {doubling}},
    {"doubling+line", TRUTH_OTHER_LEAK, {doubling, line}},
    {"doubling+noise", TRUTH_OTHER_LEAK, {doubling, any_noise}},
    {"late-onset", TRUTH_OTHER_LEAK, {late_onset}},
    {"late-onset+noise", TRUTH_OTHER_LEAK, {late_onset, any_noise}},
    {"accelerating", TRUTH_OTHER_LEAK, {accelerating}},
    {"accelerating+noise", TRUTH_OTHER_LEAK, {accelerating, any_noise}},
    {NULL, TRUTH_HARMLESS, {NULL}},
};

const Family log_families[] = {
    {"collector", TRUTH_HARMLESS, {collector}},
    {"cache+collector", TRUTH_HARMLESS, {linear_cache, collector}},
    {"growing-collector", TRUTH_HARMLESS, {growing_collector}},
    {"generational", TRUTH_HARMLESS, {generational_collector}},
    {"cache+clean-up", TRUTH_HARMLESS, {linear_cache, clean_up}},
    {"steps+noise+clean-up", TRUTH_HARMLESS, {early_steps, white_noise, clean_up}},
    {"collector+clean-up", TRUTH_HARMLESS, {collector, clean_up}},

    {"line+collector", TRUTH_OTHER_LEAK, {line, collector}},
    {"line+growing-collector", TRUTH_OTHER_LEAK, {line, growing_collector}},
    {"line+generational", TRUTH_OTHER_LEAK, {line, generational_collector}},
    {"line+clean-up", TRUTH_STEADY_LEAK, {line, clean_up}},
    {"line+noise+clean-up", TRUTH_STEADY_LEAK, {line, white_noise, clean_up}},
    {"stairs+clean-up", TRUTH_OTHER_LEAK, {stairs, clean_up}},
    {"line+collector+clean-up", TRUTH_OTHER_LEAK, {line, collector, clean_up}},
    {NULL, TRUTH_HARMLESS, {NULL}},
};

Synthetic synthetic_draw(const Family *family, size_t length, size_t count, guint32 seed,
                         guint32 index)
{
    const guint32 seeds[] = {seed, g_str_hash(family->name), (guint32)length, index};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    Draft draft = {random, g_new0(double, count), count, length, 0, 0, false};
    for (Part *const *part = family->parts; *part; part++)
        (*part)(&draft);
    if (!draft.is_whole && draw_chance(&draft, 0.5))
        first_step(&draft);

    const double base = draft.is_whole ? 0 : draw_bytes(&draft, 1e8, 1e9);
    double *x = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        x[i] = (double)i;
        draft.y[i] = base + round(draft.y[i]);
    }
    return (Synthetic){x, draft.y, {x, draft.y, count}, draft.rate};
}

void synthetic_clear(Synthetic *curve)
{
    g_free(curve->x);
    g_free(curve->y);
}
