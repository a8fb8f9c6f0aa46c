/* What the rules for the application's sites and for the driver's share. */
#ifndef ANALYSIS_VERDICT_SITES_H
#define ANALYSIS_VERDICT_SITES_H

#include "analysis/verdict/verdict.h"

/* Two figures of one growth differ by up to this factor, since the size of a container or of a
 * buffer that is being replaced depends on where a run ends. */
enum { WIDEST_DISAGREEMENT = 3 };

/* A site's curves in the loop. */
typedef struct {
    Site *site;
    double *values; /* owns those of the curves */
    Series count, bytes;
    Series curve;  /* the count of references, or the bytes of blocks */
    Fit fit;       /* of that curve */
    bool released; /* what it gained in the second half had gone when the process ended */
} SiteFit;

typedef struct {
    Result *result;
    const Evidence *evidence;
    SiteFit *fits;
    guint count;
    bool has_runtime;          /* some site's blocks are an interpreter's */
    double freed_with_objects; /* the bytes by which the driver rose, and fell again at the end */
} Judging;

/* sites.c */

double halfway(Series series);

/* A scenario is traced because its measurement has found a leak, and may end for want of memory. A
 * single step is never a leak. */
Fit fit_of(const Judging *judging, Series series);

/* The curve of the total that a site is part of has to bear it out. That total is level where a
 * site only takes over from another, and of thousands of sites a few rise by chance. */
bool total_agrees(const Judging *judging, const Site *site, const Fit *fit);

/* Gives a site its state, and its figures from a fit. */
void set_rising(const Judging *judging, const SiteFit *fitted, SiteState state, const Fit *fit);

/* The same from what it gained in all, in one phase of the run. */
void set_in_phase(const Judging *judging, Site *site, SiteState state, Amount amount);

/* An interpreter does not free all that it has as it ends, and keeps caches of its own. So neither
 * a block that it leaves nor one that it loses says anything of the script. */
bool is_runtimes(const Judging *judging, const Site *site);

/* application.c */

void judge_applications(const Judging *judging, const SiteFit *fitted);

/* driver.c */

/* The application's site that leaks objects and that these blocks most likely belong to. One whose
 * own call allocated a block for each object is certain; otherwise `any` takes the largest. */
Site *pinning_site(const Judging *judging, const Site *blocks, bool any);

void judge_drivers(const Judging *judging, const SiteFit *fitted, double steady_from);

#endif
