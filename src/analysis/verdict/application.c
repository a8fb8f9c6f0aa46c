/* A site of the application's is judged by its curve, and by what became of what it made. The rules
 * are tried in turn, and each returns whether it applied. */
#include "analysis/verdict/sites.h"

#include <math.h>

static SiteState leak_state(const Judging *judging, const Site *site)
{
    return judging->evidence->ended && !site_is_heap(site) ? SITE_FORGOTTEN : SITE_GROWING;
}

/* The rule of size, for what is released as the program ends. A scenario has no input, so whatever
 * it gathers is a leak. A few buffers or blocks, or one that is replaced by a larger one, are not
 * gathered, unless they double as a container does. Descriptors and threads run out, whatever their
 * size. */
static SiteState state_by_size(const Judging *judging, const Site *site, const Fit *fit)
{
    const bool gathers =
        (site->blocks > 0 && site->held >= FEWEST_SAMPLES) || fit->shape == SHAPE_DOUBLING;
    return judging->result->kind == RESULT_SCENARIO ||
                   (gathers && (site->leaked >= LEAST_KEPT_LEAK || site_is_resource(site)))
               ? SITE_KEPT
               : SITE_GROWS;
}

/* A process that ends by _exit runs no destructors, so nothing shows what it would have released. A
 * block that is replaced by larger ones, as a vector's is, has at least not been lost. */
static bool may_be_released(const Judging *judging, const Site *site)
{
    const Result *result = judging->result;
    const bool skipped_exit =
        result->watched && !result->watched->running && !judging->evidence->ended &&
        (result->stop_reason == STOP_EXITED || result->stop_reason == STOP_FAILED);
    return skipped_exit && site_is_heap(site) && site->blocks == 0;
}

static bool judge_still_rising(const Judging *judging, const SiteFit *fitted)
{
    Site *site = fitted->site;
    if (fitted->fit.verdict != GROWTH_LEAK || !total_agrees(judging, site, &fitted->fit))
        return false;
    set_rising(judging, fitted, leak_state(judging, site), &fitted->fit);
    if (fitted->released || is_runtimes(judging, site))
        set_rising(judging, fitted, state_by_size(judging, site, &fitted->fit), &fitted->fit);
    else if (may_be_released(judging, site) && site->leaked < LEAST_KEPT_LEAK)
        set_rising(judging, fitted, SITE_UNDECIDED, &fitted->fit);
    return true;
}

/* The last point of a curve of blocks may have some from after the loop. */
static Series in_the_loop(const Site *site, Series series)
{
    series.count -= site_is_heap(site) && series.count > 1;
    return series;
}

/* A ring or a table that has filled is lost too once main returns, but it has served until then. */
static bool served_to_the_end(const SiteFit *fitted)
{
    const Series count = in_the_loop(fitted->site, fitted->count);
    return 2 * fitted->site->lost_late > fitted->site->roots &&
           halfway(count) >= count.y[count.count - 1];
}

/* What is lost, or never released and not used again, rises with each round in which it was made.
 * So the fit of that curve depends only on how many rounds there were. */
static bool judge_abandoned(const Judging *judging, const SiteFit *fitted)
{
    enum { FEWEST_AT_END = 3 }; /* as for any run that cannot be made longer */
    Site *site = fitted->site;
    const bool heap = site_is_heap(site);
    /* A few unused ones among many are a leak only where the total of their type shows one. */
    const Metric *total = result_metric(judging->result, site_metric(site));
    const bool is_borne_out =
        total && total->fit.verdict == GROWTH_LEAK && site->unused_rounds >= FEWEST_SAMPLES;
    const guint64 stays = judging->evidence->ended && site->left > 0 ? site->left : site->held;
    if (heap ? is_runtimes(judging, site) || site->is_rest || served_to_the_end(fitted)
             : 2 * site->unused <= stays && !is_borne_out)
        return false;
    const guint64 rounds = site->unused_rounds;
    const bool in_loop = series_rises(in_the_loop(site, fitted->curve)) > 0;
    const bool is_whole = judging->evidence->ended && site->stacks == 1 && in_loop;
    const bool leaks = rounds >= (is_whole ? FEWEST_AT_END : FEWEST_SAMPLES);
    if (!leaks && (rounds < 2 || !in_loop))
        return false;
    const Amount amount =
        heap ? (Amount){(int64_t)site->roots, (int64_t)(site->lost_bytes + site->owned_bytes)}
             : (Amount){(int64_t)site->unused, (int64_t)(site->bytes / site->held * site->unused)};
    if (heap || 2 * site->left > site->unused) {
        set_in_phase(judging, site, leaks ? leak_state(judging, site) : SITE_UNDECIDED, amount);
        return true;
    }
    /* An interpreter releases a script's objects as it ends, whether or not the script would. */
    const Frame *own = frames_first_own(site->frames);
    if (!leaks || !own || !own->script)
        return false;
    set_in_phase(judging, site, SITE_GROWS, amount);
    set_in_phase(judging, site, state_by_size(judging, site, &fitted->fit), amount);
    return true;
}

