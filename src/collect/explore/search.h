/* Searches each of a plan's devices in turn, on all cores. */
#ifndef COLLECT_EXPLORE_SEARCH_H
#define COLLECT_EXPLORE_SEARCH_H

#include "collect/run/plan.h"
#include "model/sequence/sequence.h"

/* The devices share it. The search ends at whichever of the first two it reaches. */
typedef struct {
    double seconds;    /* 0 for no limit */
    guint64 sequences; /* likewise */
    bool is_bounded;   /* the suspects have to be confirmed within CONFIRMED_BY times the seconds */
} Budget;

/* The rest of one and a half times the seconds is for ending workers and for the report. */
#define CONFIRMED_BY 1.4

/* Returns a shrunk Sequence for each suspect, and fills in the rest of `explored`, which has its
 * seed. The seconds count from `began`, in microseconds. Ctrl-C ends it early. */
GPtrArray *search_devices(const Plan *plan, Budget budget, gint64 began, Explored *explored,
                          GError **error);

#endif
