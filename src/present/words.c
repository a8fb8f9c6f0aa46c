#include "present/words.h"

#include <math.h>
#include <string.h>

const char *words_or(const char *text, const char *fallback)
{
    return text && *text ? text : fallback;
}

static char *plural(double count, const char *noun)
{
    if (count == 1)
        return g_strdup(noun);
    if (g_regex_match_simple("^cl[A-Z]", noun, G_REGEX_RAW, 0))
        return g_strconcat("calls of ", noun, NULL);
    if (g_regex_match_simple("[^aeiou]y$", noun, G_REGEX_RAW, 0))
        return g_strdup_printf("%.*sies", (int)strlen(noun) - 1, noun);
    return g_strconcat(
        noun, g_regex_match_simple("(s|x|ch|sh)$", noun, G_REGEX_RAW, 0) ? "es" : "s", NULL);
}

void say(GPtrArray *lines, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    text[0] = g_ascii_toupper(text[0]);
    g_ptr_array_add(lines, g_steal_pointer(&text));
}

char *words_counted(double count, const char *noun)
{
    g_autofree char *nouns = plural(count, noun);
    return g_strdup_printf("%s %s", figure_number(count).text, nouns);
}

const char *words_noun(const char *metric)
{
    const MetricInfo *info = metric_info(metric);
    return info ? info->noun : metric;
}

/* "16 B of live heap", "1 thread", "2 cl_event"; without a name, only the amount. */
static char *quantity(double value, Unit unit, const char *name)
{
    const Figure amount = figure_amount(value, unit);
    if (!name)
        return g_strdup(amount.text);
    const char *noun = words_noun(name);
    if (unit != UNIT_COUNT)
        return g_strdup_printf("%s %s %s", amount.text, unit == UNIT_UNKNOWN ? "units of" : "of",
                               noun);
    const bool single =
        strcmp(amount.text, "1") == 0 && metric_info(name) && g_str_has_suffix(noun, "s");
    const int ending = !single ? 0 : g_str_has_suffix(noun, "sses") ? 2 : 1;
    return g_strdup_printf("%s %.*s", amount.text, (int)strlen(noun) - ending, noun);
}

char *words_rate(double rate, Unit unit, const char *name, const char *per)
{
    const bool fraction = unit == UNIT_COUNT && rate > 0 && rate < 1;
    g_autofree char *amount = quantity(fraction ? 1 : rate, unit, name);
    const double interval = round(10 / rate) / 10; /* to one decimal */
    if (!fraction || interval == 1)
        return per ? g_strdup_printf("%s per %s", amount, per) : g_steal_pointer(&amount);
    g_autofree char *counted = per ? words_counted(interval, per) : NULL;
    return g_strdup_printf("%s every %s", amount, per ? counted : figure_number(interval).text);
}

char *words_no_leak(const Metric *metric, const char *per)
{
    const double bound = metric->fit.rate_high;
    if (!isfinite(bound) || bound <= 0)
        return g_strdup("no leak");
    /* The interval is rounded down, so that the bound still holds. */
    if (metric->unit == UNIT_COUNT && bound < 1) {
        g_autofree char *rate = words_rate(1 / floor(1 / bound), UNIT_COUNT, NULL, per);
        return g_strconcat("no leak above ", rate, NULL);
    }
    return g_strdup_printf("no leak above %s%s%s", figure_bound(bound, metric->unit).text,
                           per ? "/" : "", words_or(per, ""));
}

char *words_metric_verdict(const Metric *metric)
{
    if (metric->leaked > 0)
        return g_strdup("leak, by the inventory");
    if (g_strcmp0(metric->explained_by, INVENTORY) == 0)
        return g_strdup("no leak, by the inventory");
    if (metric->explained_by)
        return g_strconcat("follows ", words_noun(metric->explained_by), NULL);
    if (metric->informational && metric->fit.verdict == GROWTH_LEAK)
        return g_strdup("grows, not counted");
    return g_strdup(verdict_names[metric->fit.verdict]);
}

char *words_scenario(const Result *result)
{
    return result->variant ? g_strdup_printf("%s (%s)", result->scenario, result->variant)
                           : g_strdup(result->scenario);
}

