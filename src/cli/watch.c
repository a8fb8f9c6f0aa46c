#include "collect/watch/watch.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/show.h"
#include "store/store.h"

static gboolean json, no_stacks;
static char *output, *per;

static Run *watch_command(char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"per", 0, 0, G_OPTION_ARG_FILENAME, &per,
         "The OpenCL call that marks an iteration (default: clleak picks one)", "FUNCTION"},
        {"no-stacks", 0, 0, G_OPTION_ARG_NONE, &no_stacks,
         "Do not find where the heap grows, which makes malloc cheaper", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A new directory for the run (default: results/<UTC time>)", "DIR"},
        cli_json_option(&json),
        {0},
    };
    const GOptionEntry *const tables[] = {measure_options, gate_options, own, NULL};
    g_auto(GStrv) command = cli_parse(&command_watch, argv, tables, error);
    g_auto(Options) options = {0};
    if (!command || !options_take_for_watch(&options, error))
        return NULL;
    options.no_stacks = no_stacks;
    const WatchOrder order = {command, &options, per ? call_by_name(per) : IN_APPLICATION, output,
                              json};
    if (!command[0])
        fail(error, STATUS_BAD_INPUT, "watch needs a command: clleak watch -- ./app");
    else if (per && order.per == IN_APPLICATION)
        fail(error, STATUS_BAD_INPUT,
             "--per takes an OpenCL call such as clEnqueueNDRangeKernel, not \"%s\"", per);
    else
        return watch(&order, error);
    return NULL;
}

static Status watch_main(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = watch_command(argv, &error);
    for (guint i = 0; run && i < run->results->len; i++)
        word_findings(run->results->pdata[i]);
    if (run && !json)
        putchar('\n'); /* after the program's own output */
    if (!run || !show_run(run, json, &error))
        return report_error(error);
    if (!run->complete) {
        notice("interrupted before every driver had its turn");
        return STATUS_UNABLE;
    }
    return options_gate_fails(run) ? STATUS_GATE_FAILED : STATUS_DONE;
}

const Command command_watch = {
    .name = "watch",
    .arguments = "-- COMMAND...",
    .summary = "Measure an unmodified application, and say whose leak it has",
    .details =
        "Each process that calls OpenCL gets a result. --time or Ctrl-C ends a server.\n"
        "With --driver or --device the program is run once for each driver chosen, and sees\n"
        "only what was chosen. Without them it sees every device, as usual.",
    .example = "clleak watch --fail-on leak -- ./app input.dat",
    .main = watch_main,
};
