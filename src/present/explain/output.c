#include "present/explain/output.h"

#include "analysis/explain/groups.h"
#include "present/document/grid.h"
#include "present/stack_words.h"
#include "present/words.h"
#include "store/store.h"

static Tone ground_tone(Ground ground)
{
    if (ground == GROUND_GROWS)
        return verdict_tone(VERDICT_LEAK);
    return verdict_tone(ground_is_one_time(ground) ? VERDICT_ONE_TIME : VERDICT_INCONCLUSIVE);
}

static void add_tally(Grid *grid, const Explanation *explanation, const GArray *groups)
{
    double all = 0, leak = 0, one_time = 0;
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = group_at(groups, i);
        all += group->records;
        leak += group->example->ground == GROUND_GROWS ? group->records : 0;
        one_time += ground_is_one_time(group->example->ground) ? group->records : 0;
    }
    g_autofree char *records = words_counted(all, "loss record");
    g_autofree char *runs = words_counted(explanation->runs->len, "run");
    grid_line(grid, TONE_BOLD, 0, "%s in %s: %s leak, %s one-time, %s unknown", records, runs,
              figure_number(leak).text, figure_number(one_time).text,
              figure_number(all - leak - one_time).text);
}

static void add_groups(Grid *grid, const GArray *groups)
{
    static const char *const titles[] = {"verdict", "records",      "blocks", "size",
                                         "line",    "allocated by", "why"};
    grid_blank_line(grid);
    grid_titles(grid, titles);
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = group_at(groups, i);
        const ExplainedRecord *finding = group->example;
        if (i == 0 || finding->origin.call != group_at(groups, i - 1)->example->origin.call)
            grid_line(grid, TONE_BOLD, 0, "%s",
                      words_or(finding->origin.call, "no OpenCL call in the stack"));
        grid_cell(grid, ground_tone(finding->ground), "%s", ground_verdict(finding->ground));
        grid_cell(grid, TONE_PLAIN, "%s", figure_number(group->records).text);
        grid_cell(grid, TONE_PLAIN, "%s", figure_number(group->blocks).text);
        grid_cell(grid, TONE_PLAIN, "%s", figure_size(group->bytes).text);
        grid_cell(grid, TONE_DIM, "%" G_GUINT64_FORMAT, finding->record->line);
        grid_cell(grid, TONE_PLAIN, "%s", words_or(finding->origin.library, "?"));
        grid_cell(grid, TONE_PLAIN, "%s", ground_words(finding->ground));
    }
}

static void add_measured(Grid *grid, const Explanation *explanation)
{
    grid_blank_line(grid);
    grid_line(grid, TONE_BOLD, 0, "Measured on %s, %s", explanation->found->driver->label,
              explanation_same_driver(explanation) ? "the log's own driver"
                                                   : "which is not shown to be the log's driver");
    for (guint i = 0; i < explanation->measured->results->len; i++) {
        const Result *result = explanation->measured->results->pdata[i];
        g_autofree char *sentence = words_sentence(result);
        grid_line(grid, TONE_PLAIN, 2, "%s: %s", result->scenario, sentence);
        g_autofree char *culprit =
            result->stacks->len > 0 ? words_culprit(result->stacks->pdata[0]) : NULL;
        if (culprit)
            grid_line(grid, TONE_DIM, 4, "%s", culprit);
    }
}

void explanation_print(FILE *out, const Explanation *explanation, const GPtrArray *advice)
{
    g_autoptr(GArray) groups = explanation_groups(explanation);
    g_autoptr(Grid) grid = grid_new("lrrrrll");
    add_tally(grid, explanation, groups);
    if (groups->len > 0)
        add_groups(grid, groups);
    if (explanation->measured)
        add_measured(grid, explanation);
    grid_blank_line(grid);
    grid_line(grid, TONE_BOLD, 0, "What to do next");
    for (guint i = 0; i < advice->len; i++)
        grid_line(grid, TONE_PLAIN, 2, "- %s", (const char *)advice->pdata[i]);
    grid_print(grid, out);
}

static json_t *finding_to_json(const ExplainedRecord *finding, guint run)
{
    const LossRecord *record = finding->record;
    json_t *json = json_object();
    json_object_set_new(json, "bytes", json_integer((json_int_t)record->bytes));
    json_object_set_new(json, "blocks", json_integer((json_int_t)record->blocks));
    json_object_set_new(json, "kind", json_string(leak_kind_names[record->kind]));
    json_object_set_new(json, "call", store_json_text(finding->origin.call));
    json_object_set_new(json, "scenario", store_json_text(finding->scenario));
    json_object_set_new(json, "verdict", json_string(ground_verdict(finding->ground)));
    json_object_set_new(json, "why", json_string(ground_words(finding->ground)));
    json_object_set_new(json, "library", store_json_text(finding->origin.library));
    json_object_set_new(json, "run", json_integer(run));
    json_object_set_new(json, "line", json_integer((json_int_t)record->line));
    return json;
}

static json_t *run_to_json(const RunFindings *run)
{
    return json_pack("{s:o, s:o, s:b}", "command", store_json_text(run->run->command), "driver",
                     store_json_text(run->driver), "same_driver", run->same_driver);
}

json_t *explanation_to_json(const Explanation *explanation, const GPtrArray *advice)
{
    json_t *sentences = json_array(), *runs = json_array(), *records = json_array();
    for (guint i = 0; i < advice->len; i++)
        json_array_append_new(sentences, store_json_text(advice->pdata[i]));
    for (guint r = 0; r < explanation->runs->len; r++) {
        const RunFindings *run = explanation->runs->pdata[r];
        json_array_append_new(runs, run_to_json(run));
        for (guint i = 0; i < run->findings->len; i++)
            json_array_append_new(records, finding_to_json(finding_at(run, i), r));
    }
    json_t *measured =
        explanation->measured ? store_run_to_json(explanation->measured) : json_null();
    return json_pack("{s:i, s:o, s:o, s:o, s:o}", "format", STORE_FORMAT, "advice", sentences,
                     "records", records, "runs", runs, "measured", measured);
}
