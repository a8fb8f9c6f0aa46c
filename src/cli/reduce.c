#include "collect/reduce/reduce.h"
#include "cli/cli.h"

static char *output;
static gboolean json;

static bool reduce_and_show(char **arguments, GError **error)
{
    if (g_strv_length(arguments) != 2)
        return fail(error, STATUS_BAD_INPUT,
                    "give a run and one of its scenarios; see `clleak reduce --help`");
    const Result *result = NULL;
    g_autoptr(Run) stored = choice_load(arguments[0], arguments[1], &result, error);
    g_autoptr(Run) run = stored ? reduce((RunResult){stored, result}, output, error) : NULL;
    return run && show_run(run, json, error);
}

static Status reduce_main(char **argv)
{
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A new directory for the run (default: results/<UTC time>)", "DIR"},
        cli_json_option(&json),
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = cli_parse(
        &command_reduce, argv, (const GOptionEntry *const[]){own, choice_options, NULL}, &error);
    return arguments && reduce_and_show(arguments, &error) ? STATUS_DONE : report_error(error);
}

const Command command_reduce = {
    .name = "reduce",
    .arguments = "RUN SCENARIO -o DIR",
    .summary = "Shrink a leak or a crash to the few calls that cause it",
    .details =
        "It runs the result's scenario or command again, on the driver and with the environment\n"
        "that the run names: use it only on runs that you trust.",
    .example = "clleak reduce results/today my-app -o reduced",
    .main = reduce_main,
};
