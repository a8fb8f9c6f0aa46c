#include "present/ticket/settings.h"

#include "model/samples.h"

#include <math.h>

enum {
    FEWEST_ITERATIONS = 64,
    FEWEST_NEAR_A_LIMIT = 16,
    MOST_SPARE_ITERATIONS = 20000,
    SPARE_SECONDS = 5,
    OTHER_LIMIT = 2048, /* for a count whose limit differs from system to system */
    LONGEST_TIMEOUT = 24 * 60 * 60,
};

/* An eighth of glibc's smallest block. */
static const double LEAST_HEAP_RATE = 4;

static const MetricInfo *metric_to_read(const Result *result)
{
    const Metric *headline = result_headline(result);
    const MetricInfo *info = headline ? metric_info(headline->name) : NULL;
    return info && info->fitted && !info->informational ? info : &metric_table[METRIC_HEAP];
}

static double least_rate(const Metric *metric, const MetricInfo *info)
{
    const bool heap = info == &metric_table[METRIC_HEAP];
    const double quarter = metric ? metric->fit.rate / 4 : NAN;
    if (quarter > 0)
        return heap ? fmin(quarter, LEAST_HEAP_RATE) : quarter;
    if (heap)
        return LEAST_HEAP_RATE;
    return info->unit == UNIT_BYTES ? 256 : 0.01;
}

/* Steps need a longer run than a line, since each of three spans must hold one. */
static double iterations_needed(const Result *result, const Metric *metric)
{
    const Shape shape = metric ? metric->fit.shape : SHAPE_UNKNOWN;
    const double factor = shape == SHAPE_STAIRS || shape == SHAPE_SPARSE ? 4
                          : shape == SHAPE_LINEAR                        ? 1
                                                                         : 2;
    const double needed = fmax(factor * result->iterations, FEWEST_ITERATIONS);
    return metric ? fmax(needed, fmax(metric->fit.needs, 4 * metric->fit.settled_at)) : needed;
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
                              iterations_affordable(result, 256.0 * 1024 * 1024))
                       : 0;
}

static double iterations_for_leak(const Result *result, const Metric *metric)
{
    double count = fmax(iterations_needed(result, metric), iterations_spare(result));
    count = fmin(count, iterations_affordable(result, 2048.0 * 1024 * 1024));
    if (result->stop_reason == STOP_EXHAUSTED)
        count = fmin(count, 0.75 * result->iterations);
    return fmax(count, FEWEST_NEAR_A_LIMIT);
}

/* A failure may be a race, so it gets several times as long as it took. */
static double iterations_for_failure(const Result *result)
{
    const double took = fmax(result->iterations, result->failure ? result->failure->iteration : 0);
    const double count = fmax(fmax(4 * took, result->cases), iterations_spare(result));
    return fmin(fmax(count, FEWEST_ITERATIONS), MOST_ITERATIONS);
}

static unsigned timeout(const Run *run, const Result *result)
{
    const double given = fmin(ceil(run->options.timeout), LONGEST_TIMEOUT);
    if (!(run->options.timeout > 0))
        return DEFAULT_TIMEOUT;
    return result->verdict == VERDICT_TIMEOUT ? given : fmax(given, DEFAULT_TIMEOUT);
}

Settings settings_for(const Run *run, const Result *result)
{
    Settings settings = {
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
