#include "model/result.h"

#include <math.h>
#include <string.h>

const char *const result_kind_names[] = {"scenario", "program", "log", NULL};
const char *const verdict_names[] = {
    "flat", "one-time", "inconclusive", "leak", "unsupported", "error", "timeout", "crash", NULL,
};
const char *const stop_reason_names[] = {
    "decided", "iterations",  "time",        "memory", "exhausted",
    "failed",  "unsupported", "interrupted", "exited", NULL,
};
const char *const shape_names[] = {
    "unknown", "flat",   "noisy",  "shrinking", "step",       "plateau",      "sawtooth", "slowing",
    "linear",  "stairs", "sparse", "doubling",  "late-onset", "accelerating", NULL,
};
const char *const blame_names[] = {"", "none", "application", "driver", "both", "unknown", NULL};
const char *const phase_names[] = {"start", "load", "setup", "loop", "teardown", "exit", NULL};
const char *const unit_names[] = {"bytes", "count", "nanoseconds", "unknown", NULL};

const char *failure_call(const Failure *failure)
{
    const GPtrArray *traces = failure->backtraces;
    return failure->call || traces->len == 0 ? failure->call
                                             : ((const Stack *)traces->pdata[0])->call;
}

NotMeasured *result_add_not_measured(Result *result, const char *metric, const char *reason)
{
    NotMeasured *missing = not_measured_new();
    *missing = (NotMeasured){g_strdup(metric), g_strdup(reason), false};
    g_ptr_array_add(result->not_measured, missing);
    return missing;
}

Finding *result_add_finding(Result *result, FindingKind kind, const char *subject, double rate)
{
    Finding *finding = finding_new();
    *finding = (Finding){kind, g_strdup(subject), rate, NAN};
    g_ptr_array_add(result->findings, finding);
    return finding;
}

const Metric *result_metric(const Result *result, const char *name)
{
    return FIND_BY(result->metrics, Metric, name, name);
}

const Balance *result_balance(const Result *result, const char *type)
{
    return FIND_BY(result->balances, Balance, type, type);
}

double result_leak_rate(const Result *result, const char *name)
{
    const Metric *metric = result_metric(result, name);
    return metric && metric->fit.verdict == GROWTH_LEAK ? metric->fit.rate : 0;
}

Growth metric_growth(const Metric *metric)
{
    if (metric->leaked > 0)
        return GROWTH_LEAK;
    return g_strcmp0(metric->explained_by, INVENTORY) == 0 ? GROWTH_ONE_TIME : metric->fit.verdict;
}

bool metric_counts(const Metric *metric)
{
    return !metric->informational && !metric->explained_by;
}

static unsigned leak_rank(const Metric *metric)
{
    const MetricInfo *info = metric_info(metric->name);
    return info ? info->rank : 0;
}

/* Of two metrics with one verdict. */
static bool tells_more(const Metric *metric, const Metric *other)
{
    if (metric->fit.verdict == GROWTH_INCONCLUSIVE &&
        (metric->observed > 0) != (other->observed > 0))
        return metric->observed > 0;
    return metric->fit.verdict == GROWTH_LEAK && leak_rank(metric) < leak_rank(other);
}

/* A part of the heap stands for itself only where the whole does not say the same. */
static const Metric *metric_of_first_site(const Result *result)
{
    const Site *first = result->sites->len > 0 ? result->sites->pdata[0] : NULL;
    if (result->kind != RESULT_PROGRAM || !first || site_growth(first) != result->growth)
        return NULL;
    const Metric *metric = result_metric(result, site_metric(first));
    const Metric *whole =
        metric && metric->explained_by ? result_metric(result, metric->explained_by) : NULL;
    return whole ? whole : metric;
}

const Metric *result_rising_uncounted(const Result *result)
{
    for (guint i = 0; result->kind == RESULT_LOG && i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        const MetricInfo *info = metric_info(metric->name);
        if (metric->informational && !(info && info->informational) &&
            (metric->fit.verdict == GROWTH_LEAK || metric->observed > 0))
            return metric;
    }
    return NULL;
}

const Metric *result_headline(const Result *result)
{
    const Metric *heap = result_metric(result, metric_table[METRIC_HEAP].name);
    if (heap && result->growth < GROWTH_INCONCLUSIVE)
        return heap;
    const Metric *best = metric_of_first_site(result);
    if (best)
        return best;
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (!metric_counts(metric) || metric->fit.verdict != result->growth)
            continue;
        if (!best || tells_more(metric, best))
            best = metric;
    }
    best = best ? best : result_rising_uncounted(result);
    return best || result->metrics->len == 0 ? best : result->metrics->pdata[0];
}

const Site *result_resource_site(const Result *result, const char *metric)
{
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site_is_resource(site) && site_leaks_itself(site) && g_strcmp0(site->type, metric) == 0)
            return site;
    }
    return NULL;
}

const Site *result_leading_site(const Result *result)
{
    const Metric *metric = metric_of_first_site(result);
    const Site *first = metric ? result->sites->pdata[0] : NULL;
    return first && (first->state == SITE_GROWS || first->state == SITE_UNDECIDED ||
                     metric->leaked > 0)
               ? first
               : NULL;
}

