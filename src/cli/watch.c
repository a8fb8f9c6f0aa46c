#include "collect/watch/watch.h"
#include "cli/cli.h"
#include "present/words.h"
#include "store/store.h"

static const double STATUS_SECONDS = 0.5;

static gboolean json, no_stacks;
static char *output, *per, *pid;

static void show_status(const WatchStatus *status)
{
    static double shown_at;
    if (status && status->seconds < shown_at + STATUS_SECONDS)
        return;
    shown_at = status ? status->seconds : 0;
    g_autofree char *text = status ? words_watch_status(status) : NULL;
    status_line_show(text);
}

static Run *watch_running(const WatchOrder *order, GError **error)
{
    guint64 number;
    if (order->command[0] || per || order->options->drivers || order->options->devices ||
        order->options->env)
        fail(error, STATUS_BAD_INPUT, "--pid takes no command, --per, --driver, --device or --env");
    else if (!g_ascii_string_to_unsigned(pid, 10, 1, G_MAXINT, &number, NULL))
        fail(error, STATUS_BAD_INPUT, "--pid takes the id of a process, not \"%s\"", pid);
    else
        return watch_process(order, (int)number, error);
    return NULL;
}

static Run *watch_command(char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"pid", 0, 0, G_OPTION_ARG_FILENAME, &pid,
         "Sample a running process from outside, in place of a command", "PID"},
        {"per", 0, 0, G_OPTION_ARG_FILENAME, &per,
         "The OpenCL call that marks an iteration (default: clleak picks one)", "FUNCTION"},
        {"no-stacks", 0, 0, G_OPTION_ARG_NONE, &no_stacks,
         "Do not find where the heap grows, which makes malloc cheaper", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A new directory for the run (default: results/<UTC time>)", "DIR"},
        cli_json_option(&json),
        {0},
    };
    const GOptionEntry *const tables[] = {measure_options, memory_options,
                                          source_options,  gate_options,
                                          known_options,   own,
                                          export_options,  NULL};
    g_auto(GStrv) command = cli_parse(&command_watch, argv, tables, error);
    g_auto(Options) options = {0};
    if (!command || !options_take_for_watch(&options, error))
        return NULL;
    options.no_stacks = no_stacks;
    const WatchOrder order = {command, &options, per ? call_by_name(per) : IN_APPLICATION,
                              output,  json,     show_status};
    if (pid)
        return watch_running(&order, error);
    if (!command[0])
        fail(error, STATUS_BAD_INPUT, "watch needs a command: clleak watch -- ./app");
    else if (per && order.per == IN_APPLICATION)
        fail(error, STATUS_BAD_INPUT,
             "--per takes an OpenCL call such as clEnqueueNDRangeKernel, not \"%s\"", per);
    else
        return watch(&order, error);
    return NULL;
}

/* A process that left no record is an error, with or without a gate. */
static bool check_all_seen(const Run *run, GError **error)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (result->watched->problem && !result->samples)
            return fail(error, STATUS_UNABLE, "%s: %s", result->scenario, result->watched->problem);
    }
    return run->complete || fail(error, STATUS_UNABLE, "the run is partial");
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
        return exports_report_error(error);
    if (!exports_write_run(run, &error) || !check_all_seen(run, &error))
        return report_error(error);
    return options_gate_status(run);
}

const Command command_watch = {
    .name = "watch",
    .arguments = "-- COMMAND... | --pid PID",
    .summary = "Measure an unmodified application, and say whose leak it has",
    .details =
        "Each process that calls OpenCL gets a result. --time or Ctrl-C ends a server.\n"
        "With --driver or --device the program is run once for each driver chosen, and sees\n"
        "only what was chosen. Without them it sees every device, as usual.",
    .example = "clleak watch --fail-on leak -- ./app input.dat",
    .main = watch_main,
};
