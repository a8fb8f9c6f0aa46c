#include "analysis/compare/reference.h"

static void track_free(ScenarioBaseline *track)
{
    g_array_unref(track->anchors);
    g_array_unref(track->open);
    g_free(track->accepted);
    g_free(track->note);
    g_free(track);
}

static void lane_free(DeviceBaseline *lane)
{
    g_ptr_array_unref(lane->tracks);
    g_free(lane);
}

Baseline *reference_new(void)
{
    Baseline *reference = g_new(Baseline, 1);
    reference->lanes = g_ptr_array_new_with_free_func((GDestroyNotify)lane_free);
    return reference;
}

void reference_free(Baseline *reference)
{
    if (!reference)
        return;
    g_ptr_array_unref(reference->lanes);
    g_free(reference);
}

DeviceBaseline *reference_add_lane(Baseline *reference, RunResult latest)
{
    DeviceBaseline *lane = g_new(DeviceBaseline, 1);
    *lane = (DeviceBaseline){latest, g_ptr_array_new_with_free_func((GDestroyNotify)track_free)};
    g_ptr_array_add(reference->lanes, lane);
    return lane;
}

ScenarioBaseline *lane_add_track(DeviceBaseline *lane, RunResult entry)
{
    ScenarioBaseline *track = g_new0(ScenarioBaseline, 1);
    track->anchors = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    track->open = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    track_reset(track, entry);
    g_ptr_array_add(lane->tracks, track);
    return track;
}

void track_reset(ScenarioBaseline *track, RunResult entry)
{
    g_array_set_size(track->anchors, 0);
    anchors_set(track->anchors, NULL, entry);
    for (guint i = 0; i < entry.result->metrics->len; i++)
        anchors_set(track->anchors, ((const Metric *)entry.result->metrics->pdata[i])->name, entry);
}

RunResult track_ending(const ScenarioBaseline *track)
{
    return g_array_index(track->anchors, MetricBaseline, 0).entry;
}

bool track_judge(const ScenarioBaseline *track, RunResult new, const char *metric,
                 MetricChange *change)
{
    const RunResult old = anchors_get(track->anchors, metric);
    return change_judge(old.result ? old : track_ending(track), new, metric, change);
}

/* The length of the array where there is none. */
static guint anchor_index(const GArray *anchors, const char *metric)
{
    guint i = 0;
    while (i < anchors->len &&
           g_strcmp0(g_array_index(anchors, MetricBaseline, i).metric, metric) != 0)
        i++;
    return i;
}

RunResult anchors_get(const GArray *anchors, const char *metric)
{
    const guint i = anchor_index(anchors, metric);
    return i < anchors->len ? g_array_index(anchors, MetricBaseline, i).entry : (RunResult){0};
}

void anchors_set(GArray *anchors, const char *metric, RunResult entry)
{
    const guint i = anchor_index(anchors, metric);
    if (i == anchors->len)
        g_array_set_size(anchors, i + 1);
    g_array_index(anchors, MetricBaseline, i) = (MetricBaseline){metric, entry};
}

void anchors_remove(GArray *anchors, const char *metric)
{
    const guint i = anchor_index(anchors, metric);
    if (i < anchors->len)
        g_array_remove_index(anchors, i);
}
