#include "collect/explore/explore.h"
#include "cli/cli.h"
#include "model/samples.h"

enum { DEFAULT_SECONDS = 60 };

static char *output, *seed, *sequences, *iterations;

static const GOptionEntry own_options[] = {
    {"seed", 0, 0, ARG_TEXT, &seed, "Which sequences to generate (default: a new one)", "N"},
    {"sequences", 0, 0, ARG_TEXT, &sequences,
     "Search this many sequences, in place of --time seconds", "N"},
    {"iterations", 'n', 0, ARG_TEXT, &iterations,
     "Measure each suspect this many times (default: clleak decides)", "N"},
    {NEW_RUN_OPTION(&output)},
    {JSON_OPTION},
    {0},
};

static bool explore_main(Invocation *invocation, GError **error)
{
    Options *options = &invocation->options;
    if (invocation->arguments[0])
        return fail(error, STATUS_BAD_INPUT, "explore makes its own scenarios, and takes no \"%s\"",
                    invocation->arguments[0]);
    guint64 number = g_random_int();
    if (seed && !g_ascii_string_to_unsigned(seed, 10, 0, G_MAXUINT32, &number, NULL))
        return fail(error, STATUS_BAD_INPUT, "--seed takes a whole number from 0 to %u, not \"%s\"",
                    G_MAXUINT32, seed);
    Budget budget = {.seconds = options->time > 0 || sequences ? options->time : DEFAULT_SECONDS};
    budget.is_bounded = budget.seconds > 0;
    if (!options_take_count("--sequences", sequences, G_MAXUINT32, &budget.sequences, error) ||
        !options_take_count("--iterations", iterations, MOST_ITERATIONS, &options->iterations,
                            error))
        return false;

    const ExploreOrder order = {options, budget, (guint32)number, output, options->iterations};
    g_autoptr(Run) run = explore(&order, error);
    return run && gate_conclude(invocation, run, NULL, error);
}

const Command command_explore = {
    .name = "explore",
    .arguments = "",
    .summary = "Generate sequences of calls, and report those that leak, crash or hang",
    .details =
        "It searches for up to --time seconds, 60 by default, and shrinks each suspect. It\n"
        "then measures those as `run` would, and keeps one result and one scenario file for\n"
        "each cause. It ends within 1.5 times --time, and lists the suspects that are left.",
    .example = "clleak explore --driver /etc/OpenCL/vendors/pocl.icd --time 120 --seed 7",
    .options = {measure_options, worker_options, gate_options, known_options, export_options,
                own_options},
    .main = explore_main,
};
