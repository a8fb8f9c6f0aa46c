#include "analysis/compare/change.h"

#include <math.h>

const char *const change_names[CHANGE_KINDS] = {
    "regressed", "removed", "fixed", "improved", "inconclusive", "added", "unchanged",
};

static const double RATE_MARGIN = 1.1;
static const double COST_MARGIN = 1.25;
static const double LEAST_COST_CHANGE = 1024 * 1024;
/* A leak that comes in steps has shown at least this many of them. */
static const double FEWEST_STEPS = 3;

typedef struct {
    ChangeKind kind;
    const char *why;
} Ruling;

static bool leaks(const Metric *metric)
{
    return metric && metric->fit.verdict == GROWTH_LEAK;
}

static bool leaks_itself(const Metric *metric)
{
    return leaks(metric) && metric_counts(metric);
}

static bool is_quiet(const Metric *metric)
{
    return metric->fit.verdict < GROWTH_INCONCLUSIVE;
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
    for (char **name = new->unsafe_cases; old->safe_cases &&name &&*name; name++)
        if (g_strv_contains((const char *const *)old->safe_cases, *name))
            return true;
    return false;
}

static const char *failing_call(const Failure *failure)
{
    const GPtrArray *traces = failure->backtraces;
    return failure->call || traces->len == 0 ? failure->call
                                             : ((const Stack *)traces->pdata[0])->call;
}

static bool known_to_differ(const char *a, const char *b)
{
    return a && b && !g_str_equal(a, b);
}

/* One fault can end in different signals, so those are not compared. */
static bool fails_differently(const Failure *old, const Failure *new)
{
    return old && new &&
           (known_to_differ(failing_call(old), failing_call(new)) ||
            known_to_differ(old->error, new->error));
}

static Ruling judge_failure(const Result *old, const Result *new)
{
    if (!failed(new))
        return (Ruling){CHANGE_FIXED, NULL};
    if (new->verdict != old->verdict)
        return (Ruling){CHANGE_REGRESSED, NULL};
    if (stage_reached(new) < stage_reached(old))
        return (Ruling){CHANGE_REGRESSED, "it fails earlier"};
    if (fails_differently(old->failure, new->failure))
        return (Ruling){CHANGE_REGRESSED, "it fails in another call, or with another error"};
    if (safe_case_broke(old, new))
        return (Ruling){CHANGE_REGRESSED, "a case that was safe now fails"};
    return (Ruling){CHANGE_UNCHANGED, NULL};
}

/* A bound says nothing of a leak that starts after the run ended, or of steps that lie further
 * apart than the run was long. Steps that double look one-time until a run has seen enough of them.
 */
static bool too_short_to_see(const Result *calm, const Fit *bound, const Result *leaking,
                             const Fit *leak)
{
    if (calm->stop_reason == STOP_DECIDED || calm->iterations >= leaking->iterations)
        return false;
    if (leak->shape == SHAPE_LATE_ONSET)
        return calm->iterations <= leak->settled_at;
    if (leak->steady_rate > RATE_MARGIN * bound->rate_high)
        return false;
    if (leak->shape == SHAPE_DOUBLING)
        return bound->shape != SHAPE_DOUBLING;
    return (leak->shape == SHAPE_STAIRS || leak->shape == SHAPE_SPARSE) &&
           FEWEST_STEPS * calm->iterations < leaking->iterations;
}

static bool clearly_faster(const Fit *fast, const Fit *slow)
{
    const double slow_rate = slow->verdict == GROWTH_LEAK ? slow->rate : slow->rate_high;
    return fast->rate_low > slow->rate_high && fast->rate > RATE_MARGIN * slow_rate;
}

static Ruling judge_two_leaks(const Result *old, const Fit *before, const Result *new,
                              const Fit *after)
{
    if (g_strcmp0(old->per, new->per) != 0)
        return (Ruling){CHANGE_INCONCLUSIVE, "the rates are not per the same thing"};
    const Ruling lengths = {CHANGE_UNCHANGED, "only the longer run could see all of the leak"};
    if (clearly_faster(after, before))
        return too_short_to_see(old, before, new, after) ? lengths
                                                         : (Ruling){CHANGE_REGRESSED, NULL};
    if (clearly_faster(before, after))
        return too_short_to_see(new, after, old, before) ? lengths
                                                         : (Ruling){CHANGE_IMPROVED, NULL};
    if (isnan(before->rate_high + after->rate_low))
        return (Ruling){CHANGE_INCONCLUSIVE, "a rate has no bounds"};
    return (Ruling){CHANGE_UNCHANGED, NULL};
}

