#include "analysis/compare/compare.h"

#include "util/util.h"

static void add_once(GArray *warnings, ComparisonWarning warning)
{
    for (guint i = 0; i < warnings->len; i++) {
        const ComparisonWarning *known = &g_array_index(warnings, ComparisonWarning, i);
        if (known->kind == warning.kind && known->name == warning.name &&
            known->old == warning.old && known->new == warning.new &&
            known->device == warning.device && known->driver == warning.driver)
            return;
    }
    g_array_append_val(warnings, warning);
}

void warnings_add(GArray *warnings, WarningKind kind, const char *name, const Result *on)
{
    add_once(warnings, (ComparisonWarning){kind, g_intern_string(name),
                                           .device = on ? g_intern_string(on->device) : NULL,
                                           .driver = on ? g_intern_string(on->driver) : NULL});
}

static void check_text(Comparison *comparison, WarningKind kind, const char *name, const char *old,
                       const char *new)
{
    if (g_strcmp0(old, new) != 0)
        add_once(comparison->warnings,
                 (ComparisonWarning){kind, g_intern_string(name), .old = g_intern_string(old),
                                     .new = g_intern_string(new)});
}

static void check_number(Comparison *comparison, const char *option, double old, double new)
{
    g_autofree char *before = old > 0 ? g_strdup_printf("%.15g", old) : NULL;
    g_autofree char *after = new > 0 ? g_strdup_printf("%.15g", new) : NULL;
    check_text(comparison, WARNING_OPTION, option, before, after);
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

static void check_settings(Comparison *comparison, WarningKind kind, const char *name,
                           char *const *old, char *const *new)
{
    g_autofree char *before = settings_only_in(old, new), *after = settings_only_in(new, old);
    check_text(comparison, kind, name, before, after);
}

static void check_runs(Comparison *comparison, const Run *old, const Run *new)
{
    check_text(comparison, WARNING_HOST, NULL, old->machine.label, new->machine.label);
    check_text(comparison, WARNING_CLLEAK, NULL, old->clleak_version, new->clleak_version);
    check_text(comparison, WARNING_JEMALLOC, NULL, old->jemalloc_version, new->jemalloc_version);
    const Options *before = &old->options, *after = &new->options;
    check_number(comparison, "--iterations", before->iterations, after->iterations);
    if (before->iterations == 0 && after->iterations == 0) {
        check_number(comparison, "--time", before->time, after->time);
        check_number(comparison, "--min-time", before->min_time, after->min_time);
    }
    check_number(comparison, "--timeout", before->timeout, after->timeout);
    check_number(comparison, "--max-memory", before->max_memory, after->max_memory);
    check_text(comparison, WARNING_OPTION, "--cflags", before->cflags, after->cflags);
    check_text(comparison, WARNING_OPTION, "--ldflags", before->ldflags, after->ldflags);
    check_settings(comparison, WARNING_OPTION, "--env", before->env, after->env);
    check_settings(comparison, WARNING_ENVIRONMENT, NULL, old->environment, new->environment);
}

static char *watched_command(const Result *result)
{
    return result->watched && result->watched->command ? g_strjoinv(" ", result->watched->command)
                                                       : NULL;
}

static void check_results(Comparison *comparison, const Result *old, const Result *new)
{
    check_text(comparison, WARNING_FAMILY, NULL, old->family, new->family);
    check_text(comparison, WARNING_DEVICE, NULL, old->device, new->device);
    check_text(comparison, WARNING_SCENARIO, NULL, old->scenario, new->scenario);
    check_text(comparison, WARNING_ITERATION, NULL, old->per, new->per);
    g_autofree char *before = watched_command(old), *after = watched_command(new);
    check_text(comparison, WARNING_COMMAND, NULL, before, after);
    if (texts_differ(old->source_sha256, new->source_sha256))
        warnings_add(comparison->warnings, WARNING_SOURCE_CHANGED, new->scenario, NULL);
}

void warn_of_differences(Comparison *comparison)
{
    g_autoptr(GPtrArray) changes = comparison_changes(comparison);
    for (guint i = 0; i < changes->len; i++) {
        const MetricChange *change = changes->pdata[i];
        const Run *const runs[] = {change->old.run, change->new.run};
        for (size_t side = 0; side < G_N_ELEMENTS(runs); side++)
            if (runs[side] && !runs[side]->complete)
                warnings_add(comparison->warnings, WARNING_UNFINISHED, runs[side]->dir, NULL);
        if (change->old.result && change->new.result) {
            check_results(comparison, change->old.result, change->new.result);
            check_runs(comparison, change->old.run, change->new.run);
        }
    }
}
