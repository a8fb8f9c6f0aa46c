#include "analysis/blame/blame.h"
#include "analysis/judge.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/show.h"
#include "present/run/report.h"
#include "store/csv/read.h"
#include "store/store.h"

static Run *analyze_run(const char *path, GError **error)
{
    g_autoptr(Run) run = load_run(path, error);
    for (guint i = 0; run && i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        if (!result->samples)
            continue;
        g_autoptr(Samples) samples = store_load_samples(run, result, error);
        if (!samples)
            return NULL;
        if (result->watched && !result->evidence) {
            notice("%s: shown as stored, since an older clleak did not store all that a watched "
                   "program's verdict rests on",
                   result->scenario);
            continue;
        }
        judge(result, samples);
        blame_assign(result, run);
        word_findings(result);
    }
    if (run)
        find_causes(run);
    return g_steal_pointer(&run);
}

/* A log that starts late has seen only the iterations since its first row. */
static guint64 iterations_before(const Samples *samples)
{
    const double *at = (const double *)samples->iterations->data;
    return samples->iterations->len > 1 && at[0] > at[1] - at[0] ? (guint64)at[0] : 0;
}

static Result *analyze_log(const char *path, GError **error)
{
    g_auto(LogNotes) notes = {0};
    g_autoptr(Samples) samples = csv_read_log(path, &notes, error);
    if (!samples)
        return NULL;
    if (!notes.counter)
        notice("%s: no column is named \"iteration\", so each row counts as one", path);
    else if (g_ascii_strcasecmp(notes.counter, "iteration") != 0)
        notice("%s: column \"%s\" counts the iterations", path, notes.counter);
    if (notes.left_out)
        notice("%s: not fitted: %s", path, notes.left_out);

    Result *result = result_new();
    result->scenario = g_strdup(path);
    result->samples = g_strdup(path);
    result->stop_reason = STOP_ITERATIONS;
    judge(result, samples);
    result->iterations -= iterations_before(samples);
    return result;
}

static Run *analyze_logs(char *const *paths, GError **error)
{
    g_autoptr(Run) run = run_new();
    run->complete = true;
    for (; *paths; paths++) {
        Result *result = analyze_log(*paths, error);
        if (!result)
            return NULL;
        blame_assign(result, run);
        g_ptr_array_add(run->results, result);
    }
    return g_steal_pointer(&run);
}

static bool names_a_run(const char *path)
{
    return store_is_run(path) || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static Run *analyze(char *const *paths, GError **error)
{
    bool any_run = false;
    for (char *const *path = paths; *path; path++)
        any_run = any_run || names_a_run(*path);
    if (!paths[0] || (any_run && paths[1])) {
        fail(error, STATUS_BAD_INPUT,
             "analyze takes CSV files, or one run; see `clleak analyze --help`");
        return NULL;
    }
    return any_run ? analyze_run(paths[0], error) : analyze_logs(paths, error);
}

static Status analyze_main(char **argv)
{
    gboolean json = FALSE;
    const GOptionEntry own[] = {cli_json_option(&json), {0}};
    const GOptionEntry *const tables[] = {gate_options, own, NULL};
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    g_auto(GStrv) paths = cli_parse(&command_analyze, argv, tables, &error);
    g_autoptr(Run) run = paths && options_take(&options, &error) ? analyze(paths, &error) : NULL;
    if (!run)
        return report_error(error);
    if (json)
        cli_print(NULL, store_run_json(run));
    else
        report_table(stdout, run);
    return options_gate_fails(run) ? STATUS_GATE_FAILED : STATUS_DONE;
}

const Command command_analyze = {
    .name = "analyze",
    .arguments = "CSV...|RUN",
    .summary = "Fit any memory log, or a stored run's samples again",
    .details = "A log is a CSV file with a header and a row per sample. A column named\n"
               "\"iteration\" says when each was taken; without one, each row is an iteration.\n"
               "Every other column of numbers is fitted, except times and the like.\n"
               "Nothing is written, and a run stays as it is.",
    .example = "clleak analyze memory.csv --fail-on leak",
    .main = analyze_main,
};
