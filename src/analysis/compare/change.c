#include "analysis/compare/compare.h"

#include "analysis/causes.h"

#include <math.h>

static const double RATE_MARGIN = 1.1;
static const double COST_MARGIN = 1.25;
static const double LEAST_COST_CHANGE = 1024 * 1024;
static const double LEAST_FOOTPRINT_GROWTH = 64 * 1024;
/* A leak that comes in steps has shown at least this many of them. */
static const double FEWEST_STEPS = 3;

typedef struct {
    ChangeKind kind;
    ChangeFinding why;
} Decision;

static bool leaks(const Metric *metric)
{
    return metric && metric_growth(metric) == GROWTH_LEAK;
}

static bool leaks_itself(const Metric *metric)
{
    return leaks(metric) && metric_counts(metric);
}

static bool is_leak_free(const Metric *metric)
{
    return metric_growth(metric) < GROWTH_INCONCLUSIVE;
}

static bool failed(const Result *result)
{
    return verdict_is_failure(result->verdict);
}

/* Before, in or after the loop. */
static Phase stage_reached(const Result *result)
{
    return result->failure ? CLAMP(result->failure->phase, PHASE_SETUP, PHASE_TEARDOWN)
                           : PHASE_LOOP;
}

static bool safe_case_broke(const Result *old, const Result *new)
{
    for (char **name = new->unsafe_cases; name &&*name; name++)
        if (texts_contain(old->safe_cases, *name))
            return true;
    return false;
}

/* One fault can end in different signals, so those are not compared. */
static bool fails_differently(const Failure *old, const Failure *new)
{
    return old && new &&
           (texts_differ(failure_call(old), failure_call(new)) ||
            texts_differ(old->error, new->error));
}

static Decision judge_failure(const Result *old, const Result *new)
{
    if (!failed(new))
        return (Decision){CHANGE_FIXED, WHY_NONE};
    if (new->verdict != old->verdict)
        return (Decision){CHANGE_REGRESSED, WHY_NONE};
    if (stage_reached(new) < stage_reached(old))
        return (Decision){CHANGE_REGRESSED, WHY_FAILS_EARLIER};
    if (fails_differently(old->failure, new->failure))
        return (Decision){CHANGE_REGRESSED, WHY_FAILS_DIFFERENTLY};
    if (safe_case_broke(old, new))
        return (Decision){CHANGE_REGRESSED, WHY_SAFE_CASE_FAILS};
    return (Decision){CHANGE_UNCHANGED, WHY_NONE};
}

/* A bound says nothing of a leak that starts after the run ended, or of steps that lie further
 * apart than the run was long. Steps that double look one-time until a run has seen enough of them.
 */
static bool too_short_to_see(const Result *shorter, const Fit *bound, const Result *leaking,
                             const Fit *leak)
{
    if (shorter->stop_reason == STOP_DECIDED || shorter->iterations >= leaking->iterations)
        return false;
    if (leak->shape == SHAPE_LATE_ONSET)
        return shorter->iterations <= leak->settled_at;
    if (leak->steady_rate > RATE_MARGIN * bound->rate_high)
        return false;
    if (leak->shape == SHAPE_DOUBLING)
        return bound->shape != SHAPE_DOUBLING;
    return (leak->shape == SHAPE_STAIRS || leak->shape == SHAPE_SPARSE) &&
           FEWEST_STEPS * shorter->iterations < leaking->iterations;
}

static bool clearly_faster(const Fit *fast, const Fit *slow)
{
    const double slow_rate = slow->verdict == GROWTH_LEAK ? slow->rate : slow->rate_high;
    return fast->rate_low > slow->rate_high && fast->rate > RATE_MARGIN * slow_rate;
}

/* Steps make a rate's bounds wide, and leave the part that comes with every iteration exact. Only
 * an estimate of that part is not a whole number. */
static bool steadily_faster(const Fit *fast, const Fit *slow)
{
    return (fast->steady_rate < fast->rate || slow->steady_rate < slow->rate) &&
           fast->steady_rate == round(fast->steady_rate) &&
           slow->steady_rate == round(slow->steady_rate) &&
           fast->steady_rate > RATE_MARGIN * slow->steady_rate &&
           fast->rate > RATE_MARGIN * slow->rate_low;
}

static Decision judge_two_leaks(const Result *old, const Fit *before, const Result *new,
                                const Fit *after)
{
    if (g_strcmp0(old->per, new->per) != 0)
        return (Decision){CHANGE_INCONCLUSIVE, WHY_OTHER_ITERATION};
    const Decision lengths = {CHANGE_UNCHANGED, WHY_OTHER_LENGTH};
    if (clearly_faster(after, before))
        return too_short_to_see(old, before, new, after) ? lengths
                                                         : (Decision){CHANGE_REGRESSED, WHY_NONE};
    if (clearly_faster(before, after))
        return too_short_to_see(new, after, old, before) ? lengths
                                                         : (Decision){CHANGE_IMPROVED, WHY_NONE};
    if (steadily_faster(after, before))
        return (Decision){CHANGE_REGRESSED, WHY_STEADY_RATE};
    if (steadily_faster(before, after))
        return (Decision){CHANGE_IMPROVED, WHY_STEADY_RATE};
    if (isnan(before->rate_high + after->rate_low))
        return (Decision){CHANGE_INCONCLUSIVE, WHY_NO_BOUNDS};
    return (Decision){CHANGE_UNCHANGED, WHY_NONE};
}