/* After its loop a program may be building its output, so the rule of size applies. What it has
 * lost counts even where it stopped doing so long before its end. */
static bool judge_after_loop(const Judging *judging, const SiteFit *fitted)
{
    Site *site = fitted->site;
    const Watched *watched = judging->result->watched;
    const double *seconds = (const double *)site->curve.seconds->data;
    const GArray *levels = site_is_heap(site) ? site->curve.bytes : site->curve.held;
    const Series whole = {seconds, (const double *)levels->data, site_points(site)};
    if (!watched || whole.count == 0)
        return false;
    const double loop_ends = seconds[MIN(fitted->curve.count, whole.count) - 1];
    const Series after = series_from(
        whole, fitted->curve.x[0] < judging->evidence->loop_end ? loop_ends : watched->last_call);
    const size_t first = whole.count - after.count;
    const Series steps = {(const double *)site->curve.iterations->data + first, after.y,
                          after.count};
    const bool is_lost = site->roots >= FEWEST_SAMPLES && !site->is_rest &&
                         !is_runtimes(judging, site) && series_rises(steps) >= FEWEST_SAMPLES;
    const Fit fit = fit_series(after);
    if (!is_lost && (fit.verdict != GROWTH_LEAK ||
                     after.x[after.count - 1] < (after.x[0] + watched->lifetime) / 2))
        return false;
    const Amount gained = {
        (int64_t)site->held - (int64_t)g_array_index(site->curve.held, double, first),
        (int64_t)site->bytes - (int64_t)g_array_index(site->curve.bytes, double, first)};
    set_in_phase(judging, site, SITE_GROWS, gained);
    const SiteState state = state_by_size(judging, site, &fit);
    const bool released = judging->evidence->ended && 2 * site->left < site->held;
    set_in_phase(judging, site, state == SITE_KEPT && !released ? leak_state(judging, site) : state,
                 gained);
    return true;
}

/* What a repeated program has left in each of its rounds needs no fit, however few they were. */
static bool judge_left_by_rounds(const Judging *judging, const SiteFit *fitted)
{
    const Site *site = fitted->site;
    const guint64 rounds = judging->result->balance_iterations;
    if (!judging->result->program || site_is_heap(site) || site_is_resource(site) || rounds < 2 ||
        site->left < rounds || result_leak_rate(judging->result, site->type) == 0)
        return false;
    const Fit fit = {.verdict = GROWTH_LEAK, .rate = (double)site->left / (double)rounds};
    set_rising(judging, fitted, SITE_FORGOTTEN, &fit);
    return true;
}

void judge_applications(const Judging *judging, const SiteFit *fitted)
{
    Site *site = fitted->site;
    /* Where a clean-up has missed a part, the curve rose faster than that part leaks. */
    const bool is_partly_released = !site_is_heap(site) && judging->evidence->ended &&
                                    !fitted->released &&
                                    (double)site->left <= halfway(fitted->curve);
    if (judge_left_by_rounds(judging, fitted) ||
        (is_partly_released && judge_abandoned(judging, fitted)) ||
        judge_still_rising(judging, fitted) || judge_abandoned(judging, fitted) ||
        judge_after_loop(judging, fitted))
        return;
    const Fit bytes = fit_of(judging, fitted->bytes);
    if (fitted->fit.verdict == GROWTH_INCONCLUSIVE && !fitted->released &&
        !is_runtimes(judging, site) && total_agrees(judging, site, &fitted->fit))
        set_rising(judging, fitted, SITE_UNDECIDED, &fitted->fit);
    else if (fitted->fit.shape == SHAPE_SLOWING && fitted->released)
        set_rising(judging, fitted, SITE_GROWS, &fitted->fit);
    else if (!site_is_heap(site) && bytes.verdict == GROWTH_LEAK)
        set_rising(judging, fitted, SITE_GROWS, &bytes);
    else if (!site_is_heap(site) && series_rises(fitted->curve) > 1 && site->unused == 0 &&
             site->calls == site->held)
        site->state = SITE_IN_USE;
}
