#include "analysis/ticket/last_good.h"

#include "analysis/compare/change.h"

#include <string.h>

bool is_last_good(RunResult old, RunResult new)
{
    if (!old.result || g_strcmp0(old.result->family, new.result->family) != 0 ||
        !old.result->driver_version || !new.result->driver_version ||
        strverscmp(old.result->driver_version, new.result->driver_version) >= 0)
        return false;
    const Metric *headline = result_headline(new.result);
    const char *metric =
        headline && !verdict_is_failure(new.result->verdict) ? headline->name : NULL;
    MetricChange change;
    return !change_of_presence(old, new, &change) && change_judge(old, new, metric, &change) &&
           change.kind == CHANGE_REGRESSED && !leaks_or_fails(old, metric);
}
