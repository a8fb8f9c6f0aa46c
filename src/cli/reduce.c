#include "collect/reduce/reduce.h"
#include "cli/cli.h"

static char *output;

static const GOptionEntry own_options[] = {
    {NEW_RUN_OPTION(&output)},
    {JSON_OPTION},
    {0},
};

static bool reduce_main(Invocation *invocation, GError **error)
{
    char **arguments = invocation->arguments;
    if (g_strv_length(arguments) != 2)
        return fail(error, STATUS_BAD_INPUT,
                    "give a run and one of its scenarios; see `clleak reduce --help`");
    const Result *result = NULL;
    g_autoptr(Run) stored = choice_load(arguments[0], arguments[1], &result, error);
    g_autoptr(Run) run = stored ? reduce((RunResult){stored, result}, output, error) : NULL;
    return run && show_run(run, error);
}

const Command command_reduce = {
    .name = "reduce",
    .arguments = "RUN SCENARIO",
    .summary = "Shrink a leak or a crash to the few calls that cause it",
    .details =
        "It runs the result's scenario or command again, on the driver and with the environment\n"
        "that the run names: use it only on runs that you trust.",
    .example = "clleak reduce results/today my-app -o reduced",
    .options = {own_options, choice_options},
    .main = reduce_main,
};
