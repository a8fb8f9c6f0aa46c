#include "present/compare/words.h"

#include "present/finding_words.h"
#include "present/stack_words.h"
#include "present/words.h"
#include "store/run_index.h"

#include <math.h>
#include <string.h>

Tone change_tone(ChangeKind kind)
{
    static const Tone tones[CHANGE_KINDS] = {
        [CHANGE_REGRESSED] = TONE_BAD,     [CHANGE_REMOVED] = TONE_WARN,
        [CHANGE_FIXED] = TONE_GOOD,        [CHANGE_IMPROVED] = TONE_GOOD,
        [CHANGE_INCONCLUSIVE] = TONE_WARN,
    };
    return tones[kind];
}

char *words_version(const Result *result)
{
    const char *label = words_or(result->driver, "a log");
    return result->driver_version && !strstr(label, result->driver_version)
               ? g_strdup_printf("%s (%s)", label, result->driver_version)
               : g_strdup(label);
}

char *words_target(const Result *result)
{
    g_autofree char *version = words_version(result);
    return g_strjoin(" on ", version, result->device, NULL);
}

char *words_section(const DeviceComparison *section)
{
    if (!section->old.result || !section->new.result)
        return words_target(section->new.result ? section->new.result : section->old.result);
    g_autofree char *target = words_target(section->new.result);
    g_autofree char *before = words_version(section->old.result);
    g_autofree char *now = words_version(section->new.result);
    return g_strjoin(", against ", target, strcmp(before, now) != 0 ? before : NULL, NULL);
}

static char *words_leak(const Metric *metric)
{
    const Figure rate = figure_amount(metric->fit.rate, metric->unit);
    const Figure low = figure_amount(metric->fit.rate_low, metric->unit);
    const Figure high = figure_amount(metric->fit.rate_high, metric->unit);
    return strcmp(low.text, high.text) == 0
               ? g_strdup_printf("leak %s", rate.text)
               : g_strdup_printf("leak %s (%s to %s)", rate.text, low.text, high.text);
}

char *words_standing(RunResult entry, const char *name)
{
    if (!entry.result)
        return g_strdup("not run");
    const Metric *metric = metric_of(entry, name);
    if (!metric)
        return g_strdup(name && entry.result->verdict < VERDICT_UNSUPPORTED
                            ? "not measured"
                            : verdict_names[entry.result->verdict]);
    const char *verdict = verdict_names[metric->fit.verdict];
    if (metric->fit.verdict == GROWTH_LEAK)
        return words_leak(metric);
    const double worth_saying = metric->unit == UNIT_BYTES ? 1 : 0.01;
    return metric->fit.rate_high >= worth_saying && isfinite(metric->fit.rate_high)
               ? g_strdup_printf("%s (at most %s)", verdict,
                                 figure_bound(metric->fit.rate_high, metric->unit).text)
               : g_strdup(verdict);
}

const char *words_episode_subject(const Episode *episode)
{
    return episode->metric ? episode->metric : verdict_names[episode->first_bad.result->verdict];
}

char *words_change(const MetricChange *change)
{
    g_autofree char *old = words_standing(change->old, change->metric);
    g_autofree char *new = words_standing(change->new, change->metric);
    return g_strdup_printf("%s: %s was %s, now %s", change_names[change->kind],
                           words_or(change->metric, "the result"), old, new);
}

char *words_started(const Run *run)
{
    const double time = run_start_time(run);
    g_autoptr(GDateTime) date = isnan(time) ? NULL : g_date_time_new_from_unix_utc((gint64)time);
    return date ? g_date_time_format(date, "%Y-%m-%d %H:%M") : g_strdup("an unknown time");
}

static void add_note(GPtrArray *notes, const char *opening, char *text)
{
    if (text)
        g_ptr_array_add(notes, g_strconcat(opening, text, NULL));
    g_free(text);
}

static void note_cause(GPtrArray *notes, const MetricChange *change)
{
    const Result *new = change->new.result;
    if (new &&new->verdict == VERDICT_UNSUPPORTED)
        add_note(notes, "", g_strdup(new->reason));
    else if (new && change->kind == CHANGE_REMOVED)
        add_note(notes, "", words_not_measured(new));
    if (new && !change->metric && verdict_is_failure(new->verdict))
        add_note(notes, "", words_failure(new));
    if (!new || change->kind != CHANGE_REGRESSED)
        return;
    if (g_strcmp0(change->metric, metric_table[METRIC_HEAP].name) == 0 && new->stacks->len > 0)
        add_note(notes, "allocated by ", words_culprit(new->stacks->pdata[0]));
    add_note(notes, "", g_strdup(words_blame(new)));
}

static char *words_when(RunResult entry)
{
    g_autofree char *version = words_version(entry.result);
    g_autofree char *started = words_started(entry.run);
    return g_strdup_printf("%s, %s", version, started);
}

GPtrArray *words_change_notes(const ScenarioComparison *pair, const MetricChange *change)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    add_note(notes, "", g_strdup(change->why));
    note_cause(notes, change);
    if (!pair->track)
        return notes;
    const RunResult since = anchors_get(pair->track->open, change->metric);
    if (since.result ||
        (change->kind == CHANGE_REGRESSED &&
         change->old.result != anchors_get(pair->track->anchors, change->metric).result))
        add_note(notes, "judged against ", words_when(change->old));
    if (since.result && since.run != pair->new.run)
        add_note(notes, "open since ", words_when(since));
    if (leaks_or_fails(change->old, change->metric) || leaks_or_fails(change->new, change->metric))
        add_note(notes, "accepted with the note: ", g_strdup(pair->track->note));
    return notes;
}

char *words_changes(ChangeTally tally)
{
    GString *text = g_string_new(NULL);
    for (size_t kind = 0; kind < CHANGE_KINDS; kind++)
        if (tally.of[kind] > 0)
            g_string_append_printf(text, "%s%u %s", text->len > 0 ? ", " : "", tally.of[kind],
                                   change_names[kind]);
    return g_string_free(text->len > 0 ? text : g_string_append(text, "no results"), FALSE);
}
