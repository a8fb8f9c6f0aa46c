/* The rule for one site: first the application's, and then the driver's, which need a proof. */
#include "analysis/fit/fit.h"
#include "analysis/verdict/verdict.h"

#include <math.h>

/* A site's curve in the loop, and its fit. */
typedef struct {
    Site *site;
    double *x, *count, *bytes;
    size_t points;
    Fit fit;       /* of its references, or of its blocks' bytes */
    bool released; /* what it gained in the second half had gone when the process ended */
} Line;

typedef struct {
    Result *result;
    const Evidence *evidence;
    Line *lines;
    guint count;
    bool has_runtime;
    double freed_with_objects; /* the bytes by which the driver rose, and fell again at the end */
} Judging;

static Series series_of(const Line *line, const double *y)
{
    return (Series){line->x, y, line->points};
}

static Series main_series(const Line *line)
{
    return series_of(line, site_is_heap(line->site) ? line->bytes : line->count);
}

static double halfway(const Line *line, const double *y)
{
    const Series late = series_from(series_of(line, y), line->x[line->points - 1] / 2);
    return late.y[late.y > y ? -1 : 0];
}

/* A scenario is traced because its measurement has found a leak, and may end for want of memory. A
 * single step is never one. */
static Fit fit_of(const Judging *judging, Series series)
{
    const Curve curve = {series, fit_series(series), 0};
    const bool is_short = series.count < FEWEST_SAMPLES;
    if (is_short && judging->result->kind == RESULT_SCENARIO)
        return fit_exhausted(&curve);
    return series_rises(series) < 2 ? (Fit){.verdict = GROWTH_ONE_TIME} : curve.fit;
}

/* What a site's references came to is known exactly, so that is its last point. */
static Line line_of(const Judging *judging, Site *site)
{
    const guint room = site_points(site) + 1;
    Line line = {.site = site, .x = g_new0(double, 3 * room)};
    line.count = line.x + room;
    line.bytes = line.count + room;
    const double end = judging->evidence->loop_end;
    for (size_t i = 0; i < room; i++) {
        const bool is_last = i + 1 == room || g_array_index(site->curve.iterations, double, i) >= end;
        if (is_last && site_is_heap(site) && i > 0)
            break;
        line.x[i] = is_last ? end : g_array_index(site->curve.iterations, double, i);
        line.count[i] = is_last ? (double)site->held : g_array_index(site->curve.held, double, i);
        line.bytes[i] = is_last ? (double)site->bytes : g_array_index(site->curve.bytes, double, i);
        line.points++;
        if (is_last)
            break;
    }
    line.fit = fit_of(judging, main_series(&line));
    line.released = judging->evidence->ended &&
                    (site_is_heap(site) ? (double)site->left_bytes <= halfway(&line, line.bytes)
                                        : (double)site->left <= halfway(&line, line.count));
    return line;
}

/* The curve of the total that a site is part of has to bear it out. That total is level where a
 * site only takes over from another, and of thousands of sites a few rise by chance. */
static bool total_agrees(const Judging *judging, const Site *site, const Fit *fit)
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

static void set_rising(const Judging *judging, const Line *line, SiteState state, const Fit *fit)
{
    Site *site = line->site;
    const size_t last = line->points - 1;
    const bool leaks = fit->verdict == GROWTH_LEAK;
    const double half = fmax(line->x[last] / 2, 1);
    const double gained = line->bytes[last] - series_from(main_series(line), 1).y[0];
    site->state = state;
    site->rate = leaks && site_growth(site) == GROWTH_LEAK ? fit->rate : 0;
    site->leaked = !site_is_heap(site) ? fmax((double)site->bytes, line->released ? judging->freed_with_objects : 0)
                   : leaks             ? fmin(fit->rate * line->x[last], (double)site->bytes)
                                       : fmax(gained, 0);
    const Fit blocks = site_is_heap(site) ? fit_of(judging, series_of(line, line->count)) : *fit;
    site->blocks = blocks.verdict == GROWTH_LEAK
                       ? blocks.rate
                       : fmax(line->count[last] - halfway(line, line->count), 0) / half;
}

