/* A site in the driver is the driver's leak only on proof. */
#include "analysis/verdict/sites.h"

#include <math.h>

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

Site *pinning_site(const Judging *judging, const Site *blocks, bool any)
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

void judge_drivers(const Judging *judging, const SiteFit *fitted, double steady_from)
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
