/* Fits each site's curves, has the rules judge it, and relates the sites to each other. */
#include "analysis/verdict/sites.h"

#include <math.h>

double halfway(Series series)
{
    return series_level_at(series, series.x[series.count - 1] / 2);
}

Fit fit_of(const Judging *judging, Series series)
{
    const Curve curve = {series, fit_series(series), 0};
    const bool is_short = series.count < FEWEST_SAMPLES;
    if (is_short && judging->result->kind == RESULT_SCENARIO)
        return fit_exhausted(&curve);
    return series_rises(series) < 2 ? (Fit){.verdict = GROWTH_ONE_TIME} : curve.fit;
}

/* What a site's references came to is known exactly, so that is the last point of its curves. */
static SiteFit fit_site(const Judging *judging, Site *site)
{
    const bool heap = site_is_heap(site);
    const size_t room = site_points(site) + 1;
    double *x = g_new(double, 3 * room), *count = x + room, *bytes = count + room;
    size_t points = 0;
    for (; points + 1 < room; points++) {
        x[points] = g_array_index(site->curve.iterations, double, points);
        count[points] = g_array_index(site->curve.held, double, points);
        bytes[points] = g_array_index(site->curve.bytes, double, points);
        if (x[points] >= judging->evidence->loop_end)
            break;
    }
    if (!heap || points == 0) {
        x[points] = judging->evidence->loop_end;
        count[points] = (double)site->held;
        bytes[points++] = (double)site->bytes;
    }
    const Series curve = {x, heap ? bytes : count, points};
    /* A batch may be under way at half time, and hide what each batch leaves behind. */
    const bool released = judging->evidence->ended &&
                          (double)(heap ? site->left_bytes : site->left) <= halfway(curve) &&
                          (site->unused_rounds < FEWEST_SAMPLES || 2 * site->left <= site->unused);
    return (SiteFit){
        site, x, {x, count, points}, {x, bytes, points}, curve, fit_of(judging, curve), released};
}

bool total_agrees(const Judging *judging, const Site *site, const Fit *fit)
{
    const Metric *total = result_metric(judging->result, site_metric(site));
    if (!total && site_is_heap(site))
        total = result_metric(judging->result, metric_table[METRIC_HEAP].name);
    if (!total || fit->rate_low > WIDEST_DISAGREEMENT * total->fit.rate_high)
        return !total;
    return total->fit.verdict >= GROWTH_INCONCLUSIVE || !fit_is_weak(fit);
}

void set_rising(const Judging *judging, const SiteFit *fitted, SiteState state, const Fit *fit)
{
    Site *site = fitted->site;
    const size_t last = fitted->curve.count - 1;
    const double end = fitted->curve.x[last];
    const bool leaks = fit->verdict == GROWTH_LEAK;
    site->state = state;
    site->rate = leaks && site_growth(site) == GROWTH_LEAK ? fit->rate : 0;
    if (site_is_heap(site) && leaks)
        site->leaked = fmin(fit->rate * end, (double)site->bytes);
    else if (site_is_heap(site))
        site->leaked = fmax(fitted->bytes.y[last] - series_from(fitted->bytes, 1).y[0], 0);
    else if (fitted->released && !site_is_resource(site))
        site->leaked = fmax((double)site->bytes, judging->freed_with_objects);
    else
        site->leaked = (double)(state == SITE_FORGOTTEN ? site->left_bytes : site->bytes);
    const Fit blocks = site_is_heap(site) ? fit_of(judging, fitted->count) : *fit;
    site->blocks = blocks.verdict == GROWTH_LEAK
                       ? blocks.rate
                       : fmax(fitted->count.y[last] - halfway(fitted->count), 0) / fmax(end / 2, 1);
}

void set_in_phase(const Judging *judging, Site *site, SiteState state, Amount amount)
{
    const double iterations = fmax(judging->evidence->loop_end, 1);
    site->state = state;
    site->in_phase = true;
    site->leaked = (double)amount.bytes;
    site->blocks = (double)amount.count / iterations;
    if (site_growth(site) == GROWTH_LEAK)
        site->rate = site_is_heap(site) ? site->leaked / iterations : site->blocks;
}

bool is_runtimes(const Judging *judging, const Site *site)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = site->frames});
    return site_is_heap(site) && site->place == PLACE_APPLICATION &&
           (frame ? frame_is(frame, FRAME_LANGUAGE_RUNTIME) : judging->has_runtime);
}

CallId site_call(const Site *site)
{
    return site->call ? call_by_name(site->call) : IN_DRIVER;
}

static Fate fate_of(const Judging *judging, const SiteFit *fitted)
{
    const Site *site = fitted->site;
    if (!site_is_heap(site) || site_growth(site) != GROWTH_LEAK || !judging->evidence->ended)
        return FATE_UNKNOWN;
    if (site->in_phase ? 2 * site->left_bytes < site->bytes : fitted->released)
        return FATE_RELEASED;
    if (!judging->evidence->searched || is_runtimes(judging, site))
        return FATE_UNKNOWN;
    const guint64 lost = site->lost_bytes + (site->in_phase ? site->owned_bytes : 0);
    return 2 * (double)lost > site->leaked ? FATE_LOST : FATE_HELD;
}

