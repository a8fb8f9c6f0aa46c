/* Fits each site's curve, and has the application's and then the driver's judged. */
#include "analysis/verdict/judging.h"

#include <math.h>

Series curve_of(const SiteFit *fitted, const double *y)
{
    return (Series){fitted->x, y, fitted->points};
}

Series main_curve(const SiteFit *fitted)
{
    return curve_of(fitted, site_is_heap(fitted->site) ? fitted->bytes : fitted->count);
}

double halfway(const SiteFit *fitted, const double *y)
{
    const Series late = series_from(curve_of(fitted, y), fitted->x[fitted->points - 1] / 2);
    return late.y[late.y > y ? -1 : 0];
}

/* A scenario is traced because its measurement has found a leak, and may end for want of memory. A
 * single step is never one. */
Fit fit_of(const Judging *judging, Series series)
{
    const Curve curve = {series, fit_series(series), 0};
    const bool is_short = series.count < FEWEST_SAMPLES;
    if (is_short && judging->result->kind == RESULT_SCENARIO)
        return fit_exhausted(&curve);
    return series_rises(series) < 2 ? (Fit){.verdict = GROWTH_ONE_TIME} : curve.fit;
}

/* What a site's references came to is known exactly, so that is its last point. */
static SiteFit fit_site(const Judging *judging, Site *site)
{
    const guint room = site_points(site) + 1;
    SiteFit fitted = {.site = site, .x = g_new0(double, 3 * room)};
    fitted.count = fitted.x + room;
    fitted.bytes = fitted.count + room;
    const double end = judging->evidence->loop_end;
    for (size_t i = 0; i < room; i++) {
        const bool is_last =
            i + 1 == room || g_array_index(site->curve.iterations, double, i) >= end;
        if (is_last && site_is_heap(site) && i > 0)
            break;
        fitted.x[i] = is_last ? end : g_array_index(site->curve.iterations, double, i);
        fitted.count[i] = is_last ? (double)site->held : g_array_index(site->curve.held, double, i);
        fitted.bytes[i] =
            is_last ? (double)site->bytes : g_array_index(site->curve.bytes, double, i);
        fitted.points++;
        if (is_last)
            break;
    }
    fitted.fit = fit_of(judging, main_curve(&fitted));
    fitted.released =
        judging->evidence->ended &&
        (site_is_heap(site) ? (double)site->left_bytes <= halfway(&fitted, fitted.bytes)
                            : (double)site->left <= halfway(&fitted, fitted.count));
    /* A batch may be under way at half time, and hide what each batch leaves behind. */
    fitted.released &= site->unused_rounds < FEWEST_SAMPLES || 2 * site->left <= site->unused;
    return fitted;
}

/* The curve of the total that a site is part of has to bear it out. That total is level where a
 * site only takes over from another, and of thousands of sites a few rise by chance. */
bool total_agrees(const Judging *judging, const Site *site, const Fit *fit)
{
    enum { WIDEST_DISAGREEMENT = 3 }; /* a container's rate depends on where a run ends */
    const Metric *total = result_metric(judging->result, site_metric(site));
    if (!total && site_is_heap(site))
        total = result_metric(judging->result, metric_table[METRIC_HEAP].name);
    if (!total || fit->rate_low > WIDEST_DISAGREEMENT * total->fit.rate_high)
        return !total;
    return total->fit.verdict >= GROWTH_INCONCLUSIVE || !fit_is_weak(fit);
}

static double per_iteration(const Judging *judging, double amount)
{
    return amount / fmax(judging->evidence->loop_end, 1);
}

void set_rising(const Judging *judging, const SiteFit *fitted, SiteState state, const Fit *fit)
{
    Site *site = fitted->site;
    const size_t last = fitted->points - 1;
    const bool leaks = fit->verdict == GROWTH_LEAK;
    const double half = fmax(fitted->x[last] / 2, 1);
    const double gained = fitted->bytes[last] - series_from(main_curve(fitted), 1).y[0];
    site->state = state;
    site->rate = leaks && site_growth(site) == GROWTH_LEAK ? fit->rate : 0;
    site->leaked =
        !site_is_heap(site)
            ? fmax((double)site->bytes,
                   fitted->released && !site_is_resource(site) ? judging->freed_with_objects : 0)
        : leaks ? fmin(fit->rate * fitted->x[last], (double)site->bytes)
                : fmax(gained, 0);
    const Fit blocks = site_is_heap(site) ? fit_of(judging, curve_of(fitted, fitted->count)) : *fit;
    site->blocks = blocks.verdict == GROWTH_LEAK
                       ? blocks.rate
                       : fmax(fitted->count[last] - halfway(fitted, fitted->count), 0) / half;
}

void set_in_phase(const Judging *judging, Site *site, SiteState state, Amount amount)
{
    site->state = state;
    site->in_phase = true;
    site->leaked = (double)amount.bytes;
    site->blocks = per_iteration(judging, (double)amount.count);
    if (site_growth(site) == GROWTH_LEAK)
        site->rate = site_is_heap(site) ? per_iteration(judging, site->leaked) : site->blocks;
}

/* An interpreter does not free all that it has as it ends, and keeps caches of its own. So neither
 * a block that it leaves nor one that it loses says anything of the script. */
bool is_runtimes(const Judging *judging, const Site *site)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = site->frames});
    return site_is_heap(site) && site->place == PLACE_APPLICATION &&
           (frame ? frame_is(frame, FRAME_LANGUAGE_RUNTIME) : judging->has_runtime);
}

CallId call_of(const Site *site)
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
    return 2 * (double)site->lost_bytes > site->leaked ? FATE_LOST : FATE_HELD;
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

/* A buffer has its own size already, which on a CPU is the very memory that it pins. A driver need
 * not keep anything for a region that is left mapped. */
static void count_what_is_pinned(const Judging *judging)
{
    g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judging->count; i++) {
        Site *blocks = judging->fits[i].site;
        for (guint k = 0; site_is_heap(blocks) && blocks->place == PLACE_APPLICATION &&
                          blocks->state > SITE_IN_USE && k < judging->count;
             k++)
            if (wraps(blocks, judging->fits[k].site))
                blocks->state =
                    judging->fits[k].site->state == SITE_GROWS ? SITE_GROWS : SITE_PINNED;
        blocks->rate = blocks->state == SITE_GROWS ? 0 : blocks->rate;
        Site *objects = blocks->state == SITE_PINNED && blocks->place == PLACE_OPENCL
                            ? pinning_site(judging, blocks, true)
                            : NULL;
        if (objects) {
            const gsize sum =
                GPOINTER_TO_SIZE(g_hash_table_lookup(pinned, objects)) + (gsize)blocks->leaked;
            g_hash_table_insert(pinned, objects, GSIZE_TO_POINTER(sum));
            objects->leaked = fmax(objects->leaked, (double)sum);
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
        g_free(fitted->x);
    }
    count_what_is_pinned(&judging);
    g_free(judging.fits);
    sites_summarize(result);
}
