#include "present/junit.h"

#include "present/compare/compare.h"
#include "present/document/escape.h"
#include "present/run/run.h"
#include "present/words.h"
#include "util/util.h"

#include <math.h>

enum { MOST_FRAMES = 20 };

typedef enum { CASE_PASSED, CASE_FAILURE, CASE_ERROR, CASE_SKIPPED } CaseState;

typedef struct {
    guint tests;
    guint of[CASE_SKIPPED + 1];
    double seconds;
} JunitCounts;

typedef struct {
    GString *suites; /* the finished ones */
    JunitCounts all;
    GString *cases; /* of the suite under way */
    JunitCounts suite;
    GHashTable *names;
} JunitWriter;

static JunitWriter writer_begin(void)
{
    return (JunitWriter){.suites = g_string_new(NULL),
                         .cases = g_string_new(NULL),
                         .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Jenkins reads what precedes the last dot as a package, so a version must not add one. */
static char *class_name(const Result *result)
{
    if (!result)
        return g_strdup("clleak.job");
    g_autofree char *driver = text_one_line(words_or(result->driver, "log"));
    g_autofree char *device = text_one_line(words_or(result->device, "none"));
    return g_strjoin(".", g_strdelimit(driver, ".", '_'), g_strdelimit(device, ".", '_'), NULL);
}

/* GitLab drops all but the first of the cases that share a name. */
static char *unique_name(JunitWriter *writer, const char *class, const char *name)
{
    g_autofree char *line = text_one_line(name);
    g_autofree char *key = g_strjoin("\n", class, line, NULL);
    char *unique = text_unique(key, " #", name_is_key, writer->names);
    g_hash_table_add(writer->names, unique);
    return g_strdup(unique + strlen(class) + 1);
}

static void count(JunitCounts *counts, CaseState state, double seconds)
{
    counts->tests++;
    counts->of[state]++;
    counts->seconds += seconds;
}

/* Jenkins shows the message attribute, and GitLab only the element's text. `result` may be NULL,
 * and so may `phase`, which names the case. */
static void add_case(JunitWriter *writer, const Result *result, const char *phase, CaseState state,
                     const char *text)
{
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    const double seconds =
        result && !phase && isfinite(result->seconds) ? fmax(result->seconds, 0) : 0;
    count(&writer->suite, state, seconds);
    count(&writer->all, state, seconds);
    g_autofree char *class = class_name(result);
    g_autofree char *scenario = phase    ? g_strdup(phase)
                                : result ? words_scenario(result)
                                         : g_strdup("measure");
    g_autofree char *name = unique_name(writer, class, scenario);
    markup_append(writer->cases, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n",
                  class, name, seconds);
    markup_append(writer->cases, "      <%s", elements[state]);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 2);
    if (state != CASE_PASSED)
        markup_append(writer->cases, " message=\"%s\"", words_or(lines[0], "no results"));
    markup_append(writer->cases, ">%s</%s>\n    </testcase>\n", text, elements[state]);
}

static void open_element(GString *xml, const char *element, const char *name, JunitCounts counts)
{
    markup_append(xml,
                  "<%s name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" "
                  "time=\"%.3f\">\n",
                  element, name, counts.tests, counts.of[CASE_FAILURE], counts.of[CASE_ERROR],
                  counts.of[CASE_SKIPPED], counts.seconds);
}

static void end_suite(JunitWriter *writer, const char *name)
{
    if (writer->suite.tests == 0)
        return;
    open_element(g_string_append(writer->suites, "  "), "testsuite", name, writer->suite);
    g_string_append_printf(writer->suites, "%s  </testsuite>\n", writer->cases->str);
    g_string_truncate(writer->cases, 0);
    writer->suite = (JunitCounts){0};
}

static char *writer_finish(JunitWriter *writer)
{
    end_suite(writer, "clleak");
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_element(xml, "testsuites", "clleak", writer->all);
    g_string_append_printf(xml, "%s</testsuites>\n", writer->suites->str);
    g_string_free(writer->suites, TRUE);
    g_string_free(writer->cases, TRUE);
    g_hash_table_unref(writer->names);
    return g_string_free(xml, FALSE);
}

static void add_stack(Document *text, const Result *result)
{
    const GPtrArray *stacks = result->failure && result->failure->backtraces->len > 0
                                  ? result->failure->backtraces
                                  : result->stacks;
    g_autofree char *frames = stacks->len > 0 ? words_stack(stacks->pdata[0], MOST_FRAMES) : NULL;
    document_code(text, "", frames);
}

static CaseState result_state(const Result *result, const Gate *gate)
{
    const Status status = gate_status(gate, result);
    if (status != STATUS_DONE && !verdict_is_failure(result->verdict))
        return status == STATUS_GATE_FAILED ? CASE_FAILURE : CASE_ERROR;
    if (result->verdict < VERDICT_INCONCLUSIVE ||
        (result->failure_is_known && status == STATUS_DONE))
        return CASE_PASSED;
    if (result->verdict == VERDICT_LEAK)
        return gate_excuses(gate, result) ? CASE_PASSED : CASE_FAILURE;
    return verdict_is_failure(result->verdict) ? CASE_ERROR : CASE_SKIPPED;
}

static void add_result(JunitWriter *writer, const Run *run, const Result *result, const Gate *gate)
{
    g_autoptr(Document) text = document_new(NULL);
    g_autofree char *missing = words_not_measured(result);
    answer_add(text, result);
    for (char **id = result->causes; id && *id; id++) {
        const Cause *cause = causes_find(run->causes, *id);
        if (cause && cause->known)
            document_text(text, TONE_PLAIN, "The cause %s is known: %s", *id,
                          words_or(cause->known, "no note"));
    }
    summary_add_notes(text, result);
    if (missing)
        document_text(text, TONE_DIM, "%s", missing);
    add_stack(text, result);
    g_autofree char *plain = document_plain_text(text);
    add_case(writer, result, NULL, result_state(result, gate), plain);
    for (char **phase = result->watched ? result->watched->phases : NULL; phase && *phase;
         phase++) {
        g_autofree char *leaks = words_leaks_in_phase(result, *phase);
        g_autofree char *message =
            g_strconcat("keeps ", words_or(leaks, "nothing that leaks"), NULL);
        const bool fails = leaks && !gate_excuses(gate, result);
        add_case(writer, result, *phase, fails ? CASE_FAILURE : CASE_PASSED, message);
    }
}

char *junit_of_run(const Run *run, const Gate *gate)
{
    JunitWriter writer = writer_begin();
    g_autoptr(GPtrArray) groups = summary_by_device(run->results);
    for (guint g = 0; g < groups->len; g++) {
        const GPtrArray *results = groups->pdata[g];
        for (guint i = 0; i < results->len; i++)
            add_result(&writer, run, results->pdata[i], gate);
        g_autofree char *name = words_target(results->pdata[0]);
        end_suite(&writer, name);
    }
    if (!run->complete)
        add_case(&writer, NULL, NULL, CASE_ERROR, "the run is unfinished");
    return writer_finish(&writer);
}

static CaseState scenario_state(const ScenarioComparison *scenario)
{
    const ChangeKind kind = scenario_kind(scenario);
    if (kind == CHANGE_REGRESSED)
        return CASE_FAILURE;
    const MetricChange *ending = scenario_change(scenario, NULL);
    if (ending && ending->why == WHY_MAY_BE_CHANCE && leaks_or_fails(ending->new, NULL))
        return CASE_ERROR;
    return kind == CHANGE_REMOVED || kind == CHANGE_INCONCLUSIVE ||
                   scenario_result(scenario)->verdict == VERDICT_UNSUPPORTED
               ? CASE_SKIPPED
               : CASE_PASSED;
}

static void add_scenario(JunitWriter *writer, const ScenarioComparison *scenario)
{
    g_autoptr(Document) text = document_new(NULL);
    for (ChangeKind kind = CHANGE_REGRESSED; kind <= CHANGE_UNCHANGED; kind++)
        for (guint i = 0; i < scenario->changes->len; i++) {
            const MetricChange *change = &g_array_index(scenario->changes, MetricChange, i);
            if (change->kind != kind)
                continue;
            g_autofree char *sentence = words_change(change);
            document_text(text, TONE_PLAIN, "%s", sentence);
            change_add_notes(text, change);
        }
    if (scenario_kind(scenario) == CHANGE_REGRESSED)
        add_stack(text, scenario->new.result);
    g_autofree char *plain = document_plain_text(text);
    add_case(writer, scenario_result(scenario), NULL, scenario_state(scenario), plain);
}

char *junit_of_comparison(const Comparison *comparison)
{
    JunitWriter writer = writer_begin();
    for (guint d = 0; d < comparison->devices->len; d++) {
        const DeviceComparison *device = comparison->devices->pdata[d];
        for (guint s = 0; s < device->scenarios->len; s++)
            add_scenario(&writer, device->scenarios->pdata[s]);
        g_autofree char *name = words_device_comparison(device);
        end_suite(&writer, name);
    }
    g_auto(ComparisonSentences) sentences = words_comparison(comparison);
    for (char **lost = sentences.lost; *lost; lost++)
        add_case(&writer, NULL, NULL, CASE_ERROR, *lost);
    return writer_finish(&writer);
}

char *junit_of_error(const char *message)
{
    JunitWriter writer = writer_begin();
    add_case(&writer, NULL, NULL, CASE_ERROR, message);
    return writer_finish(&writer);
}