static Ruling judge_rates(const Result *old, const Metric *before, const Result *new,
                          const Metric *after)
{
    if (leaks(before) && leaks(after))
        return judge_two_leaks(old, &before->fit, new, &after->fit);
    if (leaks(after))
        return clearly_faster(&after->fit, &before->fit) &&
                       !too_short_to_see(old, &before->fit, new, &after->fit)
                   ? (Ruling){CHANGE_REGRESSED, NULL}
                   : (Ruling){CHANGE_INCONCLUSIVE, "the old run could have missed this leak"};
    if (!is_quiet(after))
        return (Ruling){CHANGE_INCONCLUSIVE, NULL};
    if (leaks(before))
        return after->fit.rate_high < before->fit.rate_low &&
                       !too_short_to_see(new, &after->fit, old, &before->fit)
                   ? (Ruling){CHANGE_FIXED, NULL}
                   : (Ruling){CHANGE_INCONCLUSIVE, "the new run could have missed this leak"};
    return (Ruling){is_quiet(before) ? CHANGE_UNCHANGED : CHANGE_INCONCLUSIVE, NULL};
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
    if (!new->watched || !sum || !g_str_has_prefix(part->name, sum))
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
                                const Metric *after, Ruling *ruling)
{
    *ruling = judge_rates(old, before, new, after);
    if (ruling->kind == CHANGE_REGRESSED)
        return (metric_counts(after) && !still_follows(before, new, after)) ||
               hides_in_its_sum(old, new, after);
    if ((ruling->kind == CHANGE_FIXED || ruling->kind == CHANGE_IMPROVED) &&
        !proves_a_fix(old, new))
        *ruling = (Ruling){CHANGE_INCONCLUSIVE, "the new run did not finish"};
    if (leaks_itself(before) || leaks_itself(after))
        return true;
    /* What a failure cut short is the failure's news. */
    const bool cut_short = ruling->kind == CHANGE_INCONCLUSIVE && (failed(old) || failed(new));
    return metric_counts(before) && metric_counts(after) && !cut_short;
}

static bool judge_metric(const Result *old, const Result *new, const char *name, Ruling *ruling)
{
    const Metric *before = result_metric(old, name), *after = result_metric(new, name);
    if ((before && before->informational) || (after && after->informational))
        return false;
    if (before && after)
        return judge_on_both_sides(old, before, new, after, ruling);
    if (after) {
        *ruling = (Ruling){CHANGE_ADDED, NULL};
        return !failed(old) || leaks_itself(after);
    }
    *ruling = failed(new) ? (Ruling){CHANGE_INCONCLUSIVE, "the new run did not finish"}
                          : (Ruling){CHANGE_REMOVED, NULL};
    return before && (!failed(new) || leaks_itself(before));
}

bool change_judge(RunResult old, RunResult new, const char *metric, MetricChange *change)
{
    Ruling ruling;
    if (metric ? !judge_metric(old.result, new.result, metric, &ruling)
               : !failed(old.result) && !failed(new.result))
        return false;
    if (!metric)
        ruling = judge_failure(old.result, new.result);
    *change = (MetricChange){ruling.kind, metric, old, new, ruling.why};
    return true;
}

static bool ran(RunResult entry)
{
    return entry.result && entry.result->verdict != VERDICT_UNSUPPORTED;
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
    *change = (MetricChange){kind, headline ? headline->name : NULL, old, new, NULL};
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
    return is_quiet(after) && after->fit.rate_high < before->fit.rate_high &&
           (is_quiet(before) ? much_longer : !metric_counts(before));
}

bool change_raises_the_bar(const MetricChange *change)
{
    if (change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED)
        return true;
    const Metric *before = metric_of(change->old, change->metric);
    const Metric *after = metric_of(change->new, change->metric);
    return before && after && !failed(change->new.result) &&
           knows_more(change->old.result, before, change->new.result, after);
}

static bool cost_moved(double old, double new)
{
    return fabs(new - old) >= LEAST_COST_CHANGE && fmax(old, new) > COST_MARGIN * fmin(old, new);
}

static bool is_metric(const MetricChange *change, MetricId id)
{
    return g_strcmp0(change->metric, metric_table[id].name) == 0;
}

/* Resident and mapped memory would only repeat what the heap says. */
bool change_moves_one_time(const MetricChange *change)
{
    const Metric *before = metric_of(change->old, change->metric);
    const Metric *after = metric_of(change->new, change->metric);
    if (!before || !after || failed(change->old.result) || failed(change->new.result))
        return false;
    const bool repeats = (is_metric(change, METRIC_RSS) || is_metric(change, METRIC_MAPPED)) &&
                         metric_of(change->new, metric_table[METRIC_HEAP].name);
    return !repeats && before->fit.verdict != GROWTH_INCONCLUSIVE &&
           after->fit.verdict != GROWTH_INCONCLUSIVE &&
           cost_moved(before->fit.one_time, after->fit.one_time);
}

double setup_cost(const Result *result)
{
    return result->phases.load + result->phases.setup;
}

bool change_moves_setup(const MetricChange *change)
{
    return is_metric(change, METRIC_HEAP) && ran(change->old) && ran(change->new) &&
           cost_moved(setup_cost(change->old.result), setup_cost(change->new.result));
}
