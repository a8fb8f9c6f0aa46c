/* These keys are public: add to them, and never rename or drop one. */
#include "store/store.h"

#include "store/json.h"

#include <math.h>

static const Fit *fit_of(const Metric *metric)
{
    static const Fit unknown = {
        .rate = NAN, .steady_rate = NAN, .rate_low = NAN, .rate_high = NAN, .one_time = NAN};
    return metric ? &metric->fit : &unknown;
}

/* `name`, the metric's, may be NULL. */
static json_t *side_json(RunResult entry, const char *name)
{
    const Result *result = entry.result;
    if (!result)
        return json_null();
    const Metric *metric = metric_of(entry, name);
    const Fit *fit = fit_of(metric);
    const bool unmeasured = name && !metric && result->verdict < VERDICT_UNSUPPORTED;
    const Verdict verdict = metric ? (Verdict)fit->verdict : result->verdict;
    return JSON_ADD(
        json_object(), {"run", store_json_text(entry.run->dir)},
        {"started", store_json_text(entry.run->started)},
        {"host", store_json_text(entry.run->machine.label)},
        {"driver", store_json_text(result->driver)}, {"family", store_json_text(result->family)},
        {"driver_version", store_json_text(result->driver_version)},
        {"device", store_json_text(result->device)},
        {"verdict", store_json_text(unmeasured ? NULL : verdict_names[verdict])},
        {"blame",
         store_json_text(result->blame == BLAME_NOT_JUDGED ? NULL : blame_names[result->blame])},
        {"culprit", store_json_text(result->culprit)},
        {"failure", store_json_text(result->failure ? result->failure->cause : NULL)},
        {"iterations", store_json_number(result->iterations)},
        {"setup", store_json_number(result_setup_cost(result))},
        {"unit", store_json_text(metric ? unit_names[metric->unit] : NULL)},
        {"rate", store_json_number(fit->rate)},
        {"steady_rate", store_json_number(fit->steady_rate)},
        {"rate_low", store_json_number(fit->rate_low)},
        {"rate_high", store_json_number(fit->rate_high)},
        {"one_time", store_json_number(fit->one_time)});
}

static json_t *subject_json(const Result *result, const char *metric)
{
    return JSON_ADD(json_object(), {"scenario", store_json_text(result->scenario)},
                    {"variant", store_json_text(result->variant)},
                    {"metric", store_json_text(metric)});
}

static json_t *episode_json(const Episode *episode)
{
    return JSON_ADD(subject_json(episode->first_bad.result, episode->metric),
                    {"last_good", side_json(episode->last_good, episode->metric)},
                    {"first_bad", side_json(episode->first_bad, episode->metric)},
                    {"fixed_in", side_json(episode->fixed, episode->metric)},
                    {"came_back_after", side_json(episode->earlier_fix, episode->metric)},
                    {"flaky", episode->flaky
                                  ? json_pack("{s:i, s:i}", "failures", (int)episode->failures,
                                              "runs", (int)episode->runs)
                                  : json_null()},
                    {"note", store_json_text(episode->note)});
}

static json_t *episodes_json(const GArray *episodes)
{
    json_t *json = json_array();
    for (guint i = 0; i < episodes->len; i++)
        json_array_append_new(json, episode_json(&g_array_index(episodes, Episode, i)));
    return json;
}

static json_t *change_json(const MetricChange *change, const char *why)
{
    const ScenarioComparison *scenario = change->scenario;
    return JSON_ADD(
        subject_json(scenario_result(scenario), change->metric),
        {"change", json_string(change_names[change->kind])}, {"why", store_json_text(why)},
        {"note", store_json_text(change->known        ? change->known
                                 : scenario->baseline ? scenario->baseline->note
                                                      : NULL)},
        {"flaky", change->why == WHY_FLAKY ? schema_write(&flake_schema, scenario->baseline->flake)
                                           : json_null()},
        {"one_time_changed", json_boolean(change->one_time_changed || change->setup_changed)},
        {"old", side_json(change->old, change->metric)},
        {"new", side_json(change->new, change->metric)});
}

static json_t *footprint_json(const Comparison *comparison)
{
    const MetricChange *change = comparison_largest_cost_change(comparison);
    if (!change)
        return json_null();
    return JSON_ADD(subject_json(change->new.result, change->metric),
                    {"old", store_json_number(footprint_of(change->old, change->metric))},
                    {"new", store_json_number(footprint_of(change->new, change->metric))});
}

