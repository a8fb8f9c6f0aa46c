#include "present/run/digest.h"

#include "present/finding_words.h"
#include "present/stack_words.h"
#include "present/words.h"

#include <math.h>

enum { MOST_CASES_NAMED = 8 };

GPtrArray *digest_groups(const Run *run)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        char *key =
            g_strjoin("\n", words_or(result->driver, ""), words_or(result->device, ""), NULL);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
        }
        g_hash_table_insert(by_key, key, group);
        g_ptr_array_add(group, result);
    }
    return groups;
}

char *digest_rate(const Metric *metric)
{
    const Fit *fit = &metric->fit;
    if (fit->verdict == GROWTH_LEAK)
        return g_strdup(figure_change(fit->rate, metric->unit).text);
    if (fit->verdict == GROWTH_INCONCLUSIVE || !isfinite(fit->rate_high))
        return g_strdup("?");
    return g_strconcat(fit->rate_high > 0 ? "< " : "",
                       figure_bound(fit->rate_high, metric->unit).text, NULL);
}

char *digest_growth(const Result *result)
{
    const Metric *metric = result_headline(result);
    if (!metric || result->iterations == 0)
        return g_strdup("");
    if (metric->fit.verdict != GROWTH_LEAK ||
        metric_info(metric->name) == &metric_table[METRIC_HEAP])
        return digest_rate(metric);
    g_autofree char *rate = digest_rate(metric);
    return g_strdup_printf("%s %.24s", rate, metric->name);
}

char *digest_standing(const Metric *metric)
{
    if (metric->explained_by)
        return g_strconcat("follows ", words_noun(metric->explained_by), NULL);
    if (metric->informational && metric->fit.verdict == GROWTH_LEAK)
        return g_strdup("grows, not counted");
    return g_strdup(verdict_names[metric->fit.verdict]);
}

OneTime digest_one_time(const Result *result)
{
    const Metric *metric = result_metric(result, metric_table[METRIC_HEAP].name);
    metric = metric ? metric : result_headline(result);
    OneTime cost = {metric ? metric->unit : UNIT_BYTES,
                    result->phases.load,
                    result->phases.setup,
                    metric && result->iterations ? metric->fit.one_time : NAN,
                    NAN,
                    false};
    const double parts[] = {cost.load, cost.setup, cost.loop};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (isfinite(parts[i]))
            cost.total = isnan(cost.total) ? parts[i] : cost.total + parts[i];
    cost.partial = result->iterations > 0 && isnan(cost.loop);
    return cost;
}

static void note_free(Note *note)
{
    g_free(note->text);
    g_free(note);
}

static void G_GNUC_PRINTF(3, 4) add_note(GPtrArray *notes, Tone tone, const char *format, ...)
{
    Note *note = g_new(Note, 1);
    va_list args;
    va_start(args, format);
    *note = (Note){tone, g_strdup_vprintf(format, args)};
    va_end(args);
    g_ptr_array_add(notes, note);
}

static void note_leak(GPtrArray *notes, const Result *result, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    g_autofree char *forecast = words_forecast(result, metric);
    const char *noun = words_noun(metric->name), *shape = words_shape(fit->shape);
    const bool in_steps =
        fit->shape == SHAPE_STAIRS || fit->shape == SHAPE_SPARSE || fit->shape == SHAPE_DOUBLING;
    if (in_steps && fit->steady_rate > 0 && fit->steady_rate < 0.95 * fit->rate)
        add_note(notes, TONE_PLAIN, "%s, %s (%s steadily, the rest %s)", noun, forecast,
                 figure_amount(fit->steady_rate, metric->unit).text, shape);
    else if (shape)
        add_note(notes, TONE_PLAIN, "%s, %s (%s)", noun, forecast, shape);
    else
        add_note(notes, TONE_PLAIN, "%s, %s", noun, forecast);
}

static void note_leaks(GPtrArray *notes, const Result *result)
{
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric->fit.verdict == GROWTH_LEAK && metric_counts(metric))
            note_leak(notes, result, metric);
    }
}

static void note_information(GPtrArray *notes, const Result *result)
{
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric->fit.verdict == GROWTH_LEAK && metric->informational)
            add_note(notes, TONE_DIM, "for information: %s, %s per %s", words_noun(metric->name),
                     figure_change(metric->fit.rate, metric->unit).text, result->per);
    }
}

static void note_culprit(GPtrArray *notes, const Result *result)
{
    const Stack *stack = result->stacks->len ? result->stacks->pdata[0] : NULL;
    g_autofree char *culprit = stack ? words_culprit(stack) : NULL;
    if (culprit)
        add_note(notes, TONE_PLAIN, "top stack, %s: %s", figure_size(stack->rate).text, culprit);
    else if (result->stacks_note)
        add_note(notes, TONE_DIM, "no stacks: %s", result->stacks_note);
}

static void note_case_names(GPtrArray *notes, Tone tone, const char *kind, char **names)
{
    const guint count = names ? g_strv_length(names) : 0;
    for (guint i = 0; i < MIN(count, MOST_CASES_NAMED); i++)
        add_note(notes, tone, "%s: %s", kind, names[i]);
    if (count > MOST_CASES_NAMED)
        add_note(notes, tone, "%s: %u more, listed in report.html", kind, count - MOST_CASES_NAMED);
}

static void note_cases(GPtrArray *notes, const Result *result)
{
    g_autofree char *cases = words_cases(result);
    if (cases)
        add_note(notes, TONE_PLAIN, "%s", cases);
    note_case_names(notes, TONE_PLAIN, "unsafe", result->unsafe_cases);
}

static void note_watched(GPtrArray *notes, const Result *result)
{
    if (words_blame(result))
        add_note(notes, TONE_BOLD, "blame: %s", words_blame(result));
    for (char **line = result->watched ? result->watched->findings : NULL; line && *line; line++)
        add_note(notes, TONE_PLAIN, "%s", *line);
}

GPtrArray *digest_notes(const Result *result)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func((GDestroyNotify)note_free);
    note_leaks(notes, result);
    note_culprit(notes, result);
    note_information(notes, result);
    note_cases(notes, result);
    note_watched(notes, result);
    if (words_stop(result))
        add_note(notes, TONE_WARN, "%s", words_stop(result));
    return notes;
}

const char *digest_unfinished(const Run *run)
{
    return run->complete || !run->started
               ? NULL
               : "This run is unfinished: it was interrupted or is under way, so results may be "
                 "missing.";
}
