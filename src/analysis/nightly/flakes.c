#include "analysis/nightly/nightly.h"

#include "analysis/compare/compare.h"
#include "util/util.h"

static const char *call_of(const Result *result)
{
    return result->failure ? failure_call(result->failure) : NULL;
}

bool flake_is_like(const Flake *flake, const Result *result)
{
    return flake->failures > 0 && flake->verdict == result->verdict &&
           !texts_differ(flake->call, call_of(result));
}

/* A failure that the baseline has was no news before it proved flaky, and is none now. */
static void begin_flake(ScenarioBaseline *baseline, RunResult failed)
{
    MetricChange change;
    const bool known =
        baseline_judge(baseline, failed, NULL, &change) && change.kind == CHANGE_UNCHANGED;
    g_free(baseline->flake.call);
    baseline->flake =
        (Flake){failed.result->verdict, g_strdup(call_of(failed.result)), .accepted = known};
}

void flake_follow(ScenarioComparison *scenario, RunResult second)
{
    ScenarioBaseline *baseline = scenario->baseline;
    Flake *flake = &baseline->flake;
    const bool first_failed = leaks_or_fails(scenario->new, NULL);
    const bool second_failed = leaks_or_fails(second, NULL);
    const RunResult failed = first_failed ? scenario->new : second_failed ? second : (RunResult){0};
    if (scenario->new.result->verdict == VERDICT_UNSUPPORTED)
        return;
    if (failed.result && !flake_is_like(flake, failed.result)) {
        if (!second.result || first_failed == second_failed)
            return;
        begin_flake(baseline, failed);
    } else if (flake->failures == 0) {
        return;
    }
    flake->failures += failed.result != NULL;
    flake->nights++;
    baselines_remove(baseline->open, NULL);
    const ChangeKind kind = failed.result && !flake->accepted ? CHANGE_REGRESSED : CHANGE_UNCHANGED;
    scenario_set_change(
        scenario, change_new(kind, WHY_FLAKY, NULL, baseline_ending(baseline), scenario->new));
}