/* A language binding makes a few blocks for each object, from the same line of the user's. */
static bool wraps(const Site *blocks, const Site *objects)
{
    /* The dynamic linker allocates a table for each thread, or for one that comes after it. */
    if (g_str_equal(objects->type, metric_table[METRIC_THREADS].name))
        return site_leaks_itself(objects) && blocks->frames->len > 0 &&
               frame_is(blocks->frames->pdata[0], FRAME_DYNAMIC_LINKER);
    const Frame *one = frames_first_own(objects->frames), *other = frames_first_own(blocks->frames);
    return !site_is_heap(objects) &&
           (site_growth(objects) == GROWTH_LEAK || objects->state == SITE_GROWS) &&
           blocks->library && one && other && one->file && one->line == other->line &&
           g_strcmp0(one->file, other->file) == 0 && blocks->leaked < LEAST_KEPT_LEAK;
}

/* The blocks that a binding makes for an object share the object's state. */
static void judge_wrappers(const Judging *judging, Site *blocks)
{
    for (guint i = 0; i < judging->count && blocks->state > SITE_IN_USE; i++)
        if (wraps(blocks, judging->fits[i].site))
            blocks->state = judging->fits[i].site->state == SITE_GROWS ? SITE_GROWS : SITE_PINNED;
    blocks->rate = blocks->state == SITE_GROWS ? 0 : blocks->rate;
}

/* The driver's blocks count for the objects that pin them. A buffer has its own size already, which
 * on a CPU is that very memory. A mapped region that pins nothing is no leak. */
static void count_pinned_bytes(const Judging *judging)
{
    g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judging->count; i++) {
        Site *blocks = judging->fits[i].site;
        if (site_is_heap(blocks) && blocks->place == PLACE_APPLICATION)
            judge_wrappers(judging, blocks);
        Site *objects = blocks->state == SITE_PINNED && blocks->place == PLACE_OPENCL
                            ? pinning_site(judging, blocks, true)
                            : NULL;
        if (objects) {
            const gsize sum =
                GPOINTER_TO_SIZE(g_hash_table_lookup(pinned, objects)) + (gsize)blocks->leaked;
            g_hash_table_insert(pinned, objects, GSIZE_TO_POINTER(sum));
            const double leaking = objects->in_phase ? (double)site_leaked_count(objects) /
                                                           (double)MAX(objects->held, 1)
                                                     : 1;
            objects->leaked = fmax(objects->leaked, leaking * (double)sum);
            blocks->leaked = 0;
        }
    }
    const bool on_device = result_leak_rate(judging->result, metric_table[METRIC_DEVICE].name) > 0;
    for (guint i = 0; i < judging->count; i++) {
        Site *site = judging->fits[i].site;
        if (site_is_of(site, OBJECT_REGION) && !on_device && !g_hash_table_contains(pinned, site)) {
            site->state = SITE_SETTLED;
            site->rate = 0;
        }
    }
}

void verdict_of_sites(Result *result)
{
    const guint count = result->sites->len;
    Judging judging = {result, result->evidence, g_new(SiteFit, count + 1), count, false, 0};
    result->evidence->backlog = holding_rises(result->evidence, HOLDING_COMMANDS);
    for (guint i = 0; i < count; i++) {
        Site *site = result->sites->pdata[i];
        site->state = SITE_SETTLED;
        site->rate = site->blocks = site->leaked = 0;
        site->in_phase = false;
        const SiteFit fitted = judging.fits[i] = fit_site(&judging, site);
        site->is_rising = fitted.fit.verdict == GROWTH_LEAK;
        judging.has_runtime |= is_runtimes(&judging, site);
        if (site->place == PLACE_OPENCL && fitted.fit.verdict == GROWTH_LEAK && fitted.released)
            judging.freed_with_objects += (double)site->bytes - (double)site->left_bytes;
    }
    for (const SiteFit *fitted = judging.fits; fitted < judging.fits + count; fitted++)
        if (fitted->site->place != PLACE_OPENCL)
            judge_applications(&judging, fitted);
    const double steady_from = holdings_steady_from(result);
    for (const SiteFit *fitted = judging.fits; fitted < judging.fits + count; fitted++)
        if (fitted->site->place == PLACE_OPENCL)
            judge_drivers(&judging, fitted, steady_from);
    for (const SiteFit *fitted = judging.fits; fitted < judging.fits + count; fitted++) {
        fitted->site->fate = fate_of(&judging, fitted);
        g_free(fitted->values);
    }
    count_pinned_bytes(&judging);
    g_free(judging.fits);
    sites_summarize(result);
}
