#include "present/run/run.h"

#include "present/words.h"

#include <math.h>

enum { MOST_CASES_NAMED = 8, LONGEST_NAME_IN_CELL = 32 };

/* A leak in steps names its steady part where that is less than this share of it. */
static const double mostly_steady = 0.95;

/* A smaller part is named only if it is lost, and so proves a leak. */
static const double least_fate_share = 0.01;

Tone summary_tone(const Result *result)
{
    return result_is_weak(result) ? TONE_WARN : verdict_tone(result->verdict);
}

GPtrArray *summary_by_device(const GPtrArray *results)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < results->len; i++) {
        guint g = 0;
        while (g < groups->len &&
               !same_device(((GPtrArray *)groups->pdata[g])->pdata[0], results->pdata[i]))
            g++;
        if (g == groups->len)
            g_ptr_array_add(groups, g_ptr_array_new());
        g_ptr_array_add(groups->pdata[g], results->pdata[i]);
    }
    return groups;
}

char *summary_rate(const Metric *metric, const char *name)
{
    if (metric->fit.verdict < GROWTH_INCONCLUSIVE)
        return words_no_leak(metric, NULL);
    const bool leaks = metric->fit.verdict == GROWTH_LEAK;
    if (!leaks && !(metric->observed > 0))
        return g_strdup("?");
    /* A count reads "1 thread every 4". Anything else has a shorter name than its noun. */
    const bool counted = metric->unit == UNIT_COUNT;
    g_autofree char *rate = words_rate(leaks ? metric->fit.rate : metric->observed, metric->unit,
                                       counted ? name : NULL, NULL);
    const char *so_far = leaks ? "" : " so far";
    if (!name || counted)
        return g_strconcat("+", rate, so_far, NULL);
    g_autofree char *start =
        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_NAME_IN_CELL));
    return g_strdup_printf("+%s %s%s", rate, start, so_far);
}

char *summary_growth(const Result *result)
{
    const Metric *metric = result_weakest(result);
    if (!metric || result->iterations == 0)
        return g_strdup("");
    const Site *site = result_leading_site(result);
    if (site && !site->in_phase && metric->leaked > 0)
        return summary_rate(&(Metric){.unit = metric->unit,
                                      .fit = {.verdict = GROWTH_LEAK,
                                              .rate = metric->leaked / (double)result->iterations}},
                            site_is_heap(site) ? NULL : metric->name);
    if (site && (site_is_heap(site) || site->state == SITE_GROWS) && site->leaked > 0)
        return g_strdup_printf("%s in all", figure_size(site->leaked).text);
    if (site)
        return g_strdup_printf("%s %s in all", figure_number((double)site_leaked_count(site)).text,
                               site->type);
    if (result_has_finding(result, FINDING_FILLS_ALLOCATED) && result->growth < GROWTH_INCONCLUSIVE)
        metric = result_metric(result, metric_table[METRIC_RSS].name);
    else if (result->growth < GROWTH_INCONCLUSIVE && metric->fit.verdict >= GROWTH_INCONCLUSIVE)
        return g_strdup("no leak");
    if (!metric)
        return g_strdup("");
    return summary_rate(
        metric, metric_info(metric->name) == &metric_table[METRIC_HEAP] ? NULL : metric->name);
}

void summary_add_cost_cells(Document *document, const Result *result, bool parts)
{
    const Metric *heap = result_metric(result, metric_table[METRIC_HEAP].name);
    const Metric *metric = heap ? heap : result_headline(result);
    const Unit unit = metric ? metric->unit : UNIT_BYTES;
    const double loop = metric && result->iterations ? metric->fit.one_time : NAN;
    double costs[] = {result->phases.load, result->phases.setup, loop};
    double total = NAN, given_back = 0;
    /* What a part gives back is taken off the parts before it, so that none is negative. */
    for (size_t i = G_N_ELEMENTS(costs); i-- > 0;) {
        if (!isfinite(costs[i]))
            continue;
        const double net = costs[i] - given_back;
        costs[i] = fmax(net, 0);
        given_back = fmax(-net, 0);
        total = costs[i] + (isnan(total) ? 0 : total);
    }
    if (result->iterations > 0 && isnan(loop) && result->growth >= GROWTH_INCONCLUSIVE)
        document_cell(document, TONE_PLAIN, "?");
    else
        document_cell(document, TONE_PLAIN, isfinite(total) ? figure_cost(total, unit).text : "");
    for (size_t i = 0; parts && i < G_N_ELEMENTS(costs); i++)
        document_cell(document, TONE_DIM,
                      isfinite(costs[i]) ? figure_cost(costs[i], unit).text : "");
}

