#include "analysis/causes.h"
#include "analysis/compare/compare.h"

#include "util/util.h"

static bool side_shows(const DeviceComparison *device, bool is_new, const char *id)
{
    for (guint s = 0; s < device->scenarios->len; s++) {
        const GArray *changes = ((const ScenarioComparison *)device->scenarios->pdata[s])->changes;
        for (guint i = 0; i < changes->len; i++) {
            const MetricChange *change = &g_array_index(changes, MetricChange, i);
            const RunResult entry = is_new ? change->new : change->old;
            if (!leaks_or_fails(entry, change->metric))
                continue;
            g_autoptr(GPtrArray) causes = causes_of_result(entry.run, entry.result);
            if (causes_find(causes, id))
                return true;
        }
    }
    return false;
}

static void add_causes(GPtrArray *list, const DeviceComparison *device, const MetricChange *change,
                       bool came)
{
    const RunResult entry = came ? change->new : change->old;
    g_autoptr(GPtrArray) causes = causes_of_result(entry.run, entry.result);
    while (causes->len > 0) {
        Cause *cause = g_ptr_array_steal_index(causes, 0);
        Cause *listed = causes_find(list, cause->id);
        const bool belongs = (cause->verdict == VERDICT_LEAK) == (change->metric != NULL) &&
                             !side_shows(device, !came, cause->id);
        if (belongs) {
            texts_add_once(&(listed ? listed : cause)->scenarios, entry.result->scenario);
            texts_add_once(&(listed ? listed : cause)->drivers, change->new.result->driver);
        }
        if (belongs && !listed)
            g_ptr_array_add(list, cause);
        else
            cause_free(cause);
    }
}

void comparison_find_turnover(Comparison *comparison)
{
    for (guint d = 0; d < comparison->devices->len; d++) {
        const DeviceComparison *device = comparison->devices->pdata[d];
        for (guint s = 0; s < device->scenarios->len; s++) {
            const GArray *changes =
                ((const ScenarioComparison *)device->scenarios->pdata[s])->changes;
            for (guint i = 0; i < changes->len; i++) {
                const MetricChange *change = &g_array_index(changes, MetricChange, i);
                if (change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED)
                    add_causes(comparison->went, device, change, false);
                else if ((change->kind == CHANGE_REGRESSED || change->kind == CHANGE_KNOWN) &&
                         change->why != WHY_FOOTPRINT)
                    add_causes(comparison->came, device, change, true);
            }
        }
    }
}
