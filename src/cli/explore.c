#include "collect/explore/explore.h"
#include "cli/cli.h"
#include "model/samples.h"

enum { DEFAULT_SECONDS = 60 };

static gboolean json;
static char *output, *seed, *sequences, *iterations;

static Run *explore_drivers(char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed,
         "Which sequences to generate (default: a new one)", "N"},
        {"sequences", 0, 0, G_OPTION_ARG_FILENAME, &sequences,
         "Search this many sequences, in place of --time seconds", "N"},
        {"iterations", 'n', 0, G_OPTION_ARG_FILENAME, &iterations,
         "Measure each suspect this many times (default: clleak decides)", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A new directory for the run (default: results/<UTC time>)", "DIR"},
        cli_json_option(&json),
        {0},
    };
    const GOptionEntry *const tables[] = {
        measure_options, worker_options, gate_options, known_options, export_options, own, NULL};
    g_auto(GStrv) words = cli_parse(&command_explore, argv, tables, error);
    g_auto(Options) options = {0};
    if (!words || !options_take(&options, error))
        return NULL;
    guint64 number = g_random_int();
    Budget budget = {.seconds = options.time > 0 || sequences ? options.time : DEFAULT_SECONDS};
    budget.is_bounded = budget.seconds > 0;
    if (words[0])
        fail(error, STATUS_BAD_INPUT, "explore makes its own scenarios, and takes no \"%s\"",
             words[0]);
    else if (seed && !g_ascii_string_to_unsigned(seed, 10, 0, G_MAXUINT32, &number, NULL))
        fail(error, STATUS_BAD_INPUT, "--seed takes a whole number from 0 to %u, not \"%s\"",
             G_MAXUINT32, seed);
    else if (options_take_count("--sequences", sequences, G_MAXUINT32, &budget.sequences, error) &&
             options_take_count("--iterations", iterations, MOST_ITERATIONS, &options.iterations,
                                error))
        return explore(
            &(ExploreOrder){&options, budget, (guint32)number, output, options.iterations}, error);
    return NULL;
}

static Status explore_main(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = explore_drivers(argv, &error);
    if (!run || !show_run(run, json, &error) ||
        !(run->complete ||
          fail(&error, STATUS_UNABLE, "interrupted; the run has what was found until then")))
        return exports_report_error(error);
    if (!exports_write_run(run, &error))
        return report_error(error);
    return options_gate_status(run);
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
    .main = explore_main,
};