static json_t *comparison_json(const Comparison *comparison, const ComparisonSentences *sentences)
{
    json_t *changes = json_array();
    g_autoptr(GPtrArray) all = changes_in(comparison->scenarios);
    for (guint i = 0; i < all->len; i++) {
        const MetricChange *change = all->pdata[i];
        json_array_append_new(changes, change_json(change, sentences->why[change->why]));
    }
    return JSON_ADD(store_json_document(), {"warnings", store_json_texts(sentences->warnings)},
                    {"changes", changes},
                    {"came", schema_write_list(&cause_schema, comparison->came)},
                    {"went", schema_write_list(&cause_schema, comparison->went)},
                    {"footprint", footprint_json(comparison)});
}

char *store_comparison_json(const Comparison *comparison, const ComparisonSentences *sentences)
{
    return store_json_dump(JSON_ADD(comparison_json(comparison, sentences),
                                    {"leaks", episodes_json(comparison->episodes)}));
}

char *store_night_json(const NightOutcome *night, const ComparisonSentences *sentences)
{
    return store_json_dump(JSON_ADD(
        comparison_json(night->comparison, sentences), {"status", json_integer(night->status)},
        {"run", store_json_text(night->run->dir)}, {"first_night", json_boolean(night->first)},
        {"lost", store_json_texts(sentences->lost)}, {"found", store_json_texts(night->found)}));
}

static json_t *accepted_json(const ScenarioBaseline *scenario)
{
    const RunResult entry = baseline_ending(scenario);
    const Metric *headline = result_headline(entry.result);
    const char *metric = headline && !leaks_or_fails(entry, NULL) ? headline->name : NULL;
    return JSON_ADD(subject_json(entry.result, metric), {"note", store_json_text(scenario->note)},
                    {"until", store_json_text(scenario->until)}, {"new", side_json(entry, metric)});
}

char *store_added_causes_json(const GPtrArray *causes)
{
    json_t *added = json_array();
    for (guint i = 0; i < causes->len; i++)
        json_array_append_new(added, store_json_text(((const KnownCause *)causes->pdata[i])->id));
    return store_json_dump(JSON_ADD(store_json_document(), {"added", added}));
}

char *store_acceptance_json(const Acceptance *acceptance)
{
    json_t *accepted = json_array(), *retired = json_array();
    for (guint i = 0; i < acceptance->taken->len; i++)
        json_array_append_new(accepted, accepted_json(acceptance->taken->pdata[i]));
    for (guint i = 0; i < acceptance->retired->len; i++)
        json_array_append_new(retired,
                              side_json(g_array_index(acceptance->retired, RunResult, i), NULL));
    return store_json_dump(
        JSON_ADD(store_json_document(), {"accepted", accepted}, {"retired", retired}));
}

static json_t *point_json(const Timeline *timeline, guint index, const char *metric)
{
    const RunResult entry = g_array_index(timeline->entries, RunResult, index);
    const Fit *fit = fit_of(metric_of(entry, metric));
    return JSON_ADD(json_object(), {"run", store_json_text(entry.run->dir)},
                    {"started", store_json_text(entry.run->started)},
                    {"driver_version", store_json_text(entry.result->driver_version)},
                    {"driver_changed", json_boolean(timeline_driver_changed(timeline, index))},
                    {"verdict", json_string(verdict_names[entry.result->verdict])},
                    {"rate", store_json_number(fit->rate)},
                    {"one_time", store_json_number(fit->one_time)},
                    {"setup", store_json_number(result_setup_cost(entry.result))});
}

static json_t *series_json(const Timeline *timeline, const char *metric)
{
    const RunResult latest = timeline_latest(timeline);
    json_t *points = json_array();
    for (guint i = 0; i < timeline->entries->len; i++)
        json_array_append_new(points, point_json(timeline, i, metric));
    return JSON_ADD(
        subject_json(latest.result, metric), {"host", store_json_text(latest.run->machine.label)},
        {"job", store_json_text(timeline->job)}, {"family", store_json_text(latest.result->family)},
        {"device", store_json_text(latest.result->device)}, {"points", points});
}

static json_t *regression_json(const Regression *regression)
{
    return JSON_ADD(episode_json(&g_array_index(regression->episodes, Episode, 0)),
                    {"open", json_boolean(!regression->fixed.result)},
                    {"hosts", store_json_texts(regression->hosts)},
                    {"occurrences", episodes_json(regression->episodes)});
}

static json_t *skipped_json(const IndexedRun *skipped)
{
    return JSON_ADD(json_object(), {"run", store_json_text(skipped->path)},
                    {"reason", store_json_text(skipped->problem)});
}

static json_t *cause_history_json(const CauseHistory *seen)
{
    return JSON_ADD(
        json_object(), {"id", store_json_text(seen->cause->id)},
        {"title", store_json_text(seen->cause->title)}, {"current", json_boolean(seen->current)},
        {"runs", json_integer(seen->runs)}, {"first_run", store_json_text(seen->first->dir)},
        {"latest_run", store_json_text(seen->latest->dir)},
        {"hosts", store_json_texts(seen->hosts)}, {"known", store_json_text(seen->known)});
}