/* A rate says nothing of a leak in one phase, or of growth that is no leak. */
static Decision judge_by_sites(const Metric *before, const Metric *after)
{
    if (leaks(before) == leaks(after))
        return (Decision){CHANGE_UNCHANGED, WHY_NONE};
    if (!is_leak_free(leaks(after) ? before : after))
        return (Decision){CHANGE_INCONCLUSIVE, WHY_NONE};
    return (Decision){leaks(after) ? CHANGE_REGRESSED : CHANGE_FIXED, WHY_NONE};
}

static Decision judge_rates(const Result *old, const Metric *before, const Result *new,
                            const Metric *after)
{
    if (metric_growth(before) != before->fit.verdict || metric_growth(after) != after->fit.verdict)
        return judge_by_sites(before, after);
    if (leaks(before) && leaks(after))
        return judge_two_leaks(old, &before->fit, new, &after->fit);
    if (leaks(after))
        return clearly_faster(&after->fit, &before->fit) &&
                       !too_short_to_see(old, &before->fit, new, &after->fit)
                   ? (Decision){CHANGE_REGRESSED, WHY_NONE}
                   : (Decision){CHANGE_INCONCLUSIVE, WHY_OLD_COULD_MISS};
    if (!is_leak_free(after))
        return (Decision){CHANGE_INCONCLUSIVE, WHY_NONE};
    if (leaks(before))
        return after->fit.rate_high < before->fit.rate_low &&
                       !too_short_to_see(new, &after->fit, old, &before->fit)
                   ? (Decision){CHANGE_FIXED, WHY_NONE}
                   : (Decision){CHANGE_INCONCLUSIVE, WHY_NEW_COULD_MISS};
    return (Decision){is_leak_free(before) ? CHANGE_UNCHANGED : CHANGE_INCONCLUSIVE, WHY_NONE};
}

/* A metric that followed another, and still grows no faster than that one may. */
static bool still_follows(const Metric *before, const Result *new, const Metric *after)
{
    const Metric *cause = before->explained_by ? result_metric(new, before->explained_by) : NULL;
    return cause && after->fit.rate_low <= RATE_MARGIN * cause->fit.rate_high;
}

/* A watched heap has two parts, and a small new leak in one can hide in the sum's bounds. */
static bool hides_in_its_sum(const Result *old, const Result *new, const Metric *part)
{
    const char *sum = part->explained_by;
    if (new->kind != RESULT_PROGRAM || !sum || !g_str_has_prefix(part->name, sum))
        return false;
    const Metric *before = result_metric(old, sum), *after = result_metric(new, sum);
    return before && after && judge_rates(old, before, new, after).kind != CHANGE_REGRESSED;
}

/* A run that died proves no fix, unless it finished its loop and the old one died as well. */
static bool proves_a_fix(const Result *old, const Result *new)
{
    return !failed(new) || (failed(old) && stage_reached(new) > PHASE_LOOP);
}

static bool judge_on_both_sides(const Result *old, const Metric *before, const Result *new,
                                const Metric *after, Decision *decision)
{
    *decision = judge_rates(old, before, new, after);
    if (decision->kind == CHANGE_REGRESSED)
        return (metric_counts(after) && !still_follows(before, new, after)) ||
               hides_in_its_sum(old, new, after);
    if ((decision->kind == CHANGE_FIXED || decision->kind == CHANGE_IMPROVED) &&
        !proves_a_fix(old, new))
        *decision = (Decision){CHANGE_INCONCLUSIVE, WHY_NEW_UNFINISHED};
    if (leaks_itself(before) || leaks_itself(after))
        return true;
    /* A metric that a failure cut short adds nothing to the change of that failure. */
    const bool cut_short = decision->kind == CHANGE_INCONCLUSIVE && (failed(old) || failed(new));
    return metric_counts(before) && metric_counts(after) && !cut_short;
}

static bool judge_metric(const Result *old, const Result *new, const char *name, Decision *decision)
{
    const Metric *before = result_metric(old, name), *after = result_metric(new, name);
    if ((before && before->informational) || (after && after->informational))
        return false;
    if (before && after)
        return judge_on_both_sides(old, before, new, after, decision);
    if (after) {
        *decision = (Decision){CHANGE_ADDED, WHY_NONE};
        return !failed(old) || leaks_itself(after);
    }
    *decision = failed(new) ? (Decision){CHANGE_INCONCLUSIVE, WHY_NEW_UNFINISHED}
                            : (Decision){CHANGE_REMOVED, WHY_NONE};
    return before && (!failed(new) || leaks_itself(before));
}

static bool ran(RunResult entry)
{
    return entry.result && entry.result->verdict != VERDICT_UNSUPPORTED;
}

