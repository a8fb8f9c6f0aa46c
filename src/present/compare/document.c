/* The documents of `compare`, `nightly` and `accept`. */
#include "present/compare/compare.h"

#include "present/run/run.h"
#include "present/words.h"
#include "util/util.h"

/* The scenarios with a change of this kind, or NULL. One may get worse and better at once. */
static char *names_with(const DeviceComparison *device, ChangeKind kind)
{
    g_auto(GStrv) names = NULL;
    g_autoptr(GPtrArray) changes = changes_in(device->scenarios);
    for (guint i = 0; i < changes->len; i++) {
        const MetricChange *change = changes->pdata[i];
        g_autofree char *name =
            words_scenario(change->new.result ? change->new.result : change->old.result);
        texts_add_once(&names, change->kind == kind ? name : NULL);
    }
    return names ? words_some_names(names) : NULL;
}

static void add_upgrade(Document *document, const DeviceComparison *device)
{
    static const char *const predicates[CHANGE_KINDS] = {
        [CHANGE_REGRESSED] = "got worse",
        [CHANGE_REMOVED] = "went unmeasured, in whole or in part",
        [CHANGE_FIXED] = "got fixed",
        [CHANGE_IMPROVED] = "got better",
        [CHANGE_INCONCLUSIVE] = "could not be judged in full",
        [CHANGE_KNOWN] = "got worse for a known cause",
    };
    g_autoptr(GString) clauses = g_string_new(NULL);
    for (ChangeKind kind = 0; predicates[kind]; kind++) {
        g_autofree char *names = names_with(device, kind);
        if (names)
            g_string_append_printf(clauses, "%s%s %s", clauses->len ? "; " : "", names,
                                   predicates[kind]);
    }
    g_autofree char *old = words_version(device->old.result);
    g_autofree char *new = words_target(device->new.result);
    document_text(document, TONE_BOLD, "From %s to %s, %s.", old, new,
                  words_or(clauses->str, "no leak or failure changed"));
}

void compare_add_upgrade(Document *document, const Comparison *comparison)
{
    for (guint i = 0; i < comparison->devices->len; i++) {
        const DeviceComparison *device = comparison->devices->pdata[i];
        if (device->old.result && device->new.result)
            add_upgrade(document, device);
    }
}

static const Tone change_tones[CHANGE_KINDS] = {
    [CHANGE_REGRESSED] = TONE_BAD, [CHANGE_REMOVED] = TONE_WARN,      [CHANGE_FIXED] = TONE_GOOD,
    [CHANGE_IMPROVED] = TONE_GOOD, [CHANGE_INCONCLUSIVE] = TONE_WARN,
};

/* Too short a run leaves every metric inconclusive, which is worth one row. */
static bool repeats_a_row(const MetricChange *change)
{
    if (change->kind != CHANGE_INCONCLUSIVE || change->why)
        return false;
    const MetricChange *first = &g_array_index(change->scenario->changes, MetricChange, 0);
    while (first->kind != CHANGE_INCONCLUSIVE)
        first++;
    return first != change && !leaks_or_fails(change->old, change->metric);
}

/* The tables show a change where something changed, or is wrong on one side. */
static bool change_is_shown(const MetricChange *change)
{
    if (change->why == WHY_FLAKY && !change->scenario->baseline->flake->accepted)
        return true;
    return change->kind == CHANGE_UNCHANGED ? leaks_or_fails(change->old, change->metric) ||
                                                  leaks_or_fails(change->new, change->metric)
                                            : !repeats_a_row(change);
}

static void add_change_row(Document *document, const MetricChange *change)
{
    document_cell(document, change_tones[change->kind],
                  change->why == WHY_FLAKY ? "flaky" : change_names[change->kind]);
    document_cell_take(document, TONE_PLAIN, words_scenario(scenario_result(change->scenario)));
    document_cell(document, TONE_PLAIN, change->metric);
    document_cell_take(document, TONE_PLAIN, words_standing(change->old, change->metric));
    document_cell_take(document, TONE_PLAIN, words_standing(change->new, change->metric));
    document_cell_take(document, TONE_PLAIN, words_change_blame(change));
    change_add_notes(document_row_notes(document), change);
}

