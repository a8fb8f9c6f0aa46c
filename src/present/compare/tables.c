#include "present/compare/compare.h"
#include "present/run/run.h"
#include "present/words.h"

static const Tone change_tones[CHANGE_KINDS] = {
    [CHANGE_REGRESSED] = TONE_BAD, [CHANGE_REMOVED] = TONE_WARN,      [CHANGE_FIXED] = TONE_GOOD,
    [CHANGE_IMPROVED] = TONE_GOOD, [CHANGE_INCONCLUSIVE] = TONE_WARN,
};

/* Too short a run leaves every metric inconclusive, which is worth one row. */
static bool repeats_a_row(const ScenarioComparison *scenario, const MetricChange *change)
{
    if (change->kind != CHANGE_INCONCLUSIVE || change->why)
        return false;
    const MetricChange *first = &g_array_index(scenario->changes, MetricChange, 0);
    while (first->kind != CHANGE_INCONCLUSIVE)
        first++;
    return first != change && !leaks_or_fails(change->old, change->metric);
}

bool change_is_shown(const ScenarioComparison *scenario, const MetricChange *change)
{
    if (change->why == WHY_FLAKY && !scenario->baseline->flake.accepted)
        return true;
    return change->kind == CHANGE_UNCHANGED ? leaks_or_fails(change->old, change->metric) ||
                                                  leaks_or_fails(change->new, change->metric)
                                            : !repeats_a_row(scenario, change);
}

static void add_change_row(Document *document, const ScenarioComparison *scenario,
                           const MetricChange *change)
{
    document_cell(document, change_tones[change->kind],
                  change->why == WHY_FLAKY ? "flaky" : change_names[change->kind]);
    document_cell_take(document, TONE_PLAIN, words_scenario(scenario_result(scenario)));
    document_cell(document, TONE_PLAIN, change->metric);
    document_cell_take(document, TONE_PLAIN, words_standing(change->old, change->metric));
    document_cell_take(document, TONE_PLAIN, words_standing(change->new, change->metric));
    document_cell_take(document, TONE_PLAIN, words_change_blame(change));
    g_autoptr(GPtrArray) notes = words_change_notes(scenario, change);
    for (guint i = 0; i < notes->len; i++)
        document_note(document, "%s", (const char *)notes->pdata[i]);
}

/* Returns whether the scenario has a row of this kind. */
static bool add_rows_of_kind(Document *document, const ScenarioComparison *scenario,
                             ChangeKind kind)
{
    bool added = false;
    for (guint i = 0; i < scenario->changes->len; i++) {
        const MetricChange *change = &g_array_index(scenario->changes, MetricChange, i);
        if (change->kind == kind && change_is_shown(scenario, change)) {
            add_change_row(document, scenario, change);
            added = true;
        }
    }
    return added;
}

static void add_changes(Document *document, const DeviceComparison *device)
{
    static const char *const titles[] = {
        "change", "scenario", "metric", "old, per iteration", "new, per iteration", "blame"};
    document_table(document, "llllll", titles);
    guint quiet = 0;
    for (ChangeKind kind = CHANGE_REGRESSED; kind <= CHANGE_UNCHANGED; kind++)
        for (guint i = 0; i < device->scenarios->len; i++) {
            const ScenarioComparison *scenario = device->scenarios->pdata[i];
            quiet += !add_rows_of_kind(document, scenario, kind) && kind == CHANGE_UNCHANGED &&
                     scenario_kind(scenario) == CHANGE_UNCHANGED;
        }
    g_autofree char *count = words_counted(quiet, "scenario");
    if (quiet > 0)
        document_text(document, TONE_DIM, "No leak or failure on either side: %s.", count);
}

static void add_cost_row(Document *document, const MetricChange *change, const char *what,
                         double old, double new)
{
    const Unit unit = metric_of(change->new, change->metric)->unit;
    document_cell_take(document, TONE_PLAIN, words_scenario(change->new.result));
    document_cell(document, TONE_PLAIN, what);
    document_cell(document, TONE_PLAIN, figure_cost(old, unit).text);
    document_cell(document, TONE_PLAIN, figure_cost(new, unit).text);
}

