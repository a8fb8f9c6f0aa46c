#include "analysis/explain/reasons.h"

#include "analysis/explain/api.h"
#include "analysis/explain/frames.h"
#include "analysis/explain/match.h"

/* More blocks than this in one record suggest a loop. */
enum { FEW_BLOCKS = 8 };

/* How far up a stack two records may part and still count as made together. */
enum { NEIGHBOUR_FRAMES = 8 };

/* Growing stacks must explain this much of a leak before the other stacks count as not growing. */
static const double least_share = 0.95;

typedef struct {
    const RunFindings *run;
    const Run *measured;
    bool holds_object;      /* the log shows something that the application may not have released */
    bool lost_object;       /* and it is not still reachable */
    bool whole;             /* it would show it, if there were one */
    GHashTable *neighbours; /* for an address, how many records of one or two blocks pass it */
} Evidence;

static Growth heap_growth(const Result *result)
{
    const Metric *heap = result_metric(result, "heap");
    return heap && result->verdict <= VERDICT_LEAK ? heap->fit.verdict : GROWTH_INCONCLUSIVE;
}

/* The worst among the devices. */
static Growth scenario_growth(const Run *measured, const char *scenario)
{
    Growth worst = GROWTH_FLAT;
    bool ran = false;
    for (guint i = 0; measured && i < measured->results->len; i++) {
        const Result *result = measured->results->pdata[i];
        if (g_strcmp0(result->scenario, scenario) == 0) {
            worst = MAX(worst, heap_growth(result));
            ran = true;
        }
    }
    return ran ? worst : GROWTH_INCONCLUSIVE;
}

bool scenario_is_clean(const Run *measured, const char *scenario)
{
    return scenario_growth(measured, scenario) <= GROWTH_ONE_TIME;
}

/* A container that doubles is in use, so something points to it. A stray pointer's "possibly lost"
 * is given the benefit of the doubt only away from the call that grows. */
static bool may_be_container(const ExplainedRecord *finding)
{
    const LeakKind kind = finding->record->kind;
    return kind == KIND_REACHABLE || (kind == KIND_POSSIBLE && finding->origin.call);
}

/* The profiler can miss a doubling container's rare steps while it finds the steady growth. */
static bool leak_is_located(const Evidence *evidence, const Result *result,
                            const ExplainedRecord *finding)
{
    if (heap_growth(result) != GROWTH_LEAK || result->stacks->len == 0)
        return false;
    for (guint i = 0; i < result->stacks->len; i++)
        if (!match_is_possible(result->stacks->pdata[i], &evidence->run->placement))
            return false;
    const Fit *fit = &result_metric(result, "heap")->fit;
    const bool steady_is_enough = fit->shape == SHAPE_DOUBLING && !may_be_container(finding);
    return result->stacks_share * fit->rate >=
           least_share * (steady_is_enough ? fit->steady_rate : fit->rate);
}

/* Whether whatever grows in this scenario, and could be this record, is known by its stack. */
static bool is_accounted_for(const Evidence *evidence, const char *scenario,
                             const ExplainedRecord *finding)
{
    if (scenario_growth(evidence->measured, scenario) != GROWTH_LEAK)
        return scenario_is_clean(evidence->measured, scenario);
    for (guint i = 0; i < evidence->measured->results->len; i++) {
        const Result *result = evidence->measured->results->pdata[i];
        if (g_str_equal(result->scenario, scenario) && heap_growth(result) > GROWTH_ONE_TIME &&
            !leak_is_located(evidence, result, finding))
            return false;
    }
    return true;
}

static const char *unsettled_scenario(const Evidence *evidence, const ExplainedRecord *finding)
{
    const char *const own[] = {finding->scenario, NULL};
    for (const char *const *name = finding->origin.call ? own : general_scenarios; *name; name++)
        if (!is_accounted_for(evidence, *name, finding))
            return *name;
    return NULL;
}

static Match match_result(const Evidence *evidence, const ExplainedRecord *finding,
                          const Result *result)
{
    Match best = MATCH_NONE;
    for (guint i = 0; heap_growth(result) == GROWTH_LEAK && i < result->stacks->len; i++) {
        const Match match = match_stack(finding->record->frames, result->stacks->pdata[i],
                                        &evidence->run->placement);
        best = MAX(best, match);
    }
    return best;
}

/* GROUND_GROWS, GROUND_NEAR_LEAK, or GROUND_MEASURED where no growing stack is like the record's.
 * A cut-off record of one block could have come by a path that is taken only once. */
static Ground compare_stacks(const Evidence *evidence, ExplainedRecord *finding)
{
    Ground ground = GROUND_MEASURED;
    for (guint i = 0; evidence->measured && i < evidence->measured->results->len; i++) {
        const Result *result = evidence->measured->results->pdata[i];
        const Match match = match_result(evidence, finding, result);
        if (match == MATCH_FULL || (match == MATCH_PREFIX && finding->record->blocks > 1)) {
            finding->scenario = result->scenario;
            return GROUND_GROWS;
        }
        if (match != MATCH_NONE &&
            (!finding->origin.call || g_strcmp0(result->scenario, finding->scenario) == 0))
            ground = GROUND_NEAR_LEAK;
    }
    return ground;
}