char *words_driver(const Result *result)
{
    return result->family ? g_strjoin(" ", result->family, result->driver_version, NULL)
                          : g_strdup(result->driver);
}

const char *words_iteration(const Result *result)
{
    return result->watched && call_by_name(result->per) ? "iteration" : result->per;
}

const char *words_step(const Result *result)
{
    return g_str_equal(result->per, PER_SECOND) ? PER_SECOND : "iteration";
}

/* "no leak above 1.7 B/iteration (0.04 B in the live heap)". */
static char *weakest_bound(const Result *result)
{
    const Metric *weakest = result_weakest(result), *headline = result_headline(result);
    g_autofree char *none = words_no_leak(weakest, words_step(result));
    if (weakest == headline || !(headline->fit.rate_high < weakest->fit.rate_high))
        return g_steal_pointer(&none);
    return g_strdup_printf("%s (%s in %s)", none,
                           figure_bound(headline->fit.rate_high, headline->unit).text,
                           words_noun(headline->name));
}

/* How far the verdict holds: "no leak above 0.5 B/iteration in 5,000 iterations". */
static char *horizon_of(const Result *result, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    g_autofree char *length = words_counted(metric->cleanup_at > 0 ? ceil(metric->cleanup_at)
                                                                   : (double)result->iterations,
                                            words_step(result));
    if (fit->verdict == GROWTH_LEAK)
        return g_strdup_printf("still growing after %s", length);
    if (fit->verdict == GROWTH_INCONCLUSIVE && result->stop_reason == STOP_MEMORY)
        return g_strdup_printf("%s cannot tell (raise --max-memory)", length);
    const char *advice = result->stop_reason == STOP_TIME ? " (raise --time)" : "";
    if (fit->verdict == GROWTH_INCONCLUSIVE && fit->needs > result->iterations)
        return g_strdup_printf("%s cannot tell; about %s would%s", length,
                               figure_bound(fit->needs, UNIT_COUNT).text, advice);
    if (fit->verdict == GROWTH_INCONCLUSIVE)
        return g_strdup_printf("%s cannot tell; more would%s", length, advice);
    g_autofree char *none = weakest_bound(result);
    return g_strdup_printf("%s in %s", none, length);
}

static char *inconclusive_sentence(const Result *result, const Metric *metric)
{
    if (result->watched && result->watched->problem)
        return g_strdup_printf("No verdict: %s.", result->watched->problem);
    if (result->may_be_mixed || result_rising_uncounted(result))
        return words_log_doubt(result);
    g_autofree char *horizon = horizon_of(result, metric);
    g_autofree char *rate = words_rate(metric->observed, metric->unit, metric->name, result->per);
    if (metric->observed > 0)
        return g_strdup_printf("Grew by %s so far. No verdict: %s.", rate, horizon);
    return g_strdup_printf("No verdict on %s%s: %s.", words_noun(metric->name),
                           metric->observed <= 0 ? ", which has not grown lately" : "", horizon);
}

char *words_caveat(const Result *result)
{
    if (result_is_blind(result)) {
        g_autofree char *missing = words_not_measured(result);
        return g_strdup_printf("Not an all-clear: %s.", missing);
    }
    if (!result_has_wide_bound(result))
        return NULL;
    const Metric *weakest = result_weakest(result);
    return g_strdup_printf("Not an all-clear: this run could hide %s of %s in each %s.",
                           figure_bound(weakest->fit.rate_high, UNIT_BYTES).text,
                           words_noun(weakest->name), words_step(result));
}

/* An amount worth forecasting, or 0. */
static double milestone(const Metric *metric)
{
    const MetricInfo *info = metric_info(metric->name);
    return metric->unit == UNIT_BYTES ? 1 << 30 : info ? info->usual_limit : 0;
}