static void add_changes(Document *document, const DeviceComparison *device)
{
    static const char *const titles[] = {
        "change", "scenario", "metric", "old, per iteration", "new, per iteration", "blame"};
    document_table(document, "llllll", titles);
    g_autoptr(GPtrArray) changes = changes_in(device->scenarios);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (ChangeKind kind = CHANGE_REGRESSED; kind <= CHANGE_UNCHANGED; kind++)
        for (guint i = 0; i < changes->len; i++) {
            const MetricChange *change = changes->pdata[i];
            if (change->kind == kind && change_is_shown(change)) {
                add_change_row(document, change);
                g_hash_table_add(shown, change->scenario);
            }
        }
    guint quiet = 0;
    for (guint i = 0; i < device->scenarios->len; i++)
        quiet += scenario_kind(device->scenarios->pdata[i]) == CHANGE_UNCHANGED &&
                 !g_hash_table_contains(shown, device->scenarios->pdata[i]);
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
    g_autoptr(GPtrArray) changes = changes_in(device->scenarios);
    for (guint i = 0; i < changes->len; i++) {
        const MetricChange *change = changes->pdata[i];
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
    for (char **lost = sentences.lost; *lost; lost++)
        document_text(document, TONE_FAILED, "Lost: %s.", *lost);
    for (char **warning = sentences.warnings; *warning; warning++)
        document_text(document, TONE_WARN, "Warning: %s.", *warning);
    if (comparison->episodes->len > 0)
        add_episodes(document, comparison->episodes);
    for (guint i = 0; i < comparison->devices->len; i++)
        add_device(document, comparison->devices->pdata[i]);
    if (comparison->came->len + comparison->went->len > 0)
        add_turnover(document, comparison);
}

enum { MOST_CHARTS = 100 };
enum { COLOUR_OLD, COLOUR_NEW };

static void add_curve(Panel *const panels[2], RunResult entry, const char *name, guint colour,
                      SamplesLoader load, GString *footer)
{
    const Metric *metric = metric_of(entry, name);
    if (!metric || !entry.result->samples)
        return;
    g_autoptr(Samples) samples = load(entry.run, entry.result, NULL);
    const Column *column = samples ? samples_column(samples, name) : NULL;
    const char *side = colour == COLOUR_OLD ? "old" : "new";
    if (!column) {
        g_string_append_printf(footer, "The %s samples cannot be read. ", side);
        return;
    }
    g_auto(Sampled) sampled = samples_series(samples, column);
    const Curve curve = {sampled.series, .fit = metric->fit};
    if (curve.series.count == 0)
        return;
    g_autofree char *version = words_version(entry.result);
    g_autofree char *label = g_strdup_printf("%s: %s", side, version);
    panel_add_line(panels[0], label, STROKE_CURVE, colour, curve.series, curve.series.y[0]);
    panel_add_line(panels[1], label, STROKE_CURVE, colour, curve_settled(&curve),
                   curve_origin(&curve));
}

/* NULL where there is nothing to draw. */
static Chart *change_chart(const MetricChange *change, SamplesLoader load)
{
    /* A failure is shown by the heap that led up to it. */
    const char *name = words_or(change->metric, metric_table[METRIC_HEAP].name);
    const Metric *metric = metric_of(change->new, name);
    metric = metric ? metric : metric_of(change->old, name);
    if (!metric)
        return NULL;
    g_autofree char *scenario = words_scenario(change->new.result);
    g_autofree char *target = words_target(change->new.result);
    g_autofree char *title = g_strdup_printf("%s: %s", scenario, target);
    g_autofree char *subtitle = words_change(change);
    g_autoptr(Chart) chart = chart_new(title, subtitle, 2);
    g_autofree char *whole = g_strdup_printf("%s: growth from the start", words_noun(name));
    Panel *const panels[] = {
        chart_add_panel(chart, whole, "iteration", metric->unit),
        chart_add_panel(chart, "growth after warm-up", "iteration", metric->unit),
    };
    GString *footer = g_string_new(NULL);
    add_curve(panels, change->old, name, COLOUR_OLD, load, footer);
    add_curve(panels, change->new, name, COLOUR_NEW, load, footer);
    chart->footer = g_string_free(footer, footer->len == 0);
    return panels[0]->lines->len > 0 ? g_steal_pointer(&chart) : NULL;
}

/* Where nothing leaks, the heap stands for the scenario. */
static bool is_plotted(const MetricChange *change)
{
    if (!change->old.result || !change->new.result)
        return false;
    const Metric *headline = result_headline(change->new.result);
    return change_is_shown(change) || change->one_time_changed ||
           (scenario_kind(change->scenario) == CHANGE_UNCHANGED && headline &&
            g_strcmp0(headline->name, change->metric) == 0);
}

static int most_pressing_first(gconstpointer a, gconstpointer b)
{
    const MetricChange *left = a, *right = b;
    if (left->kind != right->kind)
        return (int)left->kind - (int)right->kind;
    return leaks_or_fails(right->new, right->metric) - leaks_or_fails(left->new, left->metric);
}

void compare_add_charts(Document *document, const Comparison *comparison, SamplesLoader load)
{
    g_autoptr(GPtrArray) changes = changes_in(comparison->scenarios);
    g_autoptr(GArray) plotted = g_array_new(FALSE, FALSE, sizeof(MetricChange));
    for (guint i = 0; i < changes->len; i++)
        if (is_plotted(changes->pdata[i]))
            g_array_append_vals(plotted, changes->pdata[i], 1);
    g_array_sort(plotted, most_pressing_first);
    if (plotted->len > 0)
        document_heading(document, "Curves, the most pressing first");
    for (guint i = 0; i < MIN(plotted->len, MOST_CHARTS); i++)
        document_chart(document, change_chart(&g_array_index(plotted, MetricChange, i), load));
    if (plotted->len > MOST_CHARTS)
        document_text(document, TONE_DIM, "%u more are not drawn.", plotted->len - MOST_CHARTS);
}

static void add_advice(Document *document, const Comparison *comparison, const char *dir)
{
    g_autofree char *quoted = g_shell_quote(dir);
    document_heading(document, "What to do");
    if (comparison_count(comparison, CHANGE_REGRESSED) > 0) {
        document_text(document, TONE_PLAIN,
                      "A regression stays red until it is fixed, or accepted:");
        document_text(document, TONE_BOLD, "clleak accept %s SCENARIO --note TEXT", quoted);
    }
    if (comparison->lost->len > 0) {
        document_text(document, TONE_PLAIN,
                      "If what was lost is gone for good, accept everything:");
        document_text(document, TONE_BOLD, "clleak accept %s", quoted);
    }
}

static void add_search(Document *document, const NightOutcome *night, const char *dir)
{
    document_heading(document, "Tonight's search");
    const bool has_gaps = summary_add_search_gaps(document, night->explored);
    summary_add_search(document, night->explored);
    if (!*night->found && !has_gaps)
        document_text(document, TONE_PLAIN, "It found nothing new.");
    for (char **name = night->found; *name; name++)
        document_item(document, TONE_WARN, "new: %s, kept in %s and measured every night", *name,
                      dir);
}

Document *night_document(const NightOutcome *night, const char *dir)
{
    g_autofree char *title = g_strconcat("The night ", night->run->dir, NULL);
    Document *document = document_new(title);
    if (night->first) {
        document_text(document, TONE_PLAIN, "This is the first night, so it is the baseline.");
        report_add_summary(document, night->run);
    } else {
        compare_fill_document(document, night->comparison);
    }
    if (night->explored)
        add_search(document, night, dir);
    if (night->status != STATUS_DONE)
        add_advice(document, night->comparison, dir);
    return document;
}

Document *acceptance_document(const Acceptance *acceptance)
{
    static const char *const titles[] = {"accepted", "driver", "verdict", "from"};
    Document *document = document_new("Accepted");
    document_table(document, "llll", titles);
    for (guint i = 0; i < acceptance->taken->len; i++) {
        const ScenarioBaseline *taken = acceptance->taken->pdata[i];
        const RunResult entry = baseline_ending(taken);
        document_cell_take(document, TONE_PLAIN, words_scenario(entry.result));
        document_cell_take(document, TONE_PLAIN, words_version(entry.result));
        document_cell(document, verdict_tone(entry.result->verdict),
                      verdict_names[entry.result->verdict]);
        document_cell_take(document, TONE_PLAIN, words_started(entry.run));
        if (taken->flake)
            document_note(document, "and its flaky %s", verdict_names[taken->flake->verdict]);
    }
    if (acceptance->until)
        document_text(document, TONE_PLAIN, "After %s the old baseline holds again.",
                      acceptance->until);
    for (guint i = 0; i < acceptance->retired->len; i++) {
        g_autofree char *target =
            words_target(g_array_index(acceptance->retired, RunResult, i).result);
        document_text(document, TONE_WARN, "No longer expected: %s.", target);
    }
    return document;
}
