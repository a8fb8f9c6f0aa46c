#include "analysis/ticket/ticket.h"

#include "model/samples.h"
#include "model/vendors.h"

#include <math.h>

enum {
    FEWEST_ITERATIONS = 64,
    FEWEST_NEAR_A_LIMIT = 16,
    LONG_RUN_FACTOR = 4, /* times the measured length, for what comes only now and then */
    MOST_SPARE_ITERATIONS = 20000,
    SPARE_SECONDS = 5,
    OTHER_LIMIT = 2048, /* for a count whose limit differs from system to system */
    LONGEST_TIMEOUT = 24 * 60 * 60,
};

/* The slowest growth that counts is a share of the measured rate, or else one of the others. */
static const double LEAST_SHARE_OF_RATE = 0.25;
static const double LEAST_HEAP_RATE = 4; /* an eighth of glibc's smallest block */
static const double LEAST_BYTES_RATE = 256, LEAST_COUNT_RATE = 0.01;

/* What a reproducer may leak: in iterations that it could do without, and in all. */
static const double SPARE_BYTES = 256.0 * 1024 * 1024, MOST_BYTES = 2048.0 * 1024 * 1024;
static const double SHARE_OF_EXHAUSTED_RUN = 0.75;

static const MetricInfo *metric_to_read(const Result *result)
{
    const Metric *headline = result_headline(result);
    const MetricInfo *info = headline ? metric_info(headline->name) : NULL;
    return info && info < metric_table + METRICS && info->fitted && !info->informational
               ? info
               : &metric_table[METRIC_HEAP];
}

static double least_rate(const Metric *metric, const MetricInfo *info)
{
    const bool heap = info == &metric_table[METRIC_HEAP];
    const double share = metric ? metric->fit.rate * LEAST_SHARE_OF_RATE : NAN;
    if (share > 0)
        return heap ? fmin(share, LEAST_HEAP_RATE) : share;
    if (heap)
        return LEAST_HEAP_RATE;
    return info->unit == UNIT_BYTES ? LEAST_BYTES_RATE : LEAST_COUNT_RATE;
}

/* Steps need a longer run than a line, since each of three spans must hold one. */
static double iterations_needed(const Result *result, const Metric *metric)
{
    const Shape shape = metric ? metric->fit.shape : SHAPE_UNKNOWN;
    const double factor = shape == SHAPE_STAIRS || shape == SHAPE_SPARSE ? LONG_RUN_FACTOR
                          : shape == SHAPE_LINEAR                        ? 1
                                                                         : 2;
    const double needed = fmax(factor * result->iterations, FEWEST_ITERATIONS);
    return metric ? fmax(needed, fmax(metric->fit.needs, LONG_RUN_FACTOR * metric->fit.settled_at))
                  : needed;
}

/* The iterations after which the leaks have taken `bytes`, or come close to a limit of Linux. */
static double iterations_affordable(const Result *result, double bytes)
{
    double most = MOST_ITERATIONS;
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        const MetricInfo *info = metric_info(metric->name);
        const double limit = info && info->usual_limit > 0 ? info->usual_limit : OTHER_LIMIT;
        const double room = metric->unit == UNIT_BYTES ? bytes : limit / 2;
        if (metric->fit.rate > 0 && !metric->informational)
            most = fmin(most, room / metric->fit.rate);
    }
    return most;
}

static double iterations_spare(const Result *result)
{
    const double in_time = SPARE_SECONDS * result->iterations / result->seconds;
    return in_time > 0 ? fmin(fmin(in_time, MOST_SPARE_ITERATIONS),
                              iterations_affordable(result, SPARE_BYTES))
                       : 0;
}

static double iterations_for_leak(const Result *result, const Metric *metric)
{
    double count = fmax(iterations_needed(result, metric), iterations_spare(result));
    count = fmin(count, iterations_affordable(result, MOST_BYTES));
    if (result->stop_reason == STOP_EXHAUSTED)
        count = fmin(count, SHARE_OF_EXHAUSTED_RUN * result->iterations);
    return fmax(count, FEWEST_NEAR_A_LIMIT);
}

/* A failure may be a race, so it gets several times as long as it took. */
static double iterations_for_failure(const Result *result)
{
    const double took = fmax(result->iterations, result->failure ? result->failure->iteration : 0);
    const double count =
        fmax(fmax(LONG_RUN_FACTOR * took, result->cases), iterations_spare(result));
    return fmin(fmax(count, FEWEST_ITERATIONS), MOST_ITERATIONS);
}

static unsigned timeout(const Run *run, const Result *result)
{
    const double given = fmin(ceil(run->options.timeout), LONGEST_TIMEOUT);
    if (!(run->options.timeout > 0))
        return DEFAULT_TIMEOUT;
    return result->verdict == VERDICT_TIMEOUT ? given : fmax(given, DEFAULT_TIMEOUT);
}

ReproSettings repro_settings(const Run *run, const Result *result)
{
    ReproSettings settings = {
        .error_code =
            result->verdict == VERDICT_ERROR && result->failure ? result->failure->error_code : 0,
        .timeout = timeout(run, result),
        .fresh_context = g_strcmp0(result->variant, "fresh-context") == 0,
    };
    if (verdict_is_failure(result->verdict)) {
        settings.iterations = iterations_for_failure(result);
        return settings;
    }
    settings.metric = metric_to_read(result);
    const Metric *metric = result_metric(result, settings.metric->name);
    settings.least_rate = least_rate(metric, settings.metric);
    settings.iterations = iterations_for_leak(result, metric);
    return settings;
}

static void add_flags(GStrvBuilder *command, const char *flags)
{
    g_auto(GStrv) words = NULL;
    if (flags && g_shell_parse_argv(flags, NULL, &words, NULL))
        for (char **word = words; *word; word++)
            g_strv_builder_add(command, *word);
}

char **repro_build_command(const Repro *repro, const Run *run, const Result *result)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, g_str_has_suffix(repro->file_name, ".c") ? "cc" : "c++");
    add_flags(command, result->own_scenario
                           ? options_compiler_flags(&run->options, repro->file_name)
                           : NULL);
    g_strv_builder_add(command, repro->file_name);
    g_strv_builder_add(command, "-lOpenCL");
    add_flags(command, result->own_scenario ? run->options.ldflags : NULL);
    if (g_regex_match_simple("^\\s*#\\s*include\\s*<(math|tgmath|complex)\\.h>", repro->text,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        g_strv_builder_add(command, "-lm");
    return g_strv_builder_end(command);
}

/* The measured process had clleak's own value for such a variable, not the inherited one. */
static bool is_overridden(const char *setting)
{
    for (const Vendor *vendor = vendors; vendor->name; vendor++)
        if (vendor->cache_variable &&
            g_environ_getenv((char *[]){(char *)setting, NULL}, vendor->cache_variable))
            return true;
    return g_str_has_prefix(setting, "OCL_ICD_") ||
           g_str_has_prefix(setting, "OPENCL_VENDOR_PATH=");
}

/* A later value of a variable replaces an earlier one. */
static char **add_settings(char **kept, char *const *settings, bool inherited)
{
    for (; settings && *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);
        if (g_regex_match_simple("^\\w+=", *settings, G_REGEX_RAW, 0) &&
            !(inherited && is_overridden(*settings)))
            kept = g_environ_setenv(kept, parts[0], parts[1], TRUE);
    }
    return kept;
}

char **repro_environment(const Run *run)
{
    char **inherited = add_settings(g_new0(char *, 1), run->environment, true);
    return add_settings(inherited, run->options.env, false);
}
