#include "analysis/compare/reference.h"

static void track_free(Track *track)
{
    g_array_unref(track->anchors);
    g_array_unref(track->open);
    g_free(track->accepted);
    g_free(track->note);
    g_free(track);
}

static void lane_free(Lane *lane)
{
    g_ptr_array_unref(lane->tracks);
    g_free(lane);
}

Reference *reference_new(void)
{
    Reference *reference = g_new(Reference, 1);
    reference->lanes = g_ptr_array_new_with_free_func((GDestroyNotify)lane_free);
    return reference;
}

void reference_free(Reference *reference)
{
    if (!reference)
        return;
    g_ptr_array_unref(reference->lanes);
    g_free(reference);
}

Lane *reference_add_lane(Reference *reference, Entry latest)
{
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){latest, g_ptr_array_new_with_free_func((GDestroyNotify)track_free)};
    g_ptr_array_add(reference->lanes, lane);
    return lane;
}

Track *lane_add_track(Lane *lane, Entry entry)
{
    Track *track = g_new0(Track, 1);
    track->anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    track->open = g_array_new(FALSE, FALSE, sizeof(Anchor));
    track_reset(track, entry);
    g_ptr_array_add(lane->tracks, track);
    return track;
}

void track_reset(Track *track, Entry entry)
{
    g_array_set_size(track->anchors, 0);
    anchors_set(track->anchors, NULL, entry);
    for (guint i = 0; i < entry.result->metrics->len; i++)
        anchors_set(track->anchors, ((const Metric *)entry.result->metrics->pdata[i])->name, entry);
}

Entry track_ending(const Track *track)
{
    return g_array_index(track->anchors, Anchor, 0).entry;
}

bool track_judge(const Track *track, Entry new, const char *metric, Change *change)
{
    const Entry old = anchors_get(track->anchors, metric);
    return change_judge(old.result ? old : track_ending(track), new, metric, change);
}

/* The length of the array where there is none. */
static guint anchor_index(const GArray *anchors, const char *metric)
{
    guint i = 0;
    while (i < anchors->len && g_strcmp0(g_array_index(anchors, Anchor, i).metric, metric) != 0)
        i++;
    return i;
}

Entry anchors_get(const GArray *anchors, const char *metric)
{
    const guint i = anchor_index(anchors, metric);
    return i < anchors->len ? g_array_index(anchors, Anchor, i).entry : (Entry){0};
}

void anchors_set(GArray *anchors, const char *metric, Entry entry)
{
    const guint i = anchor_index(anchors, metric);
    if (i == anchors->len)
        g_array_set_size(anchors, i + 1);
    g_array_index(anchors, Anchor, i) = (Anchor){metric, entry};
}

void anchors_remove(GArray *anchors, const char *metric)
{
    const guint i = anchor_index(anchors, metric);
    if (i < anchors->len)
        g_array_remove_index(anchors, i);
}
