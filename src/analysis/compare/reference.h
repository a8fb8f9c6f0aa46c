/* What later results are held against. It starts as one run, and each metric then moves on to
 * later runs by itself. It borrows from all of those runs. */
#ifndef ANALYSIS_COMPARE_REFERENCE_H
#define ANALYSIS_COMPARE_REFERENCE_H

#include "analysis/compare/change.h"

/* The result that speaks for a metric, or with NULL for how the scenario ended. */
typedef struct {
    const char *metric;
    Entry entry;
} Anchor;

/* One scenario on one device. */
typedef struct {
    GArray *anchors; /* Anchor; the first is the one without a metric */
    /* A nightly baseline also has these. */
    GArray *open;   /* Anchor: where each regression that is neither fixed nor accepted began */
    char *accepted; /* when, in ISO 8601; NULL where it never was */
    char *note;
} Track;

/* One device under one driver, through the driver's upgrades. */
typedef struct {
    Entry latest;      /* a result from when it was last seen, which tells what it is called now */
    GPtrArray *tracks; /* Track */
} Lane;

typedef struct {
    GPtrArray *lanes; /* Lane */
} Reference;

Reference *reference_new(void);
void reference_free(Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

Lane *reference_add_lane(Reference *reference, Entry latest);
Track *lane_add_track(Lane *lane, Entry entry);

/* Makes this result the one that speaks for the ending and for every metric. */
void track_reset(Track *track, Entry entry);
Entry track_ending(const Track *track);

/* The change from the track to a result that ran, as change_judge gives it. */
bool track_judge(const Track *track, Entry new, const char *metric, Change *change);

/* The entry is empty where the metric has no anchor. */
Entry anchors_get(const GArray *anchors, const char *metric);
void anchors_set(GArray *anchors, const char *metric, Entry entry);
void anchors_remove(GArray *anchors, const char *metric);

#endif