static void set_in_phase(const Judging *judging, Site *site, SiteState state, Amount amount)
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
static bool is_runtimes(const Judging *judging, const Site *site)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = site->frames});
    return site_is_heap(site) && site->place == PLACE_APPLICATION &&
           (frame ? frame_is(frame, FRAME_LANGUAGE_RUNTIME) : judging->has_runtime);
}

static SiteState leak_state(const Judging *judging, const Site *site)
{
    return judging->evidence->ended && !site_is_heap(site) ? SITE_FORGOTTEN : SITE_GROWING;
}

/* A scenario has no input, so whatever it gathers is a leak. A few buffers or blocks, or one that
 * is replaced by a larger one, are not gathered, unless they double as a container does. */
static SiteState state_by_size(const Judging *judging, const Site *site, const Fit *fit)
{
    const bool gathers = (site->blocks > 0 && site->held >= FEWEST_SAMPLES) || fit->shape == SHAPE_DOUBLING;
    return judging->result->kind == RESULT_SCENARIO || (gathers && site->leaked >= LEAST_KEPT_LEAK)
               ? SITE_KEPT
               : SITE_GROWS;
}

static bool judge_still_rising(const Judging *judging, const Line *line)
{
    Site *site = line->site;
    if (line->fit.verdict != GROWTH_LEAK || !total_agrees(judging, site, &line->fit))
        return false;
    set_rising(judging, line, leak_state(judging, site), &line->fit);
    if (line->released || is_runtimes(judging, site))
        set_rising(judging, line, state_by_size(judging, site, &line->fit), &line->fit);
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
static bool judge_abandoned(const Judging *judging, const Line *line)
{
    enum { FEWEST_AT_END = 3 }; /* as for any run that cannot be made longer */
    Site *site = line->site;
    const bool heap = site_is_heap(site);
    if (heap ? is_runtimes(judging, site) || site->is_rest : 2 * site->unused <= site->held)
        return false;
    const guint64 rounds = heap ? rounds_of_lost_blocks(site) : site->unused_rounds;
    const bool in_loop = series_rises(main_series(line)) > 0;
    const bool is_whole = judging->evidence->ended && site->stacks == 1 && in_loop;
    const bool leaks = rounds >= (is_whole ? FEWEST_AT_END : FEWEST_SAMPLES);
    if (!leaks && (rounds < 2 || !in_loop))
        return false;
    const Amount amount = heap ? (Amount){(int64_t)site->unreferenced, (int64_t)site->lost_bytes}
                               : (Amount){(int64_t)site->unused,
                                          (int64_t)(site->bytes / site->held * site->unused)};
    if (heap || 2 * site->left > site->held) {
        set_in_phase(judging, site, leaks ? leak_state(judging, site) : SITE_UNDECIDED, amount);
        return true;
    }
    /* An interpreter releases a script's objects as it ends, whether or not the script would. */
    const Frame *own = frames_first_own(site->frames);
    if (!leaks || !own || !own->script)
        return false;
    set_in_phase(judging, site, SITE_GROWS, amount);
    set_in_phase(judging, site, state_by_size(judging, site, &line->fit), amount);
    return true;
}

/* After its loop a program may be building its output, so the rule of size applies. */
static bool judge_after_loop(const Judging *judging, const Line *line)
{
    Site *site = line->site;
    const Watched *watched = judging->result->watched;
    const double *seconds = (const double *)site->curve.seconds->data;
    const GArray *levels = site_is_heap(site) ? site->curve.bytes : site->curve.held;
    const Series whole = {seconds, (const double *)levels->data, site_points(site)};
    if (!watched || whole.count == 0)
        return false;
    const double loop_ends = seconds[MIN(line->points, whole.count) - 1];
    const Series after = series_from(whole, line->x[0] < judging->evidence->loop_end
                                                ? loop_ends
                                                : watched->last_call);
    const Fit fit = fit_series(after);
    if (fit.verdict != GROWTH_LEAK || after.x[after.count - 1] < (after.x[0] + watched->lifetime) / 2)
        return false;
    const size_t first = whole.count - after.count;
    const Amount gained = {
        (int64_t)site->held - (int64_t)g_array_index(site->curve.held, double, first),
        (int64_t)site->bytes - (int64_t)g_array_index(site->curve.bytes, double, first)};
    set_in_phase(judging, site, SITE_GROWS, gained);
    const SiteState state = state_by_size(judging, site, &fit);
    const bool released = judging->evidence->ended && 2 * site->left < site->held;
    set_in_phase(judging, site,
                 state == SITE_KEPT && !released ? leak_state(judging, site) : state, gained);
    return true;
}

static void judge_applications(const Judging *judging, const Line *line)
{
    Site *site = line->site;
    if (judge_still_rising(judging, line) || judge_abandoned(judging, line) ||
        judge_after_loop(judging, line))
        return;
    const Fit bytes = fit_of(judging, series_of(line, line->bytes));
    if (line->fit.verdict == GROWTH_INCONCLUSIVE && !line->released &&
        !is_runtimes(judging, site) && total_agrees(judging, site, &line->fit))
        set_rising(judging, line, SITE_UNDECIDED, &line->fit);
    else if (!site_is_heap(site) && bytes.verdict == GROWTH_LEAK)
        set_rising(judging, line, SITE_GROWS, &bytes);
    else if (!site_is_heap(site) && series_rises(main_series(line)) > 1 && site->unused == 0 &&
             site->calls == site->held)
        site->state = SITE_IN_USE;
}

static CallId call_of(const Site *site)
{
    return site->call ? call_by_name(site->call) : IN_DRIVER;
}

static bool holds_code(ObjectType type)
{
    return type == OBJECT_PROGRAM || type == OBJECT_KERNEL || type == OBJECT_CONTEXT;
}

/* What a build allocates can only belong to a program, a kernel or a context. Other objects may
 * keep those alive, but then the blocks of the calls that make them would pile up too. */
static bool outlives_programs(const Judging *judging, const Site *site)
{
    const Signature *signature = &signatures[call_of(site)];
    bool code_piles_up = false;
    for (ObjectType type = OBJECT_CONTEXT; type < (ObjectType)OBJECT_TYPES; type++)
        code_piles_up |= holds_code(type) && holding_rises(judging->evidence, type);
    for (const Line *line = judging->lines; line < judging->lines + judging->count; line++)
        code_piles_up |= line->site->place == PLACE_OPENCL && line->fit.verdict == GROWTH_LEAK &&
                         (holds_code(signatures[call_of(line->site)].makes) ||
                          call_of(line->site) == CALL_clCreateKernelsInProgram);
    return signature->action == ACTION_BUILD && !code_piles_up;
}

/* A table that the driver has enlarged for the program's peak outlives the objects too, so only
 * blocks that grew in number count. */
static Proof proof_by_facts(const Judging *judging, const Line *line)
{
    const Site *site = line->site;
    const Evidence *evidence = judging->evidence;
    if (line->fit.verdict != GROWTH_LEAK || site->is_rest)
        return PROOF_NONE;
    if (site->steps_up >= FEWEST_SAMPLES && site->steps_down == 0)
        return PROOF_SAME_HOLDINGS;
    /* A driver may lose track of what waits for a user event that is released before it is set. */
    if (2 * site->lost_bytes > site->bytes && !holding_rises(evidence, HOLDING_USER_EVENTS))
        return PROOF_LOST;
    bool all_released = evidence->ended;
    for (guint i = 0; i < evidence->holdings->len; i++)
        all_released &= ((const Holding *)evidence->holdings->pdata[i])->left == 0;
    if (all_released && (double)site->left > halfway(line, line->count) &&
        fit_of(judging, series_of(line, line->count)).verdict == GROWTH_LEAK)
        return PROOF_OUTLIVES_OBJECTS;
    return outlives_programs(judging, site) ? PROOF_OUTLIVES_PROGRAMS : PROOF_NONE;
}

/* The application's site that leaks objects and that these blocks most likely belong to. One whose
 * own call allocated a block for each object is certain; otherwise `any` takes the largest. */
static Site *pinning_site(const Judging *judging, const Site *blocks, bool any)
{
    Site *largest = NULL;
    for (guint i = 0; i < judging->count; i++) {
        Site *objects = judging->lines[i].site;
        if (site_is_heap(objects) || site_growth(objects) != GROWTH_LEAK ||
            signatures[call_of(objects)].action == ACTION_RETAIN)
            continue;
        if (call_of(objects) == call_of(blocks) && 2 * blocks->held >= objects->held)
            return objects;
        largest = any && (!largest || objects->held > largest->held) ? objects : largest;
    }
    return largest;
}

/* Commands are known to have been waiting where a user event still held them up at the end, or
 * where their memory was freed once the program waited. */
static bool comes_with_backlog(const Judging *judging, const Line *line)
{
    const Evidence *evidence = judging->evidence;
    const Holding *user_events = evidence_holding(evidence, HOLDING_USER_EVENTS);
    if (call_adds_callback(call_of(line->site)) && holding_rises(evidence, HOLDING_CALLBACKS))
        return true;
    return evidence->backlog && (line->released || (user_events && user_events->left > 0));
}

static void judge_unproven(const Judging *judging, const Line *line, bool may_rise)
{
    Site *site = line->site, *objects = pinning_site(judging, site, may_rise);
    if (objects && may_rise && line->fit.verdict == GROWTH_LEAK) {
        set_rising(judging, line, SITE_PINNED, &line->fit);
    } else if (objects) {
        set_in_phase(judging, site, SITE_PINNED, (Amount){(int64_t)site->held, (int64_t)site->bytes});
    } else if (may_rise && line->fit.verdict == GROWTH_LEAK && comes_with_backlog(judging, line)) {
        const bool is_little = line->released && judging->result->kind == RESULT_PROGRAM &&
                               judging->freed_with_objects < LEAST_KEPT_LEAK;
        set_rising(judging, line, is_little ? SITE_GROWS : SITE_PINNED, &line->fit);
    } else if (may_rise && (!line->released || judging->result->kind == RESULT_SCENARIO)) {
        const bool is_certain = line->fit.verdict == GROWTH_LEAK &&
                                (judging->evidence->backlog || !judging->result->watched);
        set_rising(judging, line, is_certain ? SITE_GROWING : SITE_UNDECIDED, &line->fit);
    }
}

static void judge_drivers(const Judging *judging, const Line *line, double steady_from)
{
    Site *site = line->site;
    const Series whole = main_series(line), steady = series_from(whole, steady_from);
    const bool rises = line->fit.verdict >= GROWTH_INCONCLUSIVE;
    const bool is_whole = steady.count + 1 >= whole.count;
    Fit fit = line->fit;
    if (rises && !is_whole)
        fit = steady.count < FEWEST_SAMPLES ? (Fit){.verdict = GROWTH_INCONCLUSIVE} : fit_of(judging, steady);
    const bool agrees = rises && total_agrees(judging, site, &line->fit);
    const bool leaks_while_steady = agrees && fit.verdict == GROWTH_LEAK;
    site->proof = leaks_while_steady ? PROOF_SAME_HOLDINGS
                  : !fit_is_weak(&line->fit) || agrees ? proof_by_facts(judging, line)
                                                       : PROOF_NONE;
    if (site->proof)
        set_rising(judging, line, SITE_GROWING,
                   leaks_while_steady ? &fit : &line->fit);
    else
        judge_unproven(judging, line, agrees && fit.verdict >= GROWTH_INCONCLUSIVE);
}

static Fate fate_of(const Judging *judging, const Line *line)
{
    const Site *site = line->site;
    if (!site_is_heap(site) || !site_leaks_itself(site) || !judging->evidence->ended)
        return FATE_UNKNOWN;
    if (site->in_phase ? 2 * site->left_bytes < site->bytes : line->released)
        return FATE_RELEASED;
    if (!judging->evidence->searched || is_runtimes(judging, site))
        return FATE_UNKNOWN;
    return 2 * (double)site->lost_bytes > site->leaked ? FATE_LOST : FATE_HELD;
}

/* A language binding makes a few blocks for each object, from the same line of the user's. */
static bool wraps(const Site *blocks, const Site *objects)
{
    const Frame *one = frames_first_own(objects->frames), *other = frames_first_own(blocks->frames);
    return !site_is_heap(objects) && site_growth(objects) == GROWTH_LEAK && blocks->library &&
           one && other && one->file && one->line == other->line &&
           g_strcmp0(one->file, other->file) == 0 && blocks->leaked < LEAST_KEPT_LEAK;
}

/* A buffer has its own size already, which on a CPU is the very memory that it pins. A driver need
 * not keep anything for a region that is left mapped. */
static void count_what_is_pinned(const Judging *judging)
{
    g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judging->count; i++) {
        Site *blocks = judging->lines[i].site;
        for (guint k = 0; site_is_heap(blocks) && blocks->place == PLACE_APPLICATION &&
                          blocks->state > SITE_IN_USE && k < judging->count;
             k++)
            blocks->state = wraps(blocks, judging->lines[k].site) ? SITE_PINNED : blocks->state;
        Site *objects = blocks->state == SITE_PINNED && blocks->place == PLACE_OPENCL
                            ? pinning_site(judging, blocks, true)
                            : NULL;
        if (objects) {
            const gsize sum = GPOINTER_TO_SIZE(g_hash_table_lookup(pinned, objects)) + (gsize)blocks->leaked;
            g_hash_table_insert(pinned, objects, GSIZE_TO_POINTER(sum));
            objects->leaked = fmax(objects->leaked, (double)sum);
            blocks->leaked = 0;
        }
    }
    const bool on_device = result_leak_rate(judging->result, metric_table[METRIC_DEVICE].name) > 0;
    for (guint i = 0; i < judging->count; i++) {
        Site *site = judging->lines[i].site;
        if (site_is_of(site, OBJECT_REGION) && !on_device && !g_hash_table_contains(pinned, site)) {
            site->state = SITE_SETTLED;
            site->rate = 0;
        }
    }
}