const Metric *result_weakest(const Result *result)
{
    const Metric *weakest = result_headline(result);
    for (guint i = 0; result->growth < GROWTH_INCONCLUSIVE && i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric_counts(metric) && metric->unit == UNIT_BYTES &&
            (weakest->unit != UNIT_BYTES || metric->fit.rate_high > weakest->fit.rate_high))
            weakest = metric;
    }
    return weakest;
}

bool result_has_wide_bound(const Result *result)
{
    const Metric *weakest = result_weakest(result);
    return result->verdict <= VERDICT_ONE_TIME && weakest && metric_counts(weakest) &&
           weakest->unit == UNIT_BYTES && weakest->fit.rate_high > WIDEST_CLEAN_BOUND;
}

bool result_is_blind(const Result *result)
{
    for (guint i = 0; result->verdict <= VERDICT_ONE_TIME && i < result->not_measured->len; i++) {
        const NotMeasured *missing = result->not_measured->pdata[i];
        const MetricInfo *info = metric_info(missing->metric);
        if (!missing->absent && !(info && info->informational))
            return true;
    }
    return false;
}

bool result_is_weak(const Result *result)
{
    return result_has_wide_bound(result) || result_is_blind(result);
}

static int severity(Verdict verdict)
{
    return verdict == VERDICT_UNSUPPORTED ? -1 : (int)verdict;
}

/* Bytes per iteration. Leaks of threads, descriptors or objects come before any number of bytes. */
static double leak_weight(const Result *result)
{
    const Metric *metric = result_headline(result);
    if (!metric || result->growth != GROWTH_LEAK || isnan(metric->fit.rate))
        return 0;
    return metric->unit == UNIT_COUNT ? INFINITY : metric->fit.rate;
}

int result_worst_first(gconstpointer a, gconstpointer b)
{
    const Result *left = *(const Result *const *)a, *right = *(const Result *const *)b;
    if (left->verdict != right->verdict)
        return severity(right->verdict) - severity(left->verdict);
    return (leak_weight(left) < leak_weight(right)) - (leak_weight(left) > leak_weight(right));
}

GPtrArray *results_sorted_worst_first(const GPtrArray *results)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)results, NULL, NULL);
    g_ptr_array_sort(sorted, result_worst_first);
    return sorted;
}

bool result_is_built_in(const Result *result)
{
    return result->kind == RESULT_SCENARIO && !result->own_scenario;
}

bool result_is_of_file(const Result *result, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    return result->own_scenario && g_str_equal(name, result->scenario);
}

/* A reduced scenario runs an application's kernels on other data than they were written for. */
bool result_is_known_legal(const Result *result)
{
    bool runs_own_kernel = false;
    for (char *const *call = result->calls; result->has_own_kernels && call && *call; call++)
        runs_own_kernel |= call_is_launch(call_by_name(*call));
    return result_is_built_in(result) || (result->calls && !runs_own_kernel);
}

guint64 result_unreleased(const Result *result)
{
    guint64 count = 0;
    for (guint i = 0; result->evidence && result->evidence->ended && i < result->sites->len; i++)
        count += site_unreleased(result->sites->pdata[i]);
    return count;
}

bool result_took_back(const Result *result, const Site *site)
{
    for (guint i = 0; result->program && i < result->evidence->holdings->len; i++) {
        const Holding *holding = result->evidence->holdings->pdata[i];
        if (holding->left > 0 && g_str_equal(holding->name, site->type))
            return false;
    }
    return result->program;
}

bool result_is_failed_test(const Result *result)
{
    return result->program && result->program->exit_status != 0 && result->verdict == VERDICT_ERROR;
}

bool result_has_account(const Result *result)
{
    return result->evidence && !isnan(result->evidence->loop_end);
}

bool result_has_loop(const Result *result)
{
    return result->kind != RESULT_PROGRAM || strcmp(result->per, PER_WITHOUT_LOOP) != 0;
}

bool result_was_refused(const Result *result)
{
    return result->verdict == VERDICT_ERROR && result->failure &&
           result->failure->phase < PHASE_SETUP;
}

bool verdict_is_failure(Verdict verdict)
{
    return verdict >= VERDICT_ERROR;
}

double result_rate_of_fate(const Result *result, Fate fate)
{
    double rate = 0;
    for (guint i = 0; i < result->stacks->len; i++) {
        const Stack *stack = result->stacks->pdata[i];
        rate += stack->fate == fate ? stack->rate : 0;
    }
    return rate;
}

double result_setup_cost(const Result *result)
{
    return result->phases.load + result->phases.setup;
}

bool verdict_is_fault(Verdict verdict)
{
    return verdict == VERDICT_LEAK || verdict == VERDICT_CRASH || verdict == VERDICT_TIMEOUT;
}

bool result_has_finding(const Result *result, FindingKind kind)
{
    for (guint i = 0; i < result->findings->len; i++)
        if (((const Finding *)result->findings->pdata[i])->kind == kind)
            return true;
    return false;
}