char *words_forecast(const Result *result, const Metric *metric)
{
    g_autofree char *rate = words_rate(metric->fit.rate, metric->unit, NULL, result->per);
    if (metric->fit.shape == SHAPE_ACCELERATING || !(metric->fit.rate > 0) || !milestone(metric))
        return g_steal_pointer(&rate);
    /* What can be reached may be a cache, which may end at any time. */
    const double so_far = metric->fit.rate * (double)result->iterations;
    if (result->fate == FATE_HELD || result->fate == FATE_RELEASED || so_far >= milestone(metric))
        return g_strdup_printf("%s: %s in this run", rate,
                               figure_amount(so_far, metric->unit).text);
    const double iterations = ceil(milestone(metric) / metric->fit.rate);
    g_autofree char *nouns = plural(iterations, result->per);
    return g_strdup_printf(
        "%s: %s%s after %s %s%s", rate, metric->unit == UNIT_BYTES ? "" : "the usual limit of ",
        figure_amount(milestone(metric), metric->unit).text, figure_roughly(iterations).text, nouns,
        result->fate == FATE_LOST ? "" : ", if it goes on");
}

const char *const fate_words[] = {
    [FATE_LOST] = "nothing points to the blocks, so they are no cache",
    [FATE_HELD] =
        "the blocks can be reached and outlive teardown; they may be a cache that had not filled",
    [FATE_RELEASED] = "teardown frees the blocks, so setting up anew gets them back; they may be "
                      "a cache that had not filled",
};

const char *const shape_words[SHAPE_ACCELERATING + 1] = {
    [SHAPE_SLOWING] = "ever more slowly",     [SHAPE_STAIRS] = "in regular steps",
    [SHAPE_SPARSE] = "in irregular steps",    [SHAPE_DOUBLING] = "in doubling steps",
    [SHAPE_LATE_ONSET] = "from a late start", [SHAPE_ACCELERATING] = "ever faster",
};

char *words_failure(const Result *result)
{
    static const char *const phases[] = {
        [PHASE_START] = "at start",       [PHASE_LOAD] = "while loading the driver",
        [PHASE_SETUP] = "in setup",       [PHASE_TEARDOWN] = "in teardown",
        [PHASE_EXIT] = "at process exit",
    };
    const Failure *failure = result->failure;
    const char *verb = result->verdict == VERDICT_CRASH     ? "crashed"
                       : result->verdict == VERDICT_TIMEOUT ? "hung"
                                                            : "failed";
    if (!failure)
        return verdict_is_failure(result->verdict) ? g_strdup(verb) : NULL;
    if (result_is_failed_test(result))
        return g_strdup_printf("failed, with exit status %d; its output is in %s",
                               result->program->exit_status,
                               words_or(result->log, "no file, since it has none"));
    if (failure->phase == PHASE_SETUP && result->watched)
        return g_strdup_printf("%s: %s", verb, failure->cause);
    if (failure->phase != PHASE_LOOP)
        return g_strdup_printf("%s %s: %s", verb, phases[failure->phase], failure->cause);
    return g_strdup_printf("%s in iteration %s: %s", verb, figure_number(failure->iteration).text,
                           failure->cause);
}

const char *const stop_words[STOP_EXITED + 1] = {
    [STOP_MEMORY] = "stopped at the memory limit",
    [STOP_EXHAUSTED] = "ran out of what it leaks",
    [STOP_INTERRUPTED] = "interrupted",
};

/* The headline where it grew once, or else the first metric that did. */
static const Metric *grown_once(const Result *result, const Metric *headline)
{
    for (guint i = 0; headline->fit.verdict != GROWTH_ONE_TIME && i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric_counts(metric) && metric->fit.verdict == GROWTH_ONE_TIME)
            return metric;
    }
    return headline;
}

