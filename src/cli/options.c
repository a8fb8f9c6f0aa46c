#include "cli/cli.h"

#include "collect/run/run.h"
#include "model/samples.h"

#include <math.h>
#include <string.h>

enum { MOST_JOBS = 1024, MOST_SECONDS = 366 * 24 * 3600 };

/* What needs no parsing goes straight into `plain`. */
static Options plain;
static struct {
    char **programs;
    char *time, *min_time, *iterations, *timeout, *max_memory, *jobs, *footprint;
    gboolean no_stacks, fresh_context;
} given;

#define DRIVER_OPTION                                                                              \
    "driver", 0, 0, ARG_TEXTS, &plain.drivers,                                                     \
        "An .icd file, library, vendors directory or install prefix; repeatable", "[NAME=]PATH"
#define ENV_OPTION                                                                                 \
    "env", 0, 0, ARG_TEXTS, &plain.env, "Set for the measured process, and recorded; repeatable",  \
        "NAME=VALUE"

const GOptionEntry driver_options[] = {{DRIVER_OPTION}, {ENV_OPTION}, {0}};

const GOptionEntry measure_options[] = {
    {DRIVER_OPTION},
    {"device", 0, 0, ARG_TEXTS, &plain.devices,
     "By index, part of the name, cpu, gpu or all; repeatable (default: the first)", "N|TEXT|all"},
    {ENV_OPTION},
    {"time", 0, 0, ARG_TEXT, &given.time,
     "The most that a measurement gets (default: 10; nightly, explore 60; watch no limit)",
     "SECONDS"},
    {"label", 0, 0, ARG_TEXT, &plain.label, "This host's name (default: a hash of the machine id)",
     "NAME"},
    {0},
};

const GOptionEntry scenario_options[] = {
    {"iterations", 'n', 0, ARG_TEXT, &given.iterations,
     "Exactly this many (default: clleak decides)", "N"},
    {"min-time", 0, 0, ARG_TEXT, &given.min_time,
     "The least that a scenario gets when clleak decides (nightly: 3)", "SECONDS"},
    {"no-stacks", 0, 0, ARG_FLAG, &given.no_stacks, "Do not find where leaks are allocated", NULL},
    {"fresh-context", 0, 0, ARG_FLAG, &given.fresh_context,
     "Set up and tear down in every iteration", NULL},
    {"programs", 0, 0, ARG_TEXTS, &given.programs, "Commands to repeat, one a line; repeatable",
     "FILE"},
    {"cflags", 0, 0, ARG_TEXT, &plain.cflags, "Compiler flags for your own scenarios", "FLAGS"},
    {"ldflags", 0, 0, ARG_TEXT, &plain.ldflags, "Linker flags for your own scenarios", "FLAGS"},
    {0},
};

const GOptionEntry worker_options[] = {
    {"timeout", 0, 0, ARG_TEXT, &given.timeout,
     "The longest without finishing an iteration (default: 60)", "SECONDS"},
    {"max-memory", 0, 0, ARG_TEXT, &given.max_memory,
     "Stop a worker that has grown by this much (default: up to 2G)", "SIZE"},
    {"jobs", 'j', 0, ARG_TEXT, &given.jobs, "Workers at once (default: one a core, one a GPU)",
     "N"},
    {0},
};

const GOptionEntry memory_options[] = {
    {"max-memory", 0, 0, ARG_TEXT, &given.max_memory,
     "End the program once a process has grown by this much", "SIZE"},
    {0},
};

const GOptionEntry source_options[] = {
    {"mine", 0, 0, ARG_TEXTS, &plain.mine,
     "Source under it is yours, so a leak is named by its line there; repeatable", "DIR"},
    {0},
};

const GOptionEntry footprint_options[] = {
    {"footprint", 0, 0, ARG_TEXT, &given.footprint,
     "A one-time cost that grew by more is a regression", "PERCENT"},
    {0},
};

bool options_take_count(const char *option, const char *text, guint64 most, guint64 *count,
                        GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, 1, most, count, NULL) ||
           fail(error, STATUS_BAD_INPUT,
                "%s takes a whole number from 1 to %" G_GUINT64_FORMAT ", not \"%s\"", option, most,
                text);
}

