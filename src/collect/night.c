#include "collect/night.h"

#include "analysis/compare/compare.h"
#include "collect/explore/explore.h"
#include "collect/run/run.h"
#include "host/process.h"
#include "store/store.h"

#include <math.h>

void night_free(Night *night)
{
    comparison_free(night->outcome.comparison);
    run_free(night->outcome.run);
    explored_free(night->outcome.explored);
    g_strfreev(night->outcome.found);
    baseline_free(night->baseline);
    if (night->lock)
        fclose(night->lock);
    g_free(night);
}

/* Takes the run, which may be NULL, and returns it unless it was interrupted. */
static Run *if_finished(Run *run, GError **error)
{
    if (!run || run->complete)
        return run;
    fail(error, STATUS_UNABLE, "%s was interrupted; the baseline is as it was", run->dir);
    run_free(run);
    return NULL;
}

/* Makes the options choose just these of the night's scenarios. */
static bool narrow(Options *options, char *const *arguments, GHashTable *names, GError **error)
{
    g_autoptr(GPtrArray) scenarios = scenarios_resolve(arguments, options->programs, error);
    if (!scenarios)
        return false;
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new(), programs = g_strv_builder_new();
    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *scenario = scenarios->pdata[i];
        g_autofree char *line = program_line(scenario->command);
        if (g_hash_table_contains(names, scenario->name))
            g_strv_builder_add(*line ? programs : chosen, *line           ? line
                                                          : scenario->own ? scenario->source
                                                                          : scenario->name);
    }
    g_strfreev(options->scenarios);
    g_strfreev(options->programs);
    options->scenarios = g_strv_builder_end(chosen);
    options->programs = g_strv_builder_end(programs);
    return true;
}

/* It lies inside the night's directory, so that history and pruning see one run. */
static Run *measure_again(const Run *first, const Options *options, char *const *scenarios,
                          GHashTable *names, GError **error)
{
    notice("measuring %u of the scenarios again, to confirm what changed",
           g_hash_table_size(names));
    g_auto(Options) again = {0};
    options_copy(&again, options);
    g_autoptr(Plan) plan = narrow(&again, scenarios, names, error) ? plan_new(&again, error) : NULL;
    g_autofree char *path = g_build_filename(first->dir, NIGHT_AGAIN, NULL);
    g_autofree char *dir = plan ? store_create(path, error) : NULL;
    return dir ? if_finished(measure(plan, dir, error), error) : NULL;
}

static bool judge_night(NightOutcome *night, Baseline *baseline, const NightOrder *order,
                        char *const *scenarios, GError **error)
{
    night->first = baseline->devices->len == 0;
    night->comparison = night_compare(baseline, night->run);
    comparison_limit_footprint(night->comparison, order->footprint_limit);
    g_autoptr(GHashTable) doubts = night_doubts(night->comparison);
    g_autoptr(Run) again = NULL;
    if (g_hash_table_size(doubts) > 0 &&
        !(again = measure_again(night->run, order->options, scenarios, doubts, error)))
        return false;
    night_settle(baseline, night->comparison, again);
    return true;
}

static bool take_baseline(Night *night, const char *dir, GError **error)
{
    if (!ensure_dir(dir, error))
        return false;
    if (store_is_run(dir))
        return fail(error, STATUS_BAD_INPUT,
                    "%s is a run; nightly needs a directory to keep runs in", dir);
    night->lock = nights_lock(dir, interrupted, error);
    night->baseline = night->lock ? store_load_baseline(dir, BASELINE_TO_JUDGE, error) : NULL;
    return night->baseline != NULL;
}

static Run *search(const NightOrder *order, const char *path, GError **error)
{
    g_autofree char *output = g_build_filename(path, NIGHT_SEARCH, NULL);
    const ExploreOrder search = {
        .options = order->options,
        .budget = {.seconds = order->explore_seconds, .sequences = order->explore_sequences},
        .seed = g_random_int(),
        .output = output};
    return if_finished(explore(&search, error), error);
}

/* The plan that was checked before the search does not have the finds. */
static bool add_found(Plan **plan, const NightOrder *order, GError **error)
{
    g_auto(GStrv) paths = found_paths(order->dir);
    if (!*paths)
        return true;
    g_auto(Options) options = {0};
    options_copy(&options, order->options);
    for (char **path = paths; *path; path++)
        texts_add_once(&options.scenarios, *path);
    plan_free(*plan);
    return (*plan = plan_new(&options, error)) != NULL;
}

static bool measure_night(const NightOrder *order, Plan **plan, NightOutcome *outcome,
                          GError **error)
{
    g_autofree char *path = nights_begin(order->dir, error);
    const bool explores = order->explore_seconds > 0 || order->explore_sequences > 0;
    g_autoptr(Run) searched = path && explores ? search(order, path, error) : NULL;
    g_auto(GStrv) finds = searched ? found_store(order->dir, searched, error) : NULL;
    if (!path || (explores && !finds) || !add_found(plan, order, error))
        return false;
    outcome->run = if_finished(measure(*plan, path, error), error);
    if (!outcome->run)
        return false;
    if (explores) {
        outcome->explored = g_steal_pointer(&searched->explored);
        outcome->found = found_keep_new(order->dir, outcome->run, finds);
    }
    return measure_check(outcome->run, error);
}

Night *night_run(const NightOrder *order, GError **error)
{
    g_autoptr(Night) night = g_new0(Night, 1);
    g_autoptr(Plan) plan = plan_new(order->options, error);
    return plan && take_baseline(night, order->dir, error) &&
                   measure_night(order, &plan, &night->outcome, error) &&
                   judge_night(&night->outcome, night->baseline, order, plan->options.scenarios,
                               error) &&
                   store_save_baseline(night->baseline, error)
               ? g_steal_pointer(&night)
               : NULL;
}

bool night_tidy(const Night *night, double days, GError **error)
{
    const char *dir = night->baseline->dir;
    g_autofree char *tonight = g_path_get_basename(night->outcome.run->dir);
    g_autoptr(GHashTable) kept = store_baseline_run_names(night->baseline);
    g_hash_table_add(kept, g_strdup(tonight));
    if (isfinite(days) && !nights_prune(dir, days, kept, error))
        return false;
    g_autoptr(GPtrArray) names = nights_list(dir);
    for (guint i = 0; i < names->len && !interrupted(); i++) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        g_autoptr(GError) cause = NULL;
        if (!g_str_equal(names->pdata[i], tonight) && !nights_pack(path, &cause))
            notice("%s is not packed yet: %s", path, cause->message);
    }
    return true;
}
