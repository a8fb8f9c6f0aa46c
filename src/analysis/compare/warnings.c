#include "analysis/compare/warnings.h"

void warnings_add(GPtrArray *warnings, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (!g_ptr_array_find_with_equal_func(warnings, text, g_str_equal, NULL))
        g_ptr_array_add(warnings, g_steal_pointer(&text));
}

static void check_text(GPtrArray *warnings, const char *what, const char *old, const char *new)
{
    if (g_strcmp0(old, new) != 0)
        warnings_add(warnings, "%s: %s before, %s now", what, old ? old : "none",
                     new ? new : "none");
}

static void check_option(GPtrArray *warnings, const char *name, double old, double new)
{
    g_autofree char *what = g_strconcat("other options: ", name, NULL);
    g_autofree char *before = old > 0 ? g_strdup_printf("%.15g", old) : NULL;
    g_autofree char *after = new > 0 ? g_strdup_printf("%.15g", new) : NULL;
    check_text(warnings, what, before, after);
}

/* The settings of `these` that `others` lacks, or NULL. */
static char *settings_only_in(char *const *these, char *const *others)
{
    GString *text = g_string_new(NULL);
    for (; these && *these; these++)
        if (!others || !g_strv_contains((const char *const *)others, *these))
            g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", *these);
    return g_string_free(text, text->len == 0);
}

static void check_settings(GPtrArray *warnings, const char *what, char *const *old,
                           char *const *new)
{
    g_autofree char *before = settings_only_in(old, new);
    g_autofree char *after = settings_only_in(new, old);
    check_text(warnings, what, before, after);
}

static void check_runs(GPtrArray *warnings, const Run *old, const Run *new)
{
    check_text(warnings, "another host", old->machine.label, new->machine.label);
    check_text(warnings, "another clleak", old->clleak_version, new->clleak_version);
    check_text(warnings, "another jemalloc", old->jemalloc_version, new->jemalloc_version);
    const Options *before = &old->options, *after = &new->options;
    check_option(warnings, "--iterations", before->iterations, after->iterations);
    if (before->iterations == 0 && after->iterations == 0)
        check_option(warnings, "--time", before->time, after->time);
    check_option(warnings, "--timeout", before->timeout, after->timeout);
    check_option(warnings, "--max-memory", before->max_memory, after->max_memory);
    check_text(warnings, "other options: --cflags", before->cflags, after->cflags);
    check_text(warnings, "other options: --ldflags", before->ldflags, after->ldflags);
    check_settings(warnings, "other options: --env", before->env, after->env);
    check_settings(warnings, "another environment", old->environment, new->environment);
}

static char *watched_command(const Result *result)
{
    return result->watched && result->watched->command ? g_strjoinv(" ", result->watched->command)
                                                       : NULL;
}

static void check_results(GPtrArray *warnings, const Result *old, const Result *new)
{
    check_text(warnings, "another driver family", old->family, new->family);
    check_text(warnings, "another device", old->device, new->device);
    check_text(warnings, "another scenario", old->scenario, new->scenario);
    check_text(warnings, "another kind of iteration", old->per, new->per);
    g_autofree char *before = watched_command(old), *after = watched_command(new);
    check_text(warnings, "another command", before, after);
    if (old->source_sha256 && new->source_sha256 &&
        !g_str_equal(old->source_sha256, new->source_sha256))
        warnings_add(warnings, "the source of the scenario %s has changed", new->scenario);
}

static void check_finished(GPtrArray *warnings, const Run *run)
{
    if (run && !run->complete)
        warnings_add(warnings, "%s is unfinished", run->dir ? run->dir : "a run");
}

static void check_pair(GPtrArray *warnings, const ScenarioComparison *pair)
{
    for (guint i = 0; i < pair->changes->len; i++) {
        const MetricChange *change = &g_array_index(pair->changes, MetricChange, i);
        check_finished(warnings, change->old.run);
        check_finished(warnings, change->new.run);
        if (!change->old.result || !change->new.result)
            continue;
        check_results(warnings, change->old.result, change->new.result);
        check_runs(warnings, change->old.run, change->new.run);
    }
}

void warnings_add_for(GPtrArray *warnings, const GPtrArray *sections)
{
    g_autoptr(GPtrArray) pairs = sections_pairs(sections);
    for (guint i = 0; i < pairs->len; i++)
        check_pair(warnings, pairs->pdata[i]);
}