/* Memory that was given back is a cost of 0. */
static bool cost_changed(double old, double new)
{
    const double low = fmax(fmin(old, new), 0), high = fmax(old, new);
    return high - low >= LEAST_COST_CHANGE && high > COST_MARGIN * low;
}

static bool has_own_cost(RunResult old, RunResult new, const char *name)
{
    const Metric *before = metric_of(old, name), *after = metric_of(new, name);
    if (!before || !after || failed(old.result) || failed(new.result))
        return false;
    const MetricInfo *info = metric_info(name);
    const bool repeats =
        info && info->cost_repeats_heap && metric_of(new, metric_table[METRIC_HEAP].name);
    return !repeats && before->fit.verdict != GROWTH_INCONCLUSIVE &&
           after->fit.verdict != GROWTH_INCONCLUSIVE;
}

static bool one_time_changed(RunResult old, RunResult new, const char *name)
{
    return has_own_cost(old, new, name) &&
           cost_changed(metric_of(old, name)->fit.one_time, metric_of(new, name)->fit.one_time);
}

MetricChange change_new(ChangeKind kind, ChangeFinding why, const char *metric, RunResult old,
                        RunResult new)
{
    const bool setup = g_strcmp0(metric, metric_table[METRIC_HEAP].name) == 0 && ran(old) &&
                       ran(new) &&
                       cost_changed(result_setup_cost(old.result), result_setup_cost(new.result));
    return (MetricChange){kind,  why,  metric, old, new, one_time_changed(old, new, metric),
                          setup, NULL, NULL};
}

const Stack *change_new_cause(RunResult old, RunResult new, const char *metric)
{
    const bool heap = g_strcmp0(metric, metric_table[METRIC_HEAP].name) == 0;
    return heap && leaks(metric_of(old, metric)) && leaks(metric_of(new, metric))
               ? causes_find_new(old, new)
               : NULL;
}

bool change_footprint_grew(RunResult old, RunResult new, const char *metric, double percent)
{
    const double before = footprint_of(old, metric), after = footprint_of(new, metric);
    return has_own_cost(old, new, metric) && metric_of(new, metric)->unit == UNIT_BYTES &&
           after - before >= LEAST_FOOTPRINT_GROWTH && after > before * (1 + percent / 100);
}

bool change_judge(RunResult old, RunResult new, const char *metric, MetricChange *change)
{
    Decision decision;
    if (metric ? !judge_metric(old.result, new.result, metric, &decision)
               : !failed(old.result) && !failed(new.result))
        return false;
    if (!metric)
        decision = judge_failure(old.result, new.result);
    else if (decision.kind != CHANGE_REGRESSED && change_new_cause(old, new, metric))
        decision = (Decision){CHANGE_REGRESSED, WHY_NEW_CAUSE};
    *change = change_new(decision.kind, decision.why, metric, old, new);
    return true;
}

bool change_rates_agree(const MetricChange *change, RunResult second)
{
    const Metric *before = metric_of(change->old, change->metric);
    const Metric *first = metric_of(change->new, change->metric);
    const Metric *again = metric_of(second, change->metric);
    return !leaks(before) || !leaks(first) || !leaks(again) || change->why == WHY_NEW_CAUSE ||
           !(clearly_faster(&first->fit, &again->fit) || clearly_faster(&again->fit, &first->fit));
}

bool change_is_first_sight(const MetricChange *change)
{
    const Metric *before = metric_of(change->old, change->metric);
    return change->old.result && failed(change->old.result) &&
           leaks_itself(metric_of(change->new, change->metric)) &&
           (!before || metric_growth(before) == GROWTH_INCONCLUSIVE);
}

bool change_of_presence(RunResult old, RunResult new, MetricChange *change)
{
    if (ran(new) && (ran(old) || (old.result && failed(new.result))))
        return false;
    const bool added = ran(new) || !old.result;
    const bool removed = ran(old) || !new.result;
    const Result *result = added ? new.result : old.result;
    const Metric *headline = failed(result) ? NULL : result_headline(result);
    const ChangeKind kind = added ? CHANGE_ADDED : removed ? CHANGE_REMOVED : CHANGE_UNCHANGED;
    *change = change_new(kind, WHY_NONE, headline ? headline->name : NULL, old, new);
    return true;
}

/* Whether `after` rules out more than `before` did, for a better reason than luck. */
static bool knows_more(const Result *old, const Metric *before, const Result *new,
                       const Metric *after)
{
    if (before->fit.verdict == GROWTH_INCONCLUSIVE)
        return after->fit.verdict != GROWTH_INCONCLUSIVE &&
               !(after->fit.rate_high > before->fit.rate_high);
    const bool much_longer = new->iterations / 2 >= old->iterations;
    return is_leak_free(after) && after->fit.rate_high < before->fit.rate_high &&
           (is_leak_free(before) ? much_longer : !metric_counts(before));
}

bool change_moves_baseline(const MetricChange *change)
{
    if (change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED)
        return true;
    const Metric *before = metric_of(change->old, change->metric);
    const Metric *after = metric_of(change->new, change->metric);
    return before && after && !failed(change->new.result) && change->kind != CHANGE_REGRESSED &&
           knows_more(change->old.result, before, change->new.result, after);
}