/* An OpenCL object is allocated by the driver's own code, in the call that hands it out. */
static bool may_be_object(const Origin *origin)
{
    if (origin->owner != OWNER_DRIVER || origin->initialiser || origin->foreign)
        return false;
    return origin->call ? api_creates(origin->call) : origin->caller || origin->cut_off;
}

static guint neighbourhood_end(const ExplainedRecord *finding)
{
    return MIN(finding->record->frames->len, finding->origin.site + NEIGHBOUR_FRAMES);
}

static void count_neighbour(GHashTable *neighbours, const ExplainedRecord *finding)
{
    for (guint i = finding->origin.site; i < neighbourhood_end(finding); i++) {
        gpointer address = (gpointer)&frame_at(finding->record->frames, i)->address;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(neighbours, address));
        g_hash_table_insert(neighbours, address, GUINT_TO_POINTER(count + 1));
    }
}

/* Many blocks may be a table in a structure that was built once. Then the code around it left a
 * crowd of records with a block or two, which it would not if it leaked each time that it ran. */
static bool looks_repeated(const Evidence *evidence, const ExplainedRecord *finding)
{
    for (guint i = finding->origin.site; i < neighbourhood_end(finding); i++) {
        const guint64 *address = &frame_at(finding->record->frames, i)->address;
        if (GPOINTER_TO_UINT(g_hash_table_lookup(evidence->neighbours, address)) > FEW_BLOCKS)
            return false;
    }
    return finding->record->blocks > FEW_BLOCKS;
}

/* The call was repeated without this stack growing. That leaves the application as the holder. */
static Ground rule_out_application(const Evidence *evidence, const ExplainedRecord *finding)
{
    if (finding->origin.call && api_discovers(finding->origin.call))
        return GROUND_MEASURED;
    const bool out_of_reach = finding->record->kind <= KIND_INDIRECT; /* of any reachable object */
    if (out_of_reach ? evidence->lost_object : evidence->holds_object)
        return GROUND_PINNED;
    if (finding->repeated)
        return GROUND_MANY;
    return evidence->whole ? GROUND_MEASURED : GROUND_EXCERPT;
}

static Ground find_ground(const Evidence *evidence, ExplainedRecord *finding)
{
    const Origin *origin = &finding->origin;
    const bool ours = evidence->run->same_driver && !origin->foreign;
    const Ground compared = ours ? compare_stacks(evidence, finding) : GROUND_MEASURED;
    if (compared == GROUND_GROWS)
        return GROUND_GROWS;
    if (origin->initialiser)
        return GROUND_INITIALISER;
    if (origin->owner == OWNER_APPLICATION)
        return GROUND_NOT_OPENCL;
    if (origin->owner == OWNER_UNSEEN && !origin->call)
        return GROUND_CUT_OFF;
    if (!ours || origin->owner == OWNER_UNSEEN)
        return GROUND_OTHER_DRIVER;
    if (compared == GROUND_NEAR_LEAK)
        return GROUND_NEAR_LEAK;
    if (may_be_object(origin))
        return GROUND_OBJECT;
    if (origin->call && !api_is_repeated(origin->call))
        return GROUND_NO_SCENARIO;
    const char *unsettled = unsettled_scenario(evidence, finding);
    if (!unsettled)
        return rule_out_application(evidence, finding);
    finding->scenario = unsettled;
    return GROUND_UNSETTLED;
}

/* By default valgrind does not list what hangs on a lost block, and that may be an object. */
static bool hides_objects(const RunFindings *run)
{
    for (guint i = 0; i < run->findings->len; i++) {
        const ExplainedRecord *finding = finding_at(run, i);
        if (finding->origin.owner == OWNER_APPLICATION && finding->record->indirect_bytes > 0)
            return !log_run_lists(run->run, KIND_INDIRECT);
    }
    return false;
}

static void judge_run(const RunFindings *run, const Run *measured)
{
    g_autoptr(GHashTable) neighbours = g_hash_table_new(g_int64_hash, g_int64_equal);
    Evidence evidence = {.run = run, .measured = measured, .neighbours = neighbours};
    evidence.whole = log_run_is_whole(run->run) && !hides_objects(run);
    for (guint i = 0; i < run->findings->len; i++) {
        const ExplainedRecord *finding = finding_at(run, i);
        if (may_be_object(&finding->origin)) {
            evidence.holds_object = true;
            evidence.lost_object = evidence.lost_object || finding->record->kind != KIND_REACHABLE;
        }
        if (finding->record->blocks <= 2 && !finding->origin.initialiser)
            count_neighbour(neighbours, finding);
    }
    for (guint i = 0; i < run->findings->len; i++) {
        ExplainedRecord *finding = finding_at(run, i);
        finding->repeated = looks_repeated(&evidence, finding);
        finding->ground = find_ground(&evidence, finding);
    }
}

void explanation_judge(Explanation *explanation, const Run *measured)
{
    explanation->measured = measured;
    for (guint i = 0; i < explanation->runs->len; i++)
        judge_run(explanation->runs->pdata[i], measured);
}