void verdict_of_sites(Result *result)
{
    const guint count = result->sites->len;
    Judging judging = {result, result->evidence, g_new(Line, count), count, false, 0};
    result->evidence->backlog = holding_rises(result->evidence, HOLDING_COMMANDS);
    for (guint i = 0; i < count; i++) {
        Site *site = result->sites->pdata[i];
        site->state = SITE_SETTLED;
        site->rate = site->blocks = site->leaked = 0;
        site->in_phase = false;
        const Line line = judging.lines[i] = line_of(&judging, site);
        judging.has_runtime |= is_runtimes(&judging, site);
        if (site->place == PLACE_OPENCL && line.fit.verdict == GROWTH_LEAK && line.released)
            judging.freed_with_objects += (double)site->bytes - (double)site->left_bytes;
    }
    for (const Line *line = judging.lines; line < judging.lines + count; line++)
        if (line->site->place != PLACE_OPENCL)
            judge_applications(&judging, line);
    const double steady_from = holdings_steady_from(result);
    for (const Line *line = judging.lines; line < judging.lines + count; line++)
        if (line->site->place == PLACE_OPENCL)
            judge_drivers(&judging, line, steady_from);
    for (const Line *line = judging.lines; line < judging.lines + count; line++) {
        line->site->fate = fate_of(&judging, line);
        g_free(line->x);
    }
    count_what_is_pinned(&judging);
    g_free(judging.lines);
    sites_summarize(result);
}