static void add_costs(Document *document, const DeviceComparison *device)
{
    static const char *const titles[] = {"one-time cost of", "in", "old", "new"};
    document_table(document, "llrr", titles);
    for (guint s = 0; s < device->scenarios->len; s++) {
        const GArray *changes = ((const ScenarioComparison *)device->scenarios->pdata[s])->changes;
        for (guint i = 0; i < changes->len; i++) {
            const MetricChange *change = &g_array_index(changes, MetricChange, i);
            if (change->setup_changed)
                add_cost_row(document, change, "loading and set-up",
                             result_setup_cost(change->old.result),
                             result_setup_cost(change->new.result));
            if (change->one_time_changed)
                add_cost_row(document, change, words_noun(change->metric),
                             metric_of(change->old, change->metric)->fit.one_time,
                             metric_of(change->new, change->metric)->fit.one_time);
        }
    }
}

static void add_device(Document *document, const DeviceComparison *device)
{
    g_autofree char *name = words_device_comparison(device);
    document_heading(document, "%s", name);
    if (device->old.result && device->new.result) {
        add_changes(document, device);
        add_costs(document, device);
        return;
    }
    g_autofree char *count = words_counted(device->scenarios->len, "scenario");
    document_text(document, device->new.result ? TONE_PLAIN : TONE_WARN,
                  device->new.result ? "%s added: the old side lacks this driver or device."
                                     : "%s removed: the new side lacks this driver or device.",
                  count);
}

static void add_version_cell(Document *document, RunResult entry, const char *otherwise)
{
    if (entry.result)
        document_cell_take(document, TONE_PLAIN, words_version(entry.result));
    else
        document_cell(document, TONE_DIM, otherwise);
}

static void add_episodes(Document *document, const GArray *episodes)
{
    static const char *const titles[] = {"scenario",  "metric",   "last good",
                                         "first bad", "fixed in", "blame"};
    document_heading(document, "Where each leak and failure begins and ends");
    document_table(document, "llllll", titles);
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        const Result *result = episode->first_bad.result;
        const Driver *driver = run_driver(episode->first_bad.run, result);
        document_cell_take(document, TONE_PLAIN, words_scenario(result));
        document_cell(document, TONE_PLAIN, words_episode_subject(episode));
        add_version_cell(document, episode->last_good, "none known");
        add_version_cell(document, episode->first_bad, "");
        add_version_cell(document, episode->fixed, "none yet");
        document_cell(document, TONE_PLAIN, words_blame(result));
        if (driver && driver->devices->len > 1)
            document_note(document, "on %s", words_or(result->device, "?"));
    }
}

static void add_cause_rows(Document *document, const GPtrArray *causes, Tone tone, const char *word)
{
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        g_autofree char *scenarios = words_some_names(cause->scenarios);
        g_autofree char *drivers = words_some_names(cause->drivers);
        document_cell(document, tone, word);
        document_cell(document, TONE_DIM, cause->id);
        document_cell(document, TONE_PLAIN, cause->title);
        document_note(document, "in %s; with %s", scenarios, words_or(drivers, "the new side"));
    }
}

static void add_turnover(Document *document, const Comparison *comparison)
{
    document_heading(document, "Causes that came and went");
    document_table(document, "lll", (const char *const[]){"change", "id", "cause"});
    add_cause_rows(document, comparison->came, TONE_BAD, "came");
    add_cause_rows(document, comparison->went, TONE_GOOD, "went");
}

void compare_fill_document(Document *document, const Comparison *comparison)
{
    const bool regressed = comparison_count(comparison, CHANGE_REGRESSED) > 0;
    g_autofree char *tally = words_changes(comparison);
    document_text(document, regressed ? TONE_BAD : TONE_BOLD, "%s.", tally);
    const MetricChange *cost = comparison_largest_cost_change(comparison);
    g_autofree char *footprint = cost ? words_footprint(cost) : NULL;
    if (cost)
        document_more(document, TONE_BOLD,
                      "The footprint changed most in %s, whose %s went from %s.",
                      cost->new.result->scenario, words_noun(cost->metric), footprint);
    g_auto(ComparisonSentences) sentences = words_comparison(comparison);
    for (guint i = 0; i < sentences.lost->len; i++)
        document_text(document, TONE_FAILED, "Lost: %s.", (const char *)sentences.lost->pdata[i]);
    for (guint i = 0; i < sentences.warnings->len; i++)
        document_text(document, TONE_WARN, "Warning: %s.",
                      (const char *)sentences.warnings->pdata[i]);
    if (comparison->episodes->len > 0)
        add_episodes(document, comparison->episodes);
    for (guint i = 0; i < comparison->devices->len; i++)
        add_device(document, comparison->devices->pdata[i]);
    if (comparison->came->len + comparison->went->len > 0)
        add_turnover(document, comparison);
}
