/* Gives each site its state and its figures: first the application's, and then the driver's. */
#include "analysis/verdict/verdict.h"

#include <math.h>

/* Two figures of one growth differ by up to this factor, since the size of a container or of a
 * buffer that is being replaced depends on where a run ends. */
enum { WIDEST_DISAGREEMENT = 3 };

/* A site's curves in the loop. */
typedef struct {
    Site *site;
    double *values; /* owns those of the curves */
    Series count, bytes;
    Series curve;  /* the count of references, or the bytes of blocks */
    Fit fit;       /* of that curve */
    bool released; /* what it gained in the second half had gone when the process ended */
} SiteFit;

typedef struct {
    Result *result;
    const Evidence *evidence;
    SiteFit *fits;
    guint count;
    bool has_runtime;          /* some site's blocks are an interpreter's */
    double freed_with_objects; /* the bytes by which the driver rose, and fell again at the end */
} Judging;

static double halfway(Series series)
{
    return series_level_at(series, series.x[series.count - 1] / 2);
}

/* A scenario is traced because its measurement has found a leak, and may end for want of memory. A
 * single step is never a leak. */
static Fit fit_of(const Judging *judging, Series series)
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

/* The curve of the total that a site is part of has to bear it out. That total is level where a
 * site only takes over from another, and of thousands of sites a few rise by chance. */
static bool total_agrees(const Judging *judging, const Site *site, const Fit *fit)
{
    const Metric *total = result_metric(judging->result, site_metric(site));
    if (!total && site_is_heap(site))
        total = result_metric(judging->result, metric_table[METRIC_HEAP].name);
    if (!total || fit->rate_low > WIDEST_DISAGREEMENT * total->fit.rate_high)
        return !total;
    return total->fit.verdict >= GROWTH_INCONCLUSIVE || !fit_is_weak(fit);
}

/* Gives a site its state, and its figures from a fit. */
static void set_rising(const Judging *judging, const SiteFit *fitted, SiteState state,
                       const Fit *fit)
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
        site->leaked = (double)site->bytes;
    const Fit blocks = site_is_heap(site) ? fit_of(judging, fitted->count) : *fit;
    site->blocks = blocks.verdict == GROWTH_LEAK
                       ? blocks.rate
                       : fmax(fitted->count.y[last] - halfway(fitted->count), 0) / fmax(end / 2, 1);
}

/* The same from what it gained in all, in one phase of the run. */
static void set_in_phase(const Judging *judging, Site *site, SiteState state, Amount amount)
{
    const double iterations = fmax(judging->evidence->loop_end, 1);
    site->state = state;
    site->in_phase = true;
    site->leaked = (double)amount.bytes;
    site->blocks = (double)amount.count / iterations;
    if (site_growth(site) == GROWTH_LEAK)
        site->rate = site_is_heap(site) ? site->leaked / iterations : site->blocks;
}

/* An interpreter does not free all that it has as it ends, and keeps caches of its own. So neither
 * a block that it leaves nor one that it loses says anything of the script. */
static bool is_runtimes(const Judging *judging, const Site *site)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = site->frames});
    return site_is_heap(site) && site->place == PLACE_APPLICATION &&
           (frame ? frame_is(frame, FRAME_LANGUAGE_RUNTIME) : judging->has_runtime);
}

CallId site_call(const Site *site)
{
    return site->call ? call_by_name(site->call) : IN_DRIVER;
}

/* A site of the application's is judged by its curve, and by what became of what it made. The rules
 * are tried in turn, and each returns whether it applied. */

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

