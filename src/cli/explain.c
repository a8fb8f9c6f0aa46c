#include "analysis/explain/reasons.h"
#include "base/files.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "collect/run/measure.h"
#include "present/explain/advice.h"
#include "present/explain/output.h"
#include "present/explain/suppressions.h"
#include "present/words.h"
#include "store/store.h"

#include <sys/stat.h>

static gboolean json;
static char *suppressions_path;
static char *output_dir;

/* FoundDriver. A machine without any is no error, unless the user asked for one. */
static GPtrArray *find_drivers(const Options *options, GError **error)
{
    if (options->drivers || options->devices)
        return drivers_choose(options, error);
    GPtrArray *drivers = drivers_choose(options, NULL);
    return drivers ? drivers : g_ptr_array_new();
}

/* Beside the driver that the log is from, or failing that the first. */
static Explanation *explain_beside_best(const Log *log, const GPtrArray *drivers)
{
    g_autoptr(Explanation) first =
        explanation_new(log, drivers->len > 0 ? drivers->pdata[0] : NULL);
    for (guint i = 1; i < drivers->len && !explanation_same_driver(first); i++) {
        g_autoptr(Explanation) other = explanation_new(log, drivers->pdata[i]);
        if (explanation_same_driver(other))
            return g_steal_pointer(&other);
    }
    return g_steal_pointer(&first);
}

static Run *measure_in_scratch(const Plan *plan, GError **error)
{
    g_autofree char *dir = make_temp_dir(error);
    if (!dir)
        return NULL;
    Run *run = measure(plan, dir, error);
    remove_tree(dir);
    return run;
}

static Run *measure_plan(const Plan *plan, GError **error)
{
    if (!output_dir)
        return measure_in_scratch(plan, error);
    g_autofree char *dir = store_create(output_dir, error);
    return dir ? measure(plan, dir, error) : NULL;
}

/* Leaves `run` NULL where there is no driver, or no record that a scenario could explain. */
static bool measure_needed(const Explanation *explanation, Options *options, Run **run,
                           GError **error)
{
    options->scenarios = explanation_scenarios(explanation);
    if (!explanation->found || !options->scenarios[0])
        return true;
    const Driver *driver = explanation->found->driver;
    g_strfreev(options->drivers);
    options->drivers = g_new0(char *, 2);
    options->drivers[0] = g_strconcat(driver->label, "=", driver->given, NULL);

    g_autoptr(Plan) plan = plan_new(options, error);
    *run = plan ? measure_plan(plan, error) : NULL;
    return *run && ((*run)->complete || fail(error, STATUS_UNABLE, "interrupted"));
}

static bool write_suppressions(const Explanation *explanation, GPtrArray *advice, GError **error)
{
    const Suppressions made = explanation_suppressions(explanation);
    g_autofree char *text = made.text;
    if (!text) {
        g_ptr_array_add(advice, g_strdup_printf("%s was not written: suppressions are made only "
                                                "from a log of the measured driver.",
                                                suppressions_path));
        return true;
    }
    g_autofree char *entries = words_counted(made.entries, "suppression");
    g_autofree char *left_out = words_counted(made.left_out, "one-time record");
    g_ptr_array_add(
        advice,
        g_strdup_printf("Wrote %s: run valgrind with --suppressions=%s. The file covers what this "
                        "log holds, which is the most when the driver's kernel cache was empty.",
                        entries, suppressions_path));
    if (made.left_out > 0)
        g_ptr_array_add(advice, g_strdup_printf("Left out %s whose suppression could also hide a "
                                                "leak. The driver's debug symbols would help.",
                                                left_out));
    return write_file(suppressions_path, text, -1, error);
}

static bool explain(const Log *log, Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = find_drivers(options, error);
    if (!drivers)
        return false;
    g_autoptr(Run) run = NULL;
    g_autoptr(Explanation) explanation = explain_beside_best(log, drivers);
    if (!measure_needed(explanation, options, &run, error))
        return false;
    explanation_judge(explanation, run);

    g_autoptr(GPtrArray) advice = explanation_advice(explanation, suppressions_path != NULL);
    if (suppressions_path && !write_suppressions(explanation, advice, error))
        return false;
    if (json)
        cli_print_json(explanation_to_json(explanation, advice));
    else
        explanation_print(stdout, explanation, advice);
    return true;
}

static bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool check_arguments(char **arguments, GError **error)
{
    if (g_strv_length(arguments) != 1)
        return fail(error, STATUS_BAD_INPUT, "give one valgrind log; see `clleak explain --help`");
    if (suppressions_path && same_file(suppressions_path, arguments[0]))
        return fail(error, STATUS_BAD_INPUT, "--suppressions would overwrite the log %s",
                    arguments[0]);
    return true;
}

static Status explain_main(char **argv)
{
    const GOptionEntry own_options[] = {
        {"suppressions", 0, 0, G_OPTION_ARG_FILENAME, &suppressions_path,
         "Write valgrind suppressions for the one-time records", "FILE"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_dir,
         "Keep the measurements as a run directory", "DIR"},
        cli_json_option(&json),
        {0},
    };
    const GOptionEntry *const tables[] = {own_options, measure_options, NULL};
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    g_auto(GStrv) arguments = cli_parse(&command_explain, argv, tables, &error);
    if (!arguments || !check_arguments(arguments, &error) || !options_take(&options, &error))
        return report_error(error);
    g_autoptr(Log) log = log_read(arguments[0], &error);
    return log && explain(log, &options, &error) ? STATUS_DONE : report_error(error);
}

const Command command_explain = {
    .name = "explain",
    .arguments = "VALGRIND_LOG",
    .summary = "Tell which records of a valgrind log are one-time, and which are leaks",
    .details =
        "Groups the loss records by OpenCL call and measures those calls on the log's driver.\n"
        "The best log comes from\n  valgrind " VALGRIND_FLAGS,
    .example = "clleak explain valgrind.log --suppressions opencl.supp",
    .main = explain_main,
};
