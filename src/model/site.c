#include "model/site.h"

#include "protocol/metric.h"

const char *const site_state_names[] = {"settled", "in-use",    "grows",     "new-code",
                                        "runtime", "undecided", "forgotten", "kept",
                                        "growing", "pinned",    NULL};
const char *const proof_names[] = {
    "", "same-holdings", "lost", "outlives-objects", "outlives-programs", NULL};

guint site_points(const Site *site)
{
    const SiteCurve *curve = &site->curve;
    return MIN(MIN(curve->seconds->len, curve->iterations->len),
               MIN(curve->held->len, curve->bytes->len));
}

bool site_is_of(const Site *site, ObjectType type)
{
    return g_str_equal(site->type, object_type_names[type]);
}

bool site_is_heap(const Site *site)
{
    return g_str_equal(site->type, SITE_HEAP);
}

bool site_is_resource(const Site *site)
{
    return g_str_equal(site->type, metric_table[METRIC_FDS].name) ||
           g_str_equal(site->type, metric_table[METRIC_THREADS].name);
}

bool site_is_thread_table(const Site *site)
{
    for (guint i = 0; i < site->frames->len && frame_is(site->frames->pdata[i], FRAME_RUNTIME);
         i++) {
        const char *function = ((const Frame *)site->frames->pdata[i])->function;
        if (function && strstr(function, "_dl_allocate_tls"))
            return true;
    }
    return false;
}

Growth site_growth(const Site *site)
{
    if (site->state == SITE_UNDECIDED)
        return GROWTH_INCONCLUSIVE;
    return site->state > SITE_UNDECIDED ? GROWTH_LEAK : GROWTH_ONE_TIME;
}

bool site_leaks_itself(const Site *site)
{
    return site_growth(site) == GROWTH_LEAK && site->state != SITE_PINNED;
}

guint64 site_leaked_count(const Site *site)
{
    if (site->state != SITE_FORGOTTEN)
        return site->held;
    return site->unused > 0 ? MIN(site->unused, site->left) : site->left;
}

guint64 site_unreleased(const Site *site)
{
    return call_that_counts(site->type, EFFECT_RELEASES) ? site->left : 0;
}

bool site_is_retained_too_often(const Site *site)
{
    return site->retained_at->len > 0 && call_that_counts(site->type, EFFECT_RETAINS) &&
           ((const Frame *)site->retained_at->pdata[0])->own;
}

const char *site_metric(const Site *site)
{
    const MetricId part =
        site->place == PLACE_OPENCL ? METRIC_HEAP_DRIVER : METRIC_HEAP_APPLICATION;
    return site_is_heap(site) ? metric_table[part].name : site->type;
}

const Frame *site_maker(const Site *site)
{
    for (guint i = 0; i < site->frames->len; i++) {
        const Frame *frame = site->frames->pdata[i];
        if (!frame_is(frame, FRAME_RUNTIME) && !frame_is(frame, FRAME_LOADER) &&
            !frame_is(frame, FRAME_BINDINGS))
            return frame;
    }
    return NULL;
}
