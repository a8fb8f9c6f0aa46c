#include "analysis/nightly/accept.h"

#include <fnmatch.h>
#include <string.h>

/* A user's own scenario also goes by the path that `nightly` was given. */
static bool matches(const char *pattern, const Result *result)
{
    g_autofree char *file = g_path_get_basename(pattern);
    char *extension = strrchr(file, '.');
    if (extension)
        *extension = '\0';
    return g_str_equal(pattern, result->scenario) || fnmatch(pattern, result->scenario, 0) == 0 ||
           (result->own_scenario && g_str_equal(file, result->scenario));
}

static bool is_wanted(const Acceptance *acceptance, const ScenarioBaseline *track,
                      const Result *result)
{
    if (g_ptr_array_find(acceptance->taken, track, NULL))
        return false;
    for (char *const *pattern = acceptance->patterns; pattern && *pattern; pattern++)
        if (matches(*pattern, result))
            return true;
    return !acceptance->patterns;
}

/* A result that cannot tell would blunt the baseline. */
static bool cannot_tell(RunResult entry, const char *name)
{
    const Metric *metric = metric_of(entry, name);
    return metric ? metric->fit.verdict == GROWTH_INCONCLUSIVE
                  : verdict_is_failure(entry.result->verdict);
}

static void take_results(ScenarioBaseline *track, RunResult entry)
{
    g_autoptr(GArray) known = g_array_copy(track->anchors);
    g_array_append_vals(known, track->open->data, track->open->len);
    track_reset(track, entry);
    for (guint i = 0; i < known->len; i++) {
        const MetricBaseline *anchor = &g_array_index(known, MetricBaseline, i);
        if (anchor->metric && cannot_tell(entry, anchor->metric) &&
            !cannot_tell(anchor->entry, anchor->metric))
            anchors_set(track->anchors, anchor->metric, anchor->entry);
    }
    g_array_set_size(track->open, 0);
}

/* A note for everything does not replace the ticket's link of a leak that was accepted earlier. */
static void take_track(ScenarioBaseline *track, RunResult entry, Acceptance *acceptance)
{
    if (acceptance->note && (acceptance->patterns || track->open->len > 0 || !track->note)) {
        g_free(track->note);
        track->note = g_strdup(acceptance->note);
    }
    g_free(track->accepted);
    track->accepted = g_strdup(acceptance->time);
    take_results(track, entry);
    g_ptr_array_add(acceptance->taken, track);
}

static void take_section(Baseline *baseline, DeviceComparison *section, Acceptance *acceptance)
{
    for (guint i = 0; i < section->pairs->len; i++) {
        const ScenarioComparison *pair = section->pairs->pdata[i];
        if (!pair->new.result || (!pair->track && acceptance->past_the_latest) ||
            !is_wanted(acceptance, pair->track, pair->new.result))
            continue;
        if (!section->lane)
            section->lane = reference_add_lane(baseline, section->new);
        take_track(pair->track ? pair->track : lane_add_track(section->lane, pair->new), pair->new,
                   acceptance);
    }
}

void accept_night(Baseline *baseline, const Run *night, Acceptance *acceptance)
{
    g_autoptr(GPtrArray) sections =
        sections_compare(baseline, (RunSelection){night, NULL}, PAIR_SAME_DEVICE);
    for (guint i = 0; i < sections->len; i++) {
        DeviceComparison *section = sections->pdata[i];
        if (section->new.result) {
            take_section(baseline, section, acceptance);
        } else if (!acceptance->patterns && !acceptance->past_the_latest) {
            g_array_append_val(acceptance->retired, section->old);
            g_ptr_array_remove(baseline->lanes, section->lane);
        }
    }
    acceptance->past_the_latest = true;
}

bool accept_wants_more(const Baseline *baseline, const Acceptance *acceptance)
{
    for (guint l = 0; l < baseline->lanes->len; l++) {
        const GPtrArray *tracks = ((const DeviceBaseline *)baseline->lanes->pdata[l])->tracks;
        for (guint t = 0; t < tracks->len; t++)
            if (is_wanted(acceptance, tracks->pdata[t], track_ending(tracks->pdata[t]).result))
                return true;
    }
    return !acceptance->past_the_latest;
}

const char *accept_unmatched(const Acceptance *acceptance)
{
    for (char *const *pattern = acceptance->patterns; pattern && *pattern; pattern++) {
        bool matched = false;
        for (guint i = 0; !matched && i < acceptance->taken->len; i++)
            matched = matches(*pattern, track_ending(acceptance->taken->pdata[i]).result);
        if (!matched)
            return *pattern;
    }
    return NULL;
}
