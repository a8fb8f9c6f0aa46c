#include "store/exports.h"

#include "store/json.h"

static json_t *record_to_json(const LossRecord *record, guint run, const char *why)
{
    const StackOrigin *origin = &record->stack->origin;
    json_t *json = json_object();
    json_object_set_new(json, "bytes", json_integer((json_int_t)record->bytes));
    json_object_set_new(json, "blocks", json_integer((json_int_t)record->blocks));
    json_object_set_new(json, "kind", json_string(leak_kind_names[record->kind]));
    json_object_set_new(json, "call", store_json_text(origin->call));
    json_object_set_new(json, "scenario", store_json_text(record->scenario));
    json_object_set_new(json, "verdict", json_string(reason_verdict_name(record->reason)));
    if (record->likely != VERDICT_INCONCLUSIVE)
        json_object_set_new(json, "likely", json_string(verdict_names[record->likely]));
    json_object_set_new(json, "why", json_string(why));
    json_object_set_new(json, "blame", json_string(blame_names[record->blame]));
    json_object_set_new(json, "culprit", store_json_text(record->culprit));
    json_object_set_new(json, "library", store_json_text(origin->library));
    json_object_set_new(json, "run", json_integer(run));
    json_object_set_new(json, "line", json_integer((json_int_t)record->stack->line));
    return json;
}

static json_t *report_run_to_json(const ReportRun *run)
{
    return json_pack("{s:o, s:o, s:b}", "command", store_json_text(run->command), "driver",
                     store_json_text(run->vendor), "same_driver", run->same_driver);
}

char *store_explanation_json(const Explanation *explanation, const GPtrArray *advice,
                             const char *const *why)
{
    json_t *runs = json_array(), *records = json_array();
    for (guint r = 0; r < explanation->report->runs->len; r++) {
        const ReportRun *run = explanation->report->runs->pdata[r];
        json_array_append_new(runs, report_run_to_json(run));
        for (guint i = 0; i < run->records->len; i++) {
            const LossRecord *record = record_at(run, i);
            json_array_append_new(records, record_to_json(record, r, why[record->reason]));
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
