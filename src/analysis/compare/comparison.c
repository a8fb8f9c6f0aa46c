#include "analysis/compare/comparison.h"

#include "analysis/compare/warnings.h"

Comparison *comparison_new(void)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        g_ptr_array_new_with_free_func((GDestroyNotify)section_free),
        g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free),
        g_array_new(FALSE, FALSE, sizeof(Episode)),
        g_ptr_array_new_with_free_func((GDestroyNotify)reference_free),
    };
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->sections);
    g_ptr_array_unref(comparison->warnings);
    g_ptr_array_unref(comparison->lost);
    g_array_unref(comparison->episodes);
    g_ptr_array_unref(comparison->references);
    g_free(comparison);
}

static void add_sides(Comparison *comparison, RunSelection old, RunSelection new)
{
    Baseline *reference = reference_from(old);
    g_ptr_array_add(comparison->references, reference);
    g_ptr_array_extend_and_steal(comparison->sections,
                                 sections_compare(reference, new, PAIR_FREELY));
}

static void add_warnings(Comparison *comparison)
{
    warnings_add_for(comparison->warnings, comparison->sections);
    for (guint i = 0; i < comparison->sections->len; i++) {
        const DeviceComparison *section = comparison->sections->pdata[i];
        const Result *alone = !section->old.result   ? section->new.result
                              : !section->new.result ? section->old.result
                                                     : NULL;
        if (alone && alone->driver && alone->device)
            warnings_add(comparison->warnings,
                         "%s of %s has no partner; RUN:DRIVER pairs any two drivers", alone->device,
                         alone->driver);
    }
    g_autoptr(GPtrArray) pairs = sections_pairs(comparison->sections);
    for (guint i = 0; i < pairs->len; i++) {
        const ScenarioComparison *pair = pairs->pdata[i];
        if (pair->track && pair->new.result)
            return;
    }
    warnings_add(comparison->warnings, "nothing was compared, since no result has a partner");
}

Comparison *compare_selections(RunSelection old, RunSelection new)
{
    Comparison *comparison = comparison_new();
    add_sides(comparison, old, new);
    add_warnings(comparison);
    return comparison;
}

/* A regression may show only against a driver further back: the one in between was inconclusive,
 * or the leak grew a little with each. */
static void add_regression(const GPtrArray *pairs, const Episode *episode)
{
    for (guint i = 0; i < pairs->len; i++) {
        ScenarioComparison *pair = pairs->pdata[i];
        const MetricChange *change = pair_change(pair, episode->metric);
        if (pair->new.result == episode->first_bad.result &&
            !(change && change->kind == CHANGE_REGRESSED))
            pair_set_change(pair, (MetricChange){CHANGE_REGRESSED, episode->metric,
                                                 episode->against, pair->new, NULL});
    }
}

static RunSelection driver_side(const Run *run, guint index)
{
    return (RunSelection){run, ((const Driver *)run->drivers->pdata[index])->label};
}

Comparison *compare_drivers(const Run *run)
{
    Comparison *comparison = comparison_new();
    g_autoptr(History) history = history_new(PAIR_FREELY);
    for (guint i = 0; i < run->drivers->len; i++) {
        history_add(history, driver_side(run, i), NULL);
        if (i > 0)
            add_sides(comparison, driver_side(run, i - 1), driver_side(run, i));
    }
    g_autoptr(GArray) episodes = history_episodes(history);
    g_array_append_vals(comparison->episodes, episodes->data, episodes->len);

    g_autoptr(GPtrArray) pairs = sections_pairs(comparison->sections);
    for (guint i = 0; i < episodes->len; i++)
        if (g_array_index(episodes, Episode, i).last_good.result)
            add_regression(pairs, &g_array_index(episodes, Episode, i));
    add_warnings(comparison);
    return comparison;
}

bool comparison_regressed(const Comparison *comparison)
{
    return sections_tally(comparison->sections).of[CHANGE_REGRESSED] > 0;
}