static json_t *red_nights_json(const GPtrArray *runs)
{
    json_t *nights = json_array();
    for (guint i = 0; i < runs->len; i++) {
        const IndexedRun *night = runs->pdata[i];
        if (night->status != STATUS_DONE)
            json_array_append_new(nights,
                                  JSON_ADD(json_object(), {"run", store_json_text(night->path)},
                                           {"status", json_integer(night->status)}));
    }
    return nights;
}

char *store_history_json(const History *history, const RunIndex *index)
{
    json_t *skipped = json_array(), *regressions = json_array(), *series = json_array();
    json_t *causes = json_array();
    for (guint i = 0; i < history->causes->len; i++)
        json_array_append_new(causes, cause_history_json(history->causes->pdata[i]));
    for (guint i = 0; i < index->skipped->len; i++)
        json_array_append_new(skipped, skipped_json(index->skipped->pdata[i]));
    for (guint i = 0; i < history->regressions->len; i++)
        json_array_append_new(regressions, regression_json(history->regressions->pdata[i]));
    for (guint t = 0; t < history->timelines->len; t++) {
        const Timeline *timeline = history->timelines->pdata[t];
        for (guint m = 0; m < timeline->metrics->len; m++)
            json_array_append_new(series, series_json(timeline, timeline->metrics->pdata[m]));
    }
    return store_json_dump(JSON_ADD(store_json_document(), {"runs", json_integer(index->runs->len)},
                                    {"skipped", skipped}, {"regressions", regressions},
                                    {"series", series}, {"causes", causes},
                                    {"red_nights", red_nights_json(index->runs)}));
}

static json_t *record_json(const LossRecord *record, guint run, const char *why)
{
    const ReportSite *site = &record->stack->site;
    json_t *json = JSON_ADD(json_object(), {"bytes", json_integer((json_int_t)record->bytes)},
                            {"blocks", json_integer((json_int_t)record->blocks)},
                            {"kind", json_string(leak_kind_names[record->kind])},
                            {"call", store_json_text(site->call)},
                            {"scenario", store_json_text(record->scenario)},
                            {"verdict", json_string(record_verdict_name(record->finding))});
    if (record->likely != VERDICT_INCONCLUSIVE)
        JSON_ADD(json, {"likely", json_string(verdict_names[record->likely])});
    return JSON_ADD(
        json, {"why", json_string(why)}, {"blame", json_string(blame_names[record->blame])},
        {"culprit", store_json_text(record->culprit)}, {"library", store_json_text(site->library)},
        {"run", json_integer(run)}, {"line", json_integer(record->stack->line)});
}

static json_t *report_run_json(const ReportRun *run)
{
    return JSON_ADD(json_object(), {"command", store_json_text(run->command)},
                    {"driver", store_json_text(run->vendor)},
                    {"same_driver", json_boolean(run->same_driver)});
}

char *store_explanation_json(const Explanation *explanation, const GPtrArray *advice,
                             const char *const *why)
{
    json_t *runs = json_array(), *records = json_array();
    for (guint r = 0; r < explanation->report->runs->len; r++) {
        const ReportRun *run = explanation->report->runs->pdata[r];
        json_array_append_new(runs, report_run_json(run));
        for (guint i = 0; i < run->records->len; i++) {
            const LossRecord *record = record_at(run, i);
            json_array_append_new(records, record_json(record, r, why[record->finding]));
        }
    }
    json_t *sentences = json_array();
    for (guint i = 0; i < advice->len; i++)
        json_array_append_new(sentences, store_json_text(advice->pdata[i]));
    json_t *measured =
        explanation->measured ? store_run_to_json(explanation->measured) : json_null();
    return store_json_dump(JSON_ADD(store_json_document(), {"advice", sentences},
                                    {"records", records}, {"runs", runs}, {"measured", measured}));
}

static const Field scenario_fields[] = {
    {FIELD("name", TEXT, Scenario, name)},
    {FIELD("summary", TEXT, Scenario, summary)},
    {0},
};

char *store_scenarios_json(const GPtrArray *scenarios)
{
    json_t *items = schema_write_list(&(Schema){.fields = scenario_fields}, scenarios);
    return store_json_dump(JSON_ADD(store_json_document(), {"scenarios", items}));
}

char *store_drivers_json(const GPtrArray *drivers)
{
    json_t *items = schema_write_list(&driver_schema, drivers);
    for (guint i = 0; i < drivers->len; i++)
        JSON_ADD(json_array_get(items, i),
                 {"problem", store_json_text(((const Driver *)drivers->pdata[i])->problem)});
    return store_json_dump(JSON_ADD(store_json_document(), {"drivers", items}));
}