bool options_take_seconds(const char *option, const char *text, double *seconds, GError **error)
{
    if (!text)
        return true;
    char *end;
    *seconds = g_ascii_strtod(text, &end);
    return (!*end && *seconds >= 0.001 && *seconds <= MOST_SECONDS) ||
           fail(error, STATUS_BAD_INPUT, "%s takes seconds from 0.001 to %d, not \"%s\"", option,
                MOST_SECONDS, text);
}

static bool take_min_time(Options *options, GError **error)
{
    if (g_strcmp0(given.min_time, "0") != 0 &&
        !options_take_seconds("--min-time", given.min_time, &options->min_time, error))
        return false;
    if (options->min_time > 0 && options->iterations)
        return fail(error, STATUS_BAD_INPUT, "--min-time cannot go with --iterations");
    return !(options->time > 0 && options->min_time > options->time) ||
           fail(error, STATUS_BAD_INPUT, "--min-time is more than --time");
}

bool options_take_size(const char *option, const char *text, guint64 *bytes, GError **error)
{
    if (!text)
        return true;
    static const char prefixes[] = "KMGT";
    char *unit;
    double size = g_ascii_strtod(text, &unit);
    const char *prefix = *unit ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    if (prefix)
        size *= pow(1024, (double)(prefix - prefixes + 1));
    if (!g_regex_match_simple("^([KMGT]i?)?B?$", unit, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
        !(size >= 1 && size <= 0x1p53))
        return fail(error, STATUS_BAD_INPUT, "%s takes a size such as 512M or 2G, not \"%s\"",
                    option, text);
    *bytes = (guint64)size;
    return true;
}

static bool check_settings(char *const *settings, GError **error)
{
    for (; settings && *settings; settings++)
        if (!strchr(*settings, '=') || **settings == '=')
            return fail(error, STATUS_BAD_INPUT, "--env takes NAME=VALUE, not \"%s\"", *settings);
    return true;
}

/* A directory of --mine need not exist, since the program may have been compiled on another
 * machine. */
static void take_mine(char **dirs)
{
    for (; dirs && *dirs; dirs++) {
        g_autofree char *dir = *dirs;
        if (!g_file_test(dir, G_FILE_TEST_IS_DIR))
            notice("--mine: %s is no directory on this machine", dir);
        *dirs = g_canonicalize_filename(dir, NULL);
    }
}

static bool take_footprint(double *percent, GError **error)
{
    char *end = NULL;
    *percent = given.footprint ? g_ascii_strtod(given.footprint, &end) : NAN;
    return !end || (end != given.footprint && *percent >= 0 && (!*end || g_str_equal(end, "%"))) ||
           fail(error, STATUS_BAD_INPUT, "--footprint takes a percentage such as 25, not \"%s\"",
                given.footprint);
}

bool options_take(const Command *command, Invocation *invocation, GError **error)
{
    take_mine(plain.mine);
    Options *options = &invocation->options;
    options_copy(options, &plain);
    options->no_stacks = given.no_stacks;
    options->fresh_context = given.fresh_context;
    invocation->has_min_time = given.min_time != NULL;
    return options_take_count("--iterations", given.iterations, MOST_ITERATIONS,
                              &options->iterations, error) &&
           options_take_count("--jobs", given.jobs, MOST_JOBS, &options->jobs, error) &&
           options_take_seconds("--time", given.time, &options->time, error) &&
           take_min_time(options, error) &&
           options_take_seconds("--timeout", given.timeout, &options->timeout, error) &&
           options_take_size("--max-memory", given.max_memory, &options->max_memory, error) &&
           check_settings(plain.env, error) && gate_take(command, invocation, error) &&
           known_take(error) && take_footprint(&invocation->footprint_limit, error);
}

bool options_take_scenarios(Invocation *invocation, char *const *words, GError **error)
{
    Options *options = &invocation->options;
    char *const *argv = invocation->argv;
    while (*argv && !g_str_equal(*argv, "--"))
        argv++;
    char *const *command = *argv ? argv + 1 : argv;
    const guint all = g_strv_length((char **)words), own = g_strv_length((char **)command);
    options->scenarios = g_new0(char *, all + 1);
    for (guint i = 0; i + own < all; i++)
        options->scenarios[i] = g_strdup(words[i]);
    return (own <= all || fail(error, STATUS_BAD_INPUT, "an argument is missing before --")) &&
           programs_take(options, given.programs, command, error);
}