static void add_leak(Document *document, const Result *result, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    g_autofree char *forecast = words_forecast(result, metric);
    g_autofree char *steady = words_rate(fit->steady_rate, metric->unit, NULL, NULL);
    const char *shape = shape_words[fit->shape];
    const bool in_steps =
        fit->shape == SHAPE_STAIRS || fit->shape == SHAPE_SPARSE || fit->shape == SHAPE_DOUBLING;
    document_item(document, TONE_PLAIN, "%s, %s", words_noun(metric->name), forecast);
    if (in_steps && fit->steady_rate > 0 && fit->steady_rate < mostly_steady * fit->rate)
        document_more(document, TONE_PLAIN, "(%s steadily, the rest %s)", steady, shape);
    else if (shape)
        document_more(document, TONE_PLAIN, "(%s)", shape);
    if (result->kind == RESULT_LOG && result->seconds > 0) {
        const double per_hour = fit->rate * (double)result->iterations / result->seconds * 3600;
        g_autofree char *hourly =
            words_rate(g_str_equal(result->per, PER_SECOND) ? fit->rate * 3600 : per_hour,
                       metric->unit, NULL, "hour");
        document_item(document, TONE_PLAIN, "that is %s", hourly);
    }
    if (metric->cleanup_at > 0)
        document_item(document, TONE_PLAIN,
                      "its fall after %s %s is taken for the clean-up before the program's exit",
                      words_step(result), figure_number(metric->cleanup_at).text);
}

void summary_add_blame(Document *document, const char *blame, const char *culprit)
{
    document_item(document, TONE_BOLD, "blame: %s", blame);
    if (culprit)
        document_more(document, TONE_PLAIN, "(culprit: %s)", culprit);
}

static void add_blame(Document *document, const Result *result)
{
    if (words_blame(result))
        summary_add_blame(document, words_blame(result), result->culprit);
    g_auto(GStrv) findings = words_findings(result);
    for (char **finding = findings; *finding; finding++)
        document_item(document, TONE_PLAIN, "%s", *finding);
}

/* A driver that was built with debug information is probably the reader's own. */
static void add_driver_lines(Document *document, const Result *result, const Stack *stack)
{
    g_autofree char *lines =
        result->blame != BLAME_APPLICATION && (stack->call || stack->place == PLACE_OPENCL)
            ? words_source_lines(stack, result->culprit)
            : NULL;
    if (lines)
        document_item(document, TONE_PLAIN, "in its source: %s", lines);
}

static void add_failure(Document *document, const Result *result)
{
    const Failure *failure = result->failure;
    g_autofree char *text = verdict_is_failure(result->verdict) ? NULL : words_failure(result);
    g_autofree char *place = result->verdict == VERDICT_CRASH && failure && failure->backtraces->len
                                 ? words_culprit(failure->backtraces->pdata[0])
                                 : NULL;
    if (text)
        document_item(document, TONE_PLAIN, "%s", text);
    if (place) {
        document_item(document, TONE_PLAIN, "at %s", place);
        add_driver_lines(document, result, failure->backtraces->pdata[0]);
    }
}

static void add_top_stack(Document *document, const Result *result)
{
    const Stack *stack = result->stacks->len ? result->stacks->pdata[0] : NULL;
    g_autofree char *place = stack ? words_culprit(stack) : NULL;
    if (place) {
        document_item(document, TONE_PLAIN, "top stack, %s: %s", figure_size(stack->rate).text,
                      place);
        add_driver_lines(document, result, stack);
    } else if (result->stacks_note) {
        document_item(document, TONE_DIM, "no stacks: %s", result->stacks_note);
    }
}

static void add_information(Document *document, const Result *result, const Metric *metric)
{
    g_autofree char *rate = words_rate(metric->fit.rate, metric->unit, NULL, result->per);
    if (metric->fit.verdict == GROWTH_LEAK && metric->informational)
        document_item(document, TONE_DIM, "for information: %s, +%s", words_noun(metric->name),
                      rate);
}