char *words_growth(const Result *result)
{
    const Metric *metric = result_headline(result);
    if (!metric)
        return g_strdup("Nothing was sampled.");
    const Site *site = result_leading_site(result);
    g_autofree char *by_site = site ? words_site_growth(site) : NULL;
    if (by_site && !(result->watched && result->watched->problem && result->growth != GROWTH_LEAK))
        return g_strdup_printf(result->growth == GROWTH_LEAK ? "Leaks %s."
                               : result->growth == GROWTH_INCONCLUSIVE
                                   ? "No verdict on %s."
                                   : "No leak, but it grows with its input: %s.",
                               by_site);
    if (result->growth < GROWTH_INCONCLUSIVE && metric->fit.verdict >= GROWTH_INCONCLUSIVE)
        return g_strdup("No leak: all that it gathered is in use, or was released.");
    g_autofree char *horizon = horizon_of(result, metric);
    if (result->growth == GROWTH_FLAT)
        return g_strdup_printf("No growth: %s.", horizon);
    if (result->growth == GROWTH_INCONCLUSIVE)
        return inconclusive_sentence(result, metric);
    if (result->growth == GROWTH_LEAK) {
        g_autofree char *rate =
            words_rate(metric->fit.rate, metric->unit, metric->name, result->per);
        return g_strdup_printf("Leaks %s%s, %s.", rate,
                               metric->fit.shape == SHAPE_ACCELERATING ? " and rising" : "",
                               horizon);
    }
    const Metric *grown = grown_once(result, metric);
    if (!(grown->fit.one_time > 0))
        return g_strdup_printf("Grew, then stopped: %s.", horizon);
    g_autofree char *cost = quantity(grown->fit.one_time, grown->unit, grown->name);
    return g_strdup_printf("Grew by %s, then stopped: %s.", cost, horizon);
}

char *words_sentence(const Result *result)
{
    if (result->verdict == VERDICT_UNSUPPORTED)
        return g_strdup_printf("Not supported: %s.", words_or(result->reason, "no reason given"));
    if (!verdict_is_failure(result->verdict)) {
        g_autofree char *caveat = words_caveat(result), *growth = words_growth(result);
        return caveat ? g_strconcat(caveat, " ", growth, NULL) : g_steal_pointer(&growth);
    }
    g_autofree char *failure = words_failure(result);
    g_autofree char *growth = result->growth == GROWTH_LEAK ? words_growth(result) : NULL;
    failure[0] = g_ascii_toupper(failure[0]);
    return g_strconcat(failure, growth ? ". " : ".", growth, NULL);
}

char *words_not_measured(const Result *result)
{
    const GPtrArray *list = result->not_measured;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const NotMeasured *missing = list->pdata[i];
        const NotMeasured *next = i + 1 < list->len ? list->pdata[i + 1] : NULL;
        g_string_append(text, words_noun(missing->metric));
        if (next && strcmp(next->reason, missing->reason) == 0)
            g_string_append(text, ", ");
        else
            g_string_append_printf(text, " not measured (%s)%s", missing->reason, next ? "; " : "");
    }
    return g_string_free(text, text->len == 0);
}

char *words_cases(const Result *result)
{
    const guint safe = result->safe_cases ? g_strv_length(result->safe_cases) : 0;
    const guint unsafe = result->unsafe_cases ? g_strv_length(result->unsafe_cases) : 0;
    if (safe + unsafe == 0)
        return NULL;
    g_autofree char *cases = words_counted(MAX(result->cases, safe + unsafe), "case");
    return g_strdup_printf("%u of %s tried: %u safe, %u unsafe", safe + unsafe, cases, safe,
                           unsafe);
}

char *words_tally(const GPtrArray *results)
{
    g_autoptr(GPtrArray) sorted = results_sorted_worst_first(results);
    if (sorted->len == 0)
        return g_strdup("no results");
    const Result *const *all = (const Result *const *)sorted->pdata;
    guint weak = 0;
    for (guint i = 0; i < sorted->len; i++)
        weak += result_is_weak(all[i]);
    GString *text = g_string_new(all[0]->verdict <= VERDICT_ONE_TIME && !weak ? "no leak: " : "");
    for (guint first = 0, next = 0; first < sorted->len; first = next) {
        while (next < sorted->len && all[next]->verdict == all[first]->verdict)
            next++;
        g_string_append_printf(text, "%s%u %s", first ? ", " : "", next - first,
                               verdict_names[all[first]->verdict]);
    }
    if (weak > 0)
        g_string_append_printf(text, "; %u of those without a leak could hide one", weak);
    return g_string_free(text, FALSE);
}

char *words_failed_share(const Result *result)
{
    return g_strdup_printf("failed %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT,
                           result->failed_measurements, result->measurements);
}
