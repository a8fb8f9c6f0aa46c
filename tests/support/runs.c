#include "support/runs.h"

#include <math.h>

Run *made_run(const char *host, unsigned day)
{
    Run *run = run_new();
    run->machine.label = g_strdup(host);
    run->started = g_strdup_printf("2026-01-%02uT02:00:00Z", day);
    run->dir = g_strdup_printf("%s-%02u", host, day);
    run->complete = true;
    return run;
}

Driver *made_driver(Run *run, const char *label, const char *family, const char *version,
                    const char *device)
{
    Device *gpu = device_new();
    gpu->name = g_strdup(device);
    gpu->type = g_strdup("gpu");
    gpu->driver_version = g_strdup(version);
    Driver *driver = driver_new();
    driver->label = g_strdup(label);
    driver->family = g_strdup(family);
    g_ptr_array_add(driver->devices, gpu);
    g_ptr_array_add(run->drivers, driver);
    return driver;
}

Result *made_result(Run *run, const char *scenario, double rate)
{
    const Driver *driver = run->drivers->pdata[run->drivers->len - 1];
    const Device *device = driver->devices->pdata[0];
    Result *result = result_new();
    result->driver = g_strdup(driver->label);
    result->family = g_strdup(driver->family);
    result->driver_version = g_strdup(device->driver_version);
    result->device = g_strdup(device->name);
    result->scenario = g_strdup(scenario);
    result->iterations = 200;
    result->stop_reason = STOP_ITERATIONS;
    made_metric(result, "heap", rate > 0 ? GROWTH_LEAK : GROWTH_FLAT, rate, rate);
    g_ptr_array_add(run->results, result);
    return result;
}

static Metric *find_or_add(Result *result, const char *name)
{
    for (guint i = 0; i < result->metrics->len; i++)
        if (result->metrics->pdata[i] == result_metric(result, name))
            return result->metrics->pdata[i];
    Metric *metric = metric_new();
    metric->name = g_strdup(name);
    metric->unit = metric_info(name) ? metric_info(name)->unit : UNIT_COUNT;
    g_ptr_array_add(result->metrics, metric);
    return metric;
}

Metric *made_metric(Result *result, const char *name, Growth verdict, double low, double high)
{
    const bool leak = verdict == GROWTH_LEAK;
    const double rate = leak ? (low + high) / 2 : verdict == GROWTH_INCONCLUSIVE ? NAN : 0;
    Metric *metric = find_or_add(result, name);
    metric->fit =
        (Fit){verdict, leak ? SHAPE_LINEAR : SHAPE_FLAT, rate, rate, low, high, 0, 1, 0, NAN};
    result->growth = GROWTH_FLAT;
    for (guint i = 0; i < result->metrics->len; i++)
        result->growth = MAX(result->growth, ((Metric *)result->metrics->pdata[i])->fit.verdict);
    result->verdict = (Verdict)result->growth;
    return metric;
}

void made_failure(Result *result, Verdict verdict, Phase phase)
{
    result->verdict = verdict;
    result->stop_reason = STOP_FAILED;
    result->failure = failure_new();
    result->failure->phase = phase;
    result->failure->cause = g_strdup("a planted fault");
    if (phase < PHASE_LOOP)
        g_ptr_array_set_size(result->metrics, 0);
}

void made_unsupported(Result *result)
{
    result->verdict = VERDICT_UNSUPPORTED;
    result->stop_reason = STOP_UNSUPPORTED;
    result->reason = g_strdup("no images");
    g_ptr_array_set_size(result->metrics, 0);
}

Run *made_simple_run(const char *version, unsigned day, double rate)
{
    Run *run = made_run("lab", day);
    g_autofree char *label = g_strconcat("acme-", version, NULL);
    made_driver(run, label, "Acme", version, "Rocket");
    made_result(run, "buffer", rate);
    return run;
}

RunResult entry_at(const Run *run, guint index)
{
    return (RunResult){run, run->results->pdata[index]};
}