static void add_cases(Document *document, const Result *result)
{
    g_autofree char *cases = words_cases(result);
    if (cases)
        document_item(document, TONE_PLAIN, "%s", cases);
    const guint unsafe = result->unsafe_cases ? g_strv_length(result->unsafe_cases) : 0;
    for (guint i = 0; i < MIN(unsafe, MOST_CASES_NAMED); i++)
        document_item(document, TONE_PLAIN, "unsafe: %s", result->unsafe_cases[i]);
    if (unsafe > MOST_CASES_NAMED)
        document_item(document, TONE_PLAIN, "unsafe: %u more, listed in report.html",
                      unsafe - MOST_CASES_NAMED);
}

static void add_fates(Document *document, const Result *result)
{
    const double all = result_rate_of_fate(result, FATE_LOST) +
                       result_rate_of_fate(result, FATE_HELD) +
                       result_rate_of_fate(result, FATE_RELEASED);
    const double least = least_fate_share * result_rate_of_fate(result, result->fate);
    for (Fate fate = FATE_LOST; fate <= FATE_RELEASED; fate++) {
        const double rate = result_rate_of_fate(result, fate);
        const bool alone = rate == all;
        if (rate > (fate == FATE_LOST ? 0 : least))
            document_item(document, TONE_PLAIN, "%s%s%s: %s", fate_names[fate], alone ? "" : ", ",
                          alone ? "" : figure_amount(rate, UNIT_BYTES).text, fate_words[fate]);
    }
}

void summary_add_notes(Document *document, const Result *result)
{
    g_autofree char *calls = result->calls ? g_strjoinv(", ", result->calls) : NULL;
    if (calls)
        document_item(document, TONE_PLAIN, "calls: %s", calls);
    if (result->has_own_kernels)
        document_item(
            document, TONE_WARN,
            "it needs, and holds, kernel code of the application's: read it before you post it");
    add_failure(document, result);
    g_autofree char *share = result->failed_measurements > 0 ? words_failed_share(result) : NULL;
    if (share)
        document_item(document, TONE_PLAIN, "it %s measurements", share);
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric->fit.verdict == GROWTH_LEAK && metric_counts(metric))
            add_leak(document, result, metric);
    }
    /* The blocks that the application pins would point away from it, at the driver. */
    if (result->blame != BLAME_APPLICATION || !result_has_finding(result, FINDING_PINNED_HEAP)) {
        add_fates(document, result);
        add_top_stack(document, result);
    }
    add_blame(document, result);
    for (guint i = 0; i < result->metrics->len; i++)
        add_information(document, result, result->metrics->pdata[i]);
    add_cases(document, result);
    if (stop_words[result->stop_reason])
        document_item(document, TONE_WARN, "%s", stop_words[result->stop_reason]);
}

bool summary_add_search_gaps(Document *document, const Explored *explored)
{
    if (!explored)
        return false;
    for (char **device = explored->hardly_searched; device && *device; device++)
        document_text(document, TONE_WARN,
                      "The search hardly ran on %s, so it clears nothing there. Give it more time "
                      "or more sequences.",
                      *device);
    const guint left = explored->suspects ? g_strv_length(explored->suspects) : 0;
    g_autofree char *suspects = words_counted(left, "suspect");
    if (left > 0)
        document_text(document, TONE_WARN,
                      "The search left %s unmeasured. `clleak run RUN` measures suspects too.",
                      suspects);
    return left > 0 || (explored->hardly_searched && *explored->hardly_searched);
}

void summary_add_search(Document *document, const Explored *explored)
{
    g_autofree char *sequences = words_counted((double)explored->sequences, "sequence");
    g_autofree char *suspects = words_counted((double)explored->unconfirmed, "suspect");
    document_text(document, TONE_PLAIN,
                  "%s in %s with --seed %" G_GUINT64_FORMAT " called %u functions.", sequences,
                  figure_seconds(explored->seconds).text, explored->seed,
                  explored->functions ? g_strv_length(explored->functions) : 0);
    if (explored->mistakes_offered > 0)
        document_more(document, TONE_PLAIN,
                      "It provoked %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " errors.",
                      explored->mistakes, explored->mistakes_offered);
    if (explored->unconfirmed > 0)
        document_more(document, TONE_PLAIN, "Measuring cleared %s.", suspects);
    for (char **file = explored->suspects; file && *file; file++)
        document_item(document, TONE_WARN, "not measured: %s, in the search's directory", *file);
}

void summary_add_extent(Document *document, const Run *run)
{
    if (run->explored)
        summary_add_search(document, run->explored);
    if (run->started && !run->complete)
        document_text(document, TONE_WARN,
                      "This run is unfinished: it was interrupted or is under way, so results may "
                      "be missing.");
}
