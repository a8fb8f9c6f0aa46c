#include "cli/cli.h"
#include "cli/exports.h"
#include "cli/known.h"
#include "cli/options.h"
#include "cli/show.h"
#include "collect/run/measure.h"
#include "store/store.h"

static gboolean json;
static char *output;

static Run *run_scenarios(char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A new directory for the run (default: results/<UTC time>)", "DIR"},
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
    if (!scenarios || !options_take(&options, error))
        return NULL;
    options.scenarios = g_steal_pointer(&scenarios);
    g_autoptr(Plan) plan = plan_new(&options, error);
    g_autofree char *dir = plan ? store_create(output, error) : NULL;
    return dir ? measure(plan, dir, error) : NULL;
}

static Status run_main(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = run_scenarios(argv, &error);
    if (!run || !show_run(run, json, &error) || !measure_check(run, &error))
        return exports_report_error(error);
    if (!exports_write_run(run, &error))
        return report_error(error);
    return options_gate_status(run);
}

const Command command_run = {
    .name = "run",
    .arguments = "[SCENARIO...]",
    .summary = "Measure scenarios on drivers, and print the verdicts",
    .details = "A SCENARIO is a name, a glob, `all`, or your own .c or .cpp file. The default is\n"
               "platform context build enqueue buffer lifecycle, on each installed driver.",
    .example = "clleak run build 'buffer*' --driver /etc/OpenCL/vendors/pocl.icd --fail-on leak",
    .main = run_main,
};
