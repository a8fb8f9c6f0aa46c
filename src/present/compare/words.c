#include "present/compare/compare.h"

#include "analysis/compare/compare.h"
#include "present/words.h"
#include "util/util.h"

#include <math.h>
#include <string.h>

static const char *const reasons[] = {
    [WHY_FAILS_EARLIER] = "it fails earlier",
    [WHY_FAILS_DIFFERENTLY] = "it fails in another call, or with another error",
    [WHY_SAFE_CASE_FAILS] = "a case that was safe now fails",
    [WHY_OTHER_ITERATION] = "the rates are not per the same thing",
    [WHY_OTHER_LENGTH] = "only the longer run could see all of the leak",
    [WHY_NO_BOUNDS] = "a rate has no bounds",
    [WHY_OLD_COULD_MISS] = "the old run could have missed this leak",
    [WHY_NEW_COULD_MISS] = "the new run could have missed this leak",
    [WHY_NEW_UNFINISHED] = "the new run did not finish",
    [WHY_REGRESSION_UNCONFIRMED] = "it looked like a regression, but not when measured again",
    [WHY_IMPROVEMENT_UNCONFIRMED] = "it looked better, but not when measured again",
    [WHY_REGRESSION_OVER] = "the regression is over",
    [WHY_STILL_OPEN] = "tonight's results do not rule it out",
    [WHY_STEADY_RATE] = "the part that comes with every iteration has changed",
    [WHY_NEW_CAUSE] = "it leaks in a new place",
    [WHY_FOOTPRINT] = "the one-time cost grew by more than --footprint",
    [WHY_FLAKY] = "flaky: it fails in some measurements and not in others",
    [WHY_FIRST_SIGHT] = "the baseline failed before it could show this leak",
    [WHY_MAY_BE_CHANCE] = "that may be chance; measure both sides with a --repeat of 3 or more",
    [WHY_FOUND] = "tonight's search has found it, and from now on it is part of the baseline",
    [WHY_KNOWN_CAUSE_GREW] = "its cause is known, but it leaks faster than before",
};

static char *words_warning(const ComparisonWarning *warning)
{
    const char *name = warning->name, *device = words_or(warning->device, "?"),
               *driver = words_or(warning->driver, "?");
    switch (warning->kind) {
    case WARNING_SOURCE_CHANGED:
        return g_strdup_printf("the source of the scenario %s has changed", name);
    case WARNING_OPEN_NOT_RUN:
        return g_strdup_printf("%s has an open regression, and was not asked for", name);
    case WARNING_ACCEPTANCE_OVER:
        return g_strdup_printf("the acceptance of %s has expired", name);
    case WARNING_UNFINISHED:
        return g_strdup_printf("%s is unfinished", words_or(name, "a run"));
    case WARNING_STALE_KNOWN:
        return g_strdup(name);
    case WARNING_NOTHING_COMPARED:
        return g_strdup("nothing was compared, since no result has a partner");
    case WARNING_NO_PARTNER:
        return g_strdup_printf("%s of %s has no partner; RUN:DRIVER pairs any two drivers", device,
                               driver);
    case WARNING_LOST_DEVICE:
        return g_strdup_printf("the device %s of the driver %s is missing", device, driver);
    case WARNING_LOST_SCENARIO:
        return g_strdup_printf("%s is no longer supported on %s of %s", name, device, driver);
    case WARNING_LOST_METRIC:
        return g_strdup_printf("the metric \"%s\" is no longer measured on %s of %s", name, device,
                               driver);
    default:
        return g_strdup_printf("%s %s: %s before, %s now",
                               warning->kind == WARNING_OPTION ? "other options:" : "another", name,
                               words_or(warning->old, "none"), words_or(warning->new, "none"));
    }
}

static char **words_warnings(const GArray *warnings)
{
    char **sentences = g_new0(char *, warnings->len + 1);
    for (guint i = 0; i < warnings->len; i++)
        sentences[i] = words_warning(&g_array_index(warnings, ComparisonWarning, i));
    return sentences;
}

