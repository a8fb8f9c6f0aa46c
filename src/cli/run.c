#include "collect/run/run.h"
#include "cli/cli.h"
#include "store/store.h"

enum { MOST_REPEATS = 10000 };

static gboolean json, bisects;
static char *output, *repeat;

static Run *run_scenarios(char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A new directory for the run (default: results/<UTC time>)", "DIR"},
        {"repeat", 0, 0, G_OPTION_ARG_FILENAME, &repeat,
         "Measure each scenario this often, and count its failures", "N"},
        {"bisect", 0, 0, G_OPTION_ARG_NONE, &bisects,
         "Exit as `git bisect run` expects: 1 on a fault, and 125 where it cannot tell", NULL},
        cli_json_option(&json),
        {0},
    };
    const GOptionEntry *const tables[] = {measure_options,
                                          scenario_options,
                                          worker_options,
                                          source_options,
                                          gate_options,
                                          known_options,
                                          export_options,
                                          own,
                                          NULL};
    g_auto(GStrv) scenarios = cli_parse(&command_run, argv, tables, error);
    g_auto(Options) options = {0};
    if (!scenarios || !options_take(&options, error) ||
        !options_take_scenarios(&options, argv, scenarios, error))
        return NULL;
    if (!options_take_count("--repeat", repeat, MOST_REPEATS, &options.repeat, error))
        return NULL;
    if (bisects)
        options_gate_faults_by_default();
    g_autoptr(Plan) plan = plan_new(&options, error);
    g_autofree char *dir = plan ? store_create(output, error) : NULL;
    return dir ? measure(plan, dir, error) : NULL;
}

/* A commit is good only if every scenario got far enough to show that. */
static Status check_all_answered(const Run *run)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        const bool may_hide_leak =
            result->verdict == VERDICT_INCONCLUSIVE && gate_is_on_leaks(options_gate());
        if (may_hide_leak ||
            (result->verdict >= VERDICT_UNSUPPORTED && !result->failure_is_known)) {
            notice("this commit is skipped, since the verdict of %s is %s", result->scenario,
                   verdict_names[result->verdict]);
            return STATUS_UNABLE;
        }
    }
    return STATUS_DONE;
}

static Status run_and_gate(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = run_scenarios(argv, &error);
    if (!run || !show_run(run, json, &error) || !measure_check(run, &error))
        return exports_report_error(error);
    if (!exports_write_run(run, &error))
        return report_error(error);
    const Status status = options_gate_status(run);
    return bisects && status == STATUS_DONE ? check_all_answered(run) : status;
}

static Status run_main(char **argv)
{
    const Status status = run_and_gate(argv);
    return bisects && status > STATUS_GATE_FAILED ? STATUS_SKIP_COMMIT : status;
}

const Command command_run = {
    .name = "run",
    .arguments = "[SCENARIO...] [-- COMMAND ARG...]",
    .summary = "Measure scenarios on drivers, and print the verdicts",
    .details =
        "A SCENARIO is a name, a glob, `all`, or your own .c or .cpp file. It can also be any\n"
        "program, as an executable or a source file: its main is repeated. The default is\n"
        "platform context build enqueue buffer lifecycle, on each installed driver.",
    .example = "clleak run build 'buffer*' --driver /etc/OpenCL/vendors/pocl.icd --fail-on leak",
    .main = run_main,
};
