#include "analysis/explain/explain.h"
#include "cli/cli.h"
#include "collect/leak_report.h"
#include "collect/run/run.h"
#include "present/explain/explain.h"
#include "store/store.h"

#include <sys/stat.h>

static char *suppressions_path;
static char *output_dir;

static const GOptionEntry own_options[] = {
    {"suppressions", 0, 0, ARG_TEXT, &suppressions_path,
     "Write suppressions for the one-time records", "FILE"},
    {"output", 'o', 0, ARG_TEXT, &output_dir, "Keep the measurements as a run directory", "DIR"},
    {JSON_OPTION},
    {0},
};

/* FoundDriver. A machine without any is no error, unless the user asked for one. */
static GPtrArray *find_drivers(const Options *options, GError **error)
{
    if (options->drivers || options->devices)
        return drivers_choose(options, error);
    GPtrArray *drivers = drivers_choose(options, NULL);
    return drivers ? drivers : g_ptr_array_new();
}

static bool show(const Explanation *explanation, GError **error)
{
    SuppressionFile file = {0};
    if (suppressions_path)
        file = explanation_suppressions(explanation, suppressions_path);
    g_autofree char *text = file.text;
    if (text && !write_file(file.path, text, -1, error))
        return false;
    g_autoptr(GPtrArray) advice = explanation_advice(explanation, file.path ? &file : NULL);
    g_autoptr(Document) document = explanation_document(explanation, advice);
    cli_print(document, wants_json
                            ? store_explanation_json(explanation, advice, record_finding_words)
                            : NULL);
    return true;
}

static bool explain(LeakReport *report, Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = find_drivers(options, error);
    g_autoptr(GPtrArray) catalogue = drivers ? scenarios_catalogue(options, error) : NULL;
    if (!catalogue)
        return false;
    Explanation explanation = {report, catalogue, report_choose_driver(report, drivers), NULL};
    g_autoptr(Run) measured = NULL;
    if (!report_measure_driver(&explanation, options, output_dir, &measured, error))
        return false;
    explanation.measured = measured;
    explanation_judge(&explanation);
    return show(&explanation, error);
}

static bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool explain_main(Invocation *invocation, GError **error)
{
    if (g_strv_length(invocation->arguments) != 1)
        return fail(error, STATUS_BAD_INPUT,
                    "give one valgrind log or sanitizer report; see `clleak explain --help`");
    const char *log = invocation->arguments[0];
    if (suppressions_path && same_file(suppressions_path, log))
        return fail(error, STATUS_BAD_INPUT, "--suppressions would overwrite the log %s", log);
    g_autoptr(LeakReport) report = leak_report_read(log, error);
    return report && explain(report, &invocation->options, error);
}

const Command command_explain = {
    .name = "explain",
    .arguments = "LOG",
    .summary = "Tell which records of a valgrind or sanitizer log are one-time, and which leak",
    .details =
        "Groups the loss records by OpenCL call and measures those calls on the log's driver.\n"
        "The best log comes from\n  valgrind " VALGRIND_FLAGS
        "\nor from a program built with -fsanitize=address and run with\n  " SANITIZER_OPTIONS,
    .example = "clleak explain valgrind.log --suppressions opencl.supp",
    .options = {own_options, measure_options},
    .main = explain_main,
};
