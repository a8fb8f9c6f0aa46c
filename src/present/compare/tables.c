#include "present/compare/compare.h"
#include "present/compare/words.h"
#include "present/words.h"

/* Too short a run leaves every metric inconclusive, which is worth one row. */
static bool repeats(const ScenarioComparison *pair, const MetricChange *change)
{
    if (change->kind != CHANGE_INCONCLUSIVE || change->why)
        return false;
    const MetricChange *first = &g_array_index(pair->changes, MetricChange, 0);
    while (first->kind != CHANGE_INCONCLUSIVE)
        first++;
    return first != change && !leaks_or_fails(change->old, change->metric);
}

bool change_is_shown(const ScenarioComparison *pair, const MetricChange *change)
{
    return change->kind == CHANGE_UNCHANGED ? leaks_or_fails(change->old, change->metric) ||
                                                  leaks_or_fails(change->new, change->metric)
                                            : !repeats(pair, change);
}

static void add_change_row(Document *document, const ScenarioComparison *pair,
                           const MetricChange *change)
{
    document_cell(document, change_tone(change->kind), change_names[change->kind]);
    document_cell_take(document, TONE_PLAIN, words_scenario(pair_identity(pair)));
    document_cell(document, TONE_PLAIN, change->metric);
    document_cell_take(document, TONE_PLAIN, words_standing(change->old, change->metric));
    document_cell_take(document, TONE_PLAIN, words_standing(change->new, change->metric));
    g_autoptr(GPtrArray) notes = words_change_notes(pair, change);
    for (guint i = 0; i < notes->len; i++)
        document_note(document, "%s", (const char *)notes->pdata[i]);
}

/* Returns whether the pair has a row of this kind. */
static bool add_rows_of_kind(Document *document, const ScenarioComparison *pair, ChangeKind kind)
{
    bool added = false;
    for (guint i = 0; i < pair->changes->len; i++) {
        const MetricChange *change = &g_array_index(pair->changes, MetricChange, i);
        if (change->kind == kind && change_is_shown(pair, change)) {
            add_change_row(document, pair, change);
            added = true;
        }
    }
    return added;
}

static void add_changes(Document *document, const DeviceComparison *section)
{
    static const char *const titles[] = {"change", "scenario", "metric", "old, per iteration",
                                         "new, per iteration"};
    document_table(document, "lllll", titles);
    guint quiet = 0;
    for (ChangeKind kind = CHANGE_REGRESSED; kind <= CHANGE_UNCHANGED; kind++)
        for (guint i = 0; i < section->pairs->len; i++) {
            const ScenarioComparison *pair = section->pairs->pdata[i];
            quiet += !add_rows_of_kind(document, pair, kind) && kind == CHANGE_UNCHANGED &&
                     pair_kind(pair) == CHANGE_UNCHANGED;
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
    document_cell(document, TONE_PLAIN, figure_amount(old, unit).text);
    document_cell(document, TONE_PLAIN, figure_amount(new, unit).text);
}

static void add_costs(Document *document, const DeviceComparison *section)
{
    static const char *const titles[] = {"one-time cost of", "in", "old", "new"};
    document_table(document, "llrr", titles);
    for (guint p = 0; p < section->pairs->len; p++) {
        const GArray *changes = ((const ScenarioComparison *)section->pairs->pdata[p])->changes;
        for (guint i = 0; i < changes->len; i++) {
            const MetricChange *change = &g_array_index(changes, MetricChange, i);
            if (change_moves_setup(change))
                add_cost_row(document, change, "loading and set-up", setup_cost(change->old.result),
                             setup_cost(change->new.result));
            if (change_moves_one_time(change))
                add_cost_row(document, change, words_noun(change->metric),
                             metric_of(change->old, change->metric)->fit.one_time,
                             metric_of(change->new, change->metric)->fit.one_time);
        }
    }
}

static void add_section(Document *document, const DeviceComparison *section)
{
    g_autofree char *name = words_section(section);
    document_heading(document, "%s", name);
    if (section->old.result && section->new.result) {
        add_changes(document, section);
        add_costs(document, section);
        return;
    }
    g_autofree char *count = words_counted(section->pairs->len, "scenario");
    document_text(document, section->new.result ? TONE_PLAIN : TONE_WARN,
                  section->new.result ? "%s added: the old side lacks this driver or device."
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
    static const char *const titles[] = {"scenario", "metric", "last good", "first bad",
                                         "fixed in"};
    document_heading(document, "Where each leak and failure begins and ends");
    document_table(document, "lllll", titles);
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        const Result *result = episode->first_bad.result;
        const Driver *driver = run_driver(episode->first_bad.run, result);
        document_cell_take(document, TONE_PLAIN, words_scenario(result));
        document_cell(document, TONE_PLAIN, words_episode_subject(episode));
        add_version_cell(document, episode->last_good, "none known");
        add_version_cell(document, episode->first_bad, "");
        add_version_cell(document, episode->fixed, "none yet");
        if (driver && driver->devices->len > 1)
            document_note(document, "on %s", words_or(result->device, "?"));
    }
}

void compare_fill_document(Document *document, const Comparison *comparison)
{
    g_autofree char *tally = words_changes(sections_tally(comparison->sections));
    document_text(document, comparison_regressed(comparison) ? TONE_BAD : TONE_BOLD, "%s.", tally);
    for (guint i = 0; i < comparison->lost->len; i++)
        document_text(document, TONE_FAILED, "Lost: %s.", (const char *)comparison->lost->pdata[i]);
    for (guint i = 0; i < comparison->warnings->len; i++)
        document_text(document, TONE_WARN, "Warning: %s.",
                      (const char *)comparison->warnings->pdata[i]);
    if (comparison->episodes->len > 0)
        add_episodes(document, comparison->episodes);
    for (guint i = 0; i < comparison->sections->len; i++)
        add_section(document, comparison->sections->pdata[i]);
}
