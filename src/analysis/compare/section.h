/* A run held against a reference, device by device and scenario by scenario. */
#ifndef ANALYSIS_COMPARE_SECTION_H
#define ANALYSIS_COMPARE_SECTION_H

#include "analysis/compare/reference.h"

/* One scenario. */
typedef struct {
    Track *track;    /* NULL where the reference lacks it */
    Entry new;       /* empty where the run lacks it */
    GArray *changes; /* Change */
} Pair;

/* One device under one driver. */
typedef struct {
    Lane *lane;       /* NULL where the reference lacks it */
    Entry old;        /* a result that names the old side; empty without a lane */
    Entry new;        /* the same for the new side; empty where the run lacks it */
    GPtrArray *pairs; /* Pair */
} Section;

void section_free(Section *section);

/* A Section for each target of the side, then one for each lane that it lacks. */
GPtrArray *sections_compare(const Reference *reference, Side side, PairRule rule);

/* A reference that is this side and nothing else. */
Reference *reference_from(Side side);

/* Takes into the reference what the section adds, and what it does better. */
void reference_follow(Reference *reference, Section *section);

/* Either side's result, for its names. */
const Result *pair_identity(const Pair *pair);
/* The most pressing kind among its changes. */
ChangeKind pair_kind(const Pair *pair);
/* NULL where the metric has none. */
Change *pair_change(const Pair *pair, const char *metric);

/* Replaces the metric's change, or adds it. */
void pair_set_change(Pair *pair, Change change);

/* The pairs of all sections in one array, which does not own them. */
GPtrArray *sections_pairs(const GPtrArray *sections);

/* How many scenarios there are of each pair_kind. */
typedef struct {
    guint of[CHANGE_KINDS];
} Tally;

Tally sections_tally(const GPtrArray *sections);

#endif