/* The times at which the site gained blocks that it never gave back, up to those that are lost. */
static guint rounds_of_lost_blocks(const Site *site)
{
    guint rounds = 0;
    double stays = fmin((double)site->unreferenced, (double)site->held);
    for (guint i = site_points(site); i-- > 0;) {
        const double held = g_array_index(site->curve.held, double, i);
        rounds += held < stays;
        stays = fmin(stays, held);
    }
    return rounds;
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
    if (heap ? is_runtimes(judging, site) || site->is_rest
             : 2 * site->unused <= stays && !is_borne_out)
        return false;
    const guint64 rounds = heap ? rounds_of_lost_blocks(site) : site->unused_rounds;
    const bool in_loop = series_rises(fitted->curve) > 0;
    const bool is_whole = judging->evidence->ended && site->stacks == 1 && in_loop;
    const bool leaks = rounds >= (is_whole ? FEWEST_AT_END : FEWEST_SAMPLES);
    if (!leaks && (rounds < 2 || !in_loop))
        return false;
    const Amount amount =
        heap ? (Amount){(int64_t)site->unreferenced, (int64_t)site->lost_bytes}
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

/* After its loop a program may be building its output, so the rule of size applies. */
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
    const Fit fit = fit_series(after);
    if (fit.verdict != GROWTH_LEAK ||
        after.x[after.count - 1] < (after.x[0] + watched->lifetime) / 2)
        return false;
    const size_t first = whole.count - after.count;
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

static void judge_applications(const Judging *judging, const SiteFit *fitted)
{
    Site *site = fitted->site;
    if (judge_left_by_rounds(judging, fitted) || judge_still_rising(judging, fitted) ||
        judge_abandoned(judging, fitted) || judge_after_loop(judging, fitted))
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

/* A site in the driver is the driver's leak only on proof. */

static bool holds_code(ObjectType type)
{
    return type == OBJECT_PROGRAM || type == OBJECT_KERNEL || type == OBJECT_CONTEXT;
}

/* What a build allocates can only belong to a program, a kernel or a context. Other objects may
 * keep those alive, but then the blocks of the calls that make them would pile up too. */
static bool outlives_programs(const Judging *judging, const Site *site)
{
    const Signature *signature = &signatures[site_call(site)];
    bool code_piles_up = holding_rises(judging->evidence, HOLDING_BUILT);
    for (ObjectType type = OBJECT_CONTEXT; type < (ObjectType)OBJECT_TYPES; type++)
        code_piles_up |= holds_code(type) && holding_rises(judging->evidence, type);
    for (const SiteFit *fitted = judging->fits; fitted < judging->fits + judging->count; fitted++)
        code_piles_up |= fitted->site->place == PLACE_OPENCL &&
                         fitted->fit.verdict == GROWTH_LEAK &&
                         (holds_code(signatures[site_call(fitted->site)].makes) ||
                          site_call(fitted->site) == CALL_clCreateKernelsInProgram);
    return signature->action == ACTION_BUILD && !code_piles_up;
}

/* The application's site that leaks objects and that these blocks most likely belong to. One whose
 * own call allocated a block for each object is certain; otherwise `any` takes the largest. */
static Site *pinning_site(const Judging *judging, const Site *blocks, bool any)
{
    Site *largest = NULL;
    for (guint i = 0; i < judging->count; i++) {
        Site *objects = judging->fits[i].site;
        if (site_is_heap(objects) || site_is_resource(objects) ||
            site_growth(objects) != GROWTH_LEAK || result_took_back(judging->result, objects) ||
            signatures[site_call(objects)].action == ACTION_RETAIN)
            continue;
        if (site_call(objects) == site_call(blocks) && 2 * blocks->held >= objects->held)
            return objects;
        largest = any && (!largest || objects->held > largest->held) ? objects : largest;
    }
    return largest;
}

/* A table that the driver has enlarged for the program's peak outlives the objects too, so only
 * blocks that grew in number count. */
static Proof proof_by_facts(const Judging *judging, const SiteFit *fitted)
{
    const Site *site = fitted->site;
    const Evidence *evidence = judging->evidence;
    if (fitted->fit.verdict != GROWTH_LEAK || site->is_rest)
        return PROOF_NONE;
    /* Where a driver frees an object's blocks late, one step follows each object that leaks. */
    const Site *objects = site->calls > site->held ? pinning_site(judging, site, true) : NULL;
    if (site->steps_up >= FEWEST_SAMPLES + (objects ? objects->held : 0) && site->steps_down == 0 &&
        (!fitted->released || total_agrees(judging, site, &fitted->fit)))
        return PROOF_SAME_HOLDINGS;
    /* A driver may lose track of what waits for a user event that is released before it is set. */
    if (2 * site->lost_bytes > site->bytes && !holding_rises(evidence, HOLDING_USER_EVENTS))
        return PROOF_LOST;
    /* A driver's thread that has begun to free a backlog may not be done as the program exits. */
    bool all_released = evidence->ended && (!evidence->backlog || site->left == site->calls);
    for (guint i = 0; i < evidence->holdings->len; i++)
        all_released &= ((const Holding *)evidence->holdings->pdata[i])->left == 0;
    if (all_released && (double)site->left > halfway(fitted->count) &&
        fit_of(judging, fitted->count).verdict == GROWTH_LEAK)
        return PROOF_OUTLIVES_OBJECTS;
    return outlives_programs(judging, site) ? PROOF_OUTLIVES_PROGRAMS : PROOF_NONE;
}

/* Commands are known to have been waiting where a user event still held them up at the end, or
 * where their memory was freed once the program waited. */
static bool comes_with_backlog(const Judging *judging, const SiteFit *fitted)
{
    const Evidence *evidence = judging->evidence;
    const Holding *user_events = evidence_holding(evidence, HOLDING_USER_EVENTS);
    if (call_adds_callback(site_call(fitted->site)) && holding_rises(evidence, HOLDING_CALLBACKS))
        return true;
    return evidence->backlog && (fitted->released || (user_events && user_events->left > 0));
}

/* A driver may keep a block of the size of the program's latest buffer, to copy through or to free
 * later. Such a block grows with that buffer, and nothing piles up. */
static bool follows_larger_buffers(const Judging *judging, const SiteFit *fitted)
{
    const Site *blocks = fitted->site;
    if (blocks->held >= FEWEST_SAMPLES || fitted->fit.shape == SHAPE_DOUBLING)
        return false;
    for (guint i = 0; i < judging->count; i++) {
        const Site *objects = judging->fits[i].site;
        if (!site_is_heap(objects) && objects->state == SITE_GROWS &&
            MAX(blocks->bytes, objects->bytes) <=
                WIDEST_DISAGREEMENT * MIN(blocks->bytes, objects->bytes))
            return true;
    }
    return false;
}

static void judge_unproven(const Judging *judging, const SiteFit *fitted, bool may_rise)
{
    Site *site = fitted->site, *objects = pinning_site(judging, site, may_rise);
    if (objects && may_rise && fitted->fit.verdict == GROWTH_LEAK) {
        set_rising(judging, fitted, SITE_PINNED, &fitted->fit);
    } else if (objects) {
        set_in_phase(judging, site, SITE_PINNED,
                     (Amount){(int64_t)site->held, (int64_t)site->bytes});
    } else if (may_rise && fitted->fit.verdict == GROWTH_LEAK &&
               comes_with_backlog(judging, fitted)) {
        const bool is_little = fitted->released && judging->result->kind == RESULT_PROGRAM &&
                               judging->freed_with_objects < LEAST_KEPT_LEAK;
        set_rising(judging, fitted, is_little ? SITE_GROWS : SITE_PINNED, &fitted->fit);
    } else if (may_rise && (judging->result->kind == RESULT_SCENARIO ||
                            !(fitted->released || follows_larger_buffers(judging, fitted)))) {
        const bool is_certain = fitted->fit.verdict == GROWTH_LEAK &&
                                (judging->evidence->backlog || !judging->result->watched);
        set_rising(judging, fitted, is_certain ? SITE_GROWING : SITE_UNDECIDED, &fitted->fit);
    }
}

static void judge_drivers(const Judging *judging, const SiteFit *fitted, double steady_from)
{
    Site *site = fitted->site;
    const Series whole = fitted->curve, steady = series_from(whole, steady_from);
    const bool rises = fitted->fit.verdict >= GROWTH_INCONCLUSIVE;
    const bool is_whole = steady.count + 1 >= whole.count;
    Fit fit = fitted->fit;
    if (rises && !is_whole)
        fit = steady.count < FEWEST_SAMPLES ? (Fit){.verdict = GROWTH_INCONCLUSIVE}
                                            : fit_of(judging, steady);
    const bool agrees = rises && total_agrees(judging, site, &fitted->fit);
    const bool leaks_while_steady = agrees && fit.verdict == GROWTH_LEAK;
    site->proof = leaks_while_steady                     ? PROOF_SAME_HOLDINGS
                  : !fit_is_weak(&fitted->fit) || agrees ? proof_by_facts(judging, fitted)
                                                         : PROOF_NONE;
    if (site->proof)
        set_rising(judging, fitted, SITE_GROWING, leaks_while_steady ? &fit : &fitted->fit);
    else
        judge_unproven(judging, fitted, agrees && fit.verdict >= GROWTH_INCONCLUSIVE);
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
        g_free(fitted->values);
    }
    count_pinned_bytes(&judging);
    g_free(judging.fits);
    sites_summarize(result);
}
