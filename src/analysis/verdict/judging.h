/* What the files of this folder share. */
#ifndef ANALYSIS_VERDICT_JUDGING_H
#define ANALYSIS_VERDICT_JUDGING_H

#include "analysis/fit/fit.h"
#include "analysis/verdict/verdict.h"

/* A site's curve in the loop, and its fit. */
typedef struct {
    Site *site;
    double *x, *count, *bytes;
    size_t points;
    Fit fit;       /* of its references, or of its blocks' bytes */
    bool released; /* what it gained in the second half had gone when the process ended */
} SiteFit;

typedef struct {
    Result *result;
    const Evidence *evidence;
    SiteFit *fits;
    guint count;
    bool has_runtime;
    double freed_with_objects; /* the bytes by which the driver rose, and fell again at the end */
} Judging;

/* `y` is its count or its bytes. The main curve is the one that its fit is of. */
Series curve_of(const SiteFit *fitted, const double *y);
Series main_curve(const SiteFit *fitted);
double halfway(const SiteFit *fitted, const double *y);
Fit fit_of(const Judging *judging, Series series);
bool total_agrees(const Judging *judging, const Site *site, const Fit *fit);
bool is_runtimes(const Judging *judging, const Site *site);
CallId call_of(const Site *site);

/* Each gives a site its state and its figures: from a fit, or from what it gained in all. */
void set_rising(const Judging *judging, const SiteFit *fitted, SiteState state, const Fit *fit);
void set_in_phase(const Judging *judging, Site *site, SiteState state, Amount amount);

void judge_applications(const Judging *judging, const SiteFit *fitted);
void judge_drivers(const Judging *judging, const SiteFit *fitted, double steady_from);
Site *pinning_site(const Judging *judging, const Site *blocks, bool any);

/* The part of a curve from this iteration on. */
Series series_from(Series series, double iteration);
/* How often it gains for good, after the first iteration. */
guint series_rises(Series series);

/* From which iteration the program held the same of everything, or INFINITY. */
double holdings_steady_from(const Result *result);
/* For an ObjectType or a HoldingId. The curve is empty where it did not change. */
Series holding_series(const Evidence *evidence, size_t id);
bool holding_rises(const Evidence *evidence, size_t id);

/* Derives the stacks, the holders and the rest from sites that are judged. */
void sites_summarize(Result *result);

#endif