ComparisonSentences words_comparison(const Comparison *comparison)
{
    return (ComparisonSentences){reasons, words_warnings(comparison->warnings),
                                 words_warnings(comparison->lost)};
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

char *words_device_comparison(const DeviceComparison *device)
{
    if (!device->old.result || !device->new.result)
        return words_target(device->new.result ? device->new.result : device->old.result);
    g_autofree char *target = words_target(device->new.result);
    g_autofree char *before = words_version(device->old.result);
    g_autofree char *now = words_version(device->new.result);
    return g_strjoin(", against ", target, strcmp(before, now) != 0 ? before : NULL, NULL);
}

static char *words_leak(const Metric *metric, const char *per)
{
    g_autofree char *rate = words_rate(metric->fit.rate, metric->unit, NULL, per);
    g_autofree char *low = words_rate(metric->fit.rate_low, metric->unit, NULL, NULL);
    g_autofree char *high = words_rate(metric->fit.rate_high, metric->unit, NULL, NULL);
    return strcmp(low, high) == 0 ? g_strdup_printf("leak of %s", rate)
                                  : g_strdup_printf("leak of %s (%s to %s)", rate, low, high);
}

char *words_standing(RunResult entry, const char *name)
{
    if (!entry.result)
        return g_strdup("not run");
    const Verdict verdict = entry.result->verdict;
    const Metric *metric = metric_of(entry, name);
    if (!name && entry.result->measurements > 0)
        return words_failed_share(entry.result);
    if (!metric && verdict >= VERDICT_UNSUPPORTED)
        return g_strdup(verdict_names[verdict]);
    if (!metric)
        return g_strdup(name ? "not measured" : "no failure");
    if (metric->fit.verdict == GROWTH_INCONCLUSIVE)
        return g_strdup(verdict_names[VERDICT_INCONCLUSIVE]);
    /* A rate is per iteration, so only an interval has to name what it counts. */
    const bool interval = metric->unit == UNIT_COUNT && metric->fit.rate < 1;
    const char *per = interval ? entry.result->per : NULL;
    return metric->fit.verdict == GROWTH_LEAK ? words_leak(metric, per)
                                              : words_no_leak(metric, NULL);
}

char *words_change_blame(const MetricChange *change)
{
    const char *old =
        leaks_or_fails(change->old, change->metric) ? words_blame(change->old.result) : NULL;
    const char *new =
        leaks_or_fails(change->new, change->metric) ? words_blame(change->new.result) : NULL;
    return texts_differ(old, new) ? g_strconcat(old, ", now ", new, NULL)
                                  : g_strdup(new ? new : old);
}

char *words_change(const MetricChange *change)
{
    g_autofree char *old = words_standing(change->old, change->metric);
    g_autofree char *new = words_standing(change->new, change->metric);
    g_autofree char *blame = words_change_blame(change);
    return g_strdup_printf("%s: %s: %s before, %s now%s%s", change_names[change->kind],
                           words_or(change->metric, "the result"), old, new,
                           blame ? "; blame: " : "", words_or(blame, ""));
}

const char *words_episode_subject(const Episode *episode)
{
    return episode->metric ? episode->metric : verdict_names[episode->first_bad.result->verdict];
}

char *words_started(const Run *run)
{
    const double time = run_start_time(run);
    g_autoptr(GDateTime) date = isnan(time) ? NULL : g_date_time_new_from_unix_utc((gint64)time);
    return date ? g_date_time_format(date, "%Y-%m-%d %H:%M") : g_strdup("an unknown time");
}

/* Takes `text`, and adds nothing where that is NULL. */
static void add_note(Document *notes, const char *opening, char *text)
{
    if (text)
        document_text(notes, TONE_DIM, "%s%s", opening, text);
    g_free(text);
}

char *words_footprint(const MetricChange *change)
{
    const double old = footprint_of(change->old, change->metric);
    const double new = footprint_of(change->new, change->metric);
    g_autofree char *share = g_strdup_printf(" (%+.0f%%)", 100 * (new / old - 1));
    return g_strdup_printf("%s to %s%s", figure_cost(old, UNIT_BYTES).text,
                           figure_cost(new, UNIT_BYTES).text, old > 0 ? share : "");
}

static void note_cause(Document *notes, const MetricChange *change)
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
    const Stack *stack = change_new_cause(change->old, change->new, change->metric);
    if (change->why == WHY_FOOTPRINT)
        add_note(notes, "from ", words_footprint(change));
    else if (g_strcmp0(change->metric, metric_table[METRIC_HEAP].name) == 0 && new->stacks->len > 0)
        add_note(notes, "allocated by ", words_culprit(stack ? stack : new->stacks->pdata[0]));
}

static void note_why(Document *notes, const MetricChange *change)
{
    if (change->why)
        document_text(notes, TONE_DIM, "%s", reasons[change->why]);
    if (change->why == WHY_STEADY_RATE) {
        const Metric *old = metric_of(change->old, change->metric);
        const Metric *new = metric_of(change->new, change->metric);
        document_text(notes, TONE_DIM, "from %s to %s",
                      figure_amount(old->fit.steady_rate, old->unit).text,
                      figure_amount(new->fit.steady_rate, new->unit).text);
    } else if (change->why == WHY_FLAKY) {
        const Flake *flake = change->scenario->baseline->flake;
        g_autofree char *nights = words_counted(flake->nights, "night");
        document_text(notes, TONE_DIM, "%s%s%s on %" G_GUINT64_FORMAT " of %s%s",
                      verdict_names[flake->verdict], flake->call ? " in " : "",
                      words_or(flake->call, ""), flake->failures, nights,
                      flake->accepted ? ", which is accepted" : "");
    }
}

static char *words_when(RunResult entry)
{
    g_autofree char *version = words_version(entry.result);
    g_autofree char *started = words_started(entry.run);
    return g_strdup_printf("%s, %s", version, started);
}

void change_add_notes(Document *notes, const MetricChange *change)
{
    const ScenarioComparison *scenario = change->scenario;
    note_why(notes, change);
    note_cause(notes, change);
    if (change->known)
        document_text(notes, TONE_DIM, "known: %s", words_or(change->known, "no note"));
    if (!scenario->baseline)
        return;
    const RunResult since = baselines_get(scenario->baseline->open, change->metric);
    if (since.result ||
        (change->kind == CHANGE_REGRESSED && change->old.result &&
         change->old.result != baselines_get(scenario->baseline->metrics, change->metric).result))
        add_note(notes, "judged against ", words_when(change->old));
    if (since.result && since.run != scenario->new.run)
        add_note(notes, "open since ", words_when(since));
    if (leaks_or_fails(change->old, change->metric) ||
        leaks_or_fails(change->new, change->metric)) {
        add_note(notes, "accepted with the note: ", g_strdup(scenario->baseline->note));
        add_note(notes, "accepted until ", g_strdup(scenario->baseline->until));
    }
}

char *words_changes(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    for (ChangeKind kind = CHANGE_REGRESSED; kind <= CHANGE_UNCHANGED; kind++) {
        const guint count = comparison_count(comparison, kind);
        if (count > 0)
            g_string_append_printf(text, "%s%u %s", text->len > 0 ? ", " : "", count,
                                   change_names[kind]);
    }
    return g_string_free(text->len > 0 ? text : g_string_append(text, "no results"), FALSE);
}
