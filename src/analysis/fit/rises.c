#include "analysis/fit/rises.h"

#include "analysis/fit/ladder.h"

#include <math.h>

enum { FEWEST_EVENTS = 5 };

/* The rungs that may have one cause. */
typedef struct {
    Ladder rungs;      /* owned */
    bool alike;        /* they are all of one size */
    bool burst;        /* those of the second half came at once, and so are one step */
    bool front_loaded; /* the start of the run had more growth than they account for */
} Family;

/* Without those that are out of proportion to the rungs of the second half. */
static Ladder in_proportion(Ladder all)
{
    const Ladder late = ladder_after(all, 0.5);
    const double second_largest = ladder_size(late, 1 - 0.5 / (double)late.count);
    return ladder_sized(all, 0, (late.count < FEWEST_EVENTS ? 100 : 4) * second_largest);
}

/* Laplace's test: by how many standard deviations the growth leans to the end of the run. */
static double lean(Ladder ladder)
{
    const double evidence = fmax(ladder_weight(ladder), (double)ladder.count - 3);
    return (ladder_centre(ladder, 0) - 0.5) * sqrt(12 * evidence);
}

static bool is_burst(Ladder late)
{
    const double between = late.rungs[late.count - 1].before - late.rungs[0].at;
    return between <= fmax(late.spacing, late.span / 50);
}

/* Those of the size that the late rungs share, if they do; or else all that are in proportion. */
static Family family_of(Ladder all)
{
    const Ladder late = ladder_after(all, 0.5);
    const double usual = ladder_size(late, 0.5), play = 0.01 * usual + all.noise;
    Family family = {.rungs = ladder_sized(all, usual - play, usual + play)};
    family.alike = family.rungs.count >= FEWEST_EVENTS && usual > 3 * all.noise &&
                   ladder_after(family.rungs, 0.5).count + 1 >= late.count;
    if (!family.alike) {
        ladder_clear(&family.rungs);
        family.rungs = in_proportion(all);
    }
    family.burst = is_burst(ladder_after(family.rungs, 0.5));
    family.front_loaded = lean(family.rungs) < (family.burst ? -2 : -2.7) ||
                          all.count >= family.rungs.count + FEWEST_EVENTS;
    return family;
}

/* Whether the second half shows a leak without the help of the first. */
static bool stands_alone(const Family *family)
{
    const Ladder late = ladder_after(family->rungs, 0.5);
    if (family->burst)
        return false;
    if (family->alike && ladder_is_regular(late.count > 2 ? late : family->rungs))
        return true;
    return late.count >= FEWEST_EVENTS && ladder_centre(late, late.span / 2) > 0.4;
}

/* The rungs that speak for the end of the run. */
static Ladder evidence_of(const Family *family)
{
    const Ladder late = ladder_after(family->rungs, 0.5);
    return late.count >= 40 || (family->front_loaded && late.count > 2) ? late : family->rungs;
}

/* Rungs may come in bursts, so a pause that the curve has come back from before is not the end. */
static bool is_overdue(Ladder ladder)
{
    double longest = 0;
    for (size_t i = 1; i < ladder.count; i++)
        longest = MAX(longest, ladder.rungs[i].at - ladder.rungs[i - 1].at);
    const double usual = (ladder_is_regular(ladder) ? 2 : 8) * ladder_gap(ladder);
    const double silence = ladder.span - ladder.rungs[ladder.count - 1].at;
    return silence > MAX(usual, 1.5 * longest) + 2 * ladder.spacing;
}

static bool is_stairs(Ladder ladder)
{
    return ladder_is_regular(ladder) &&
           ladder_size(ladder, 1) <= 1.1 * ladder_size(ladder, 0) + 2 * ladder.noise;
}

/* Enough rungs, over a tenth of the run. Stairs need one less, as regularity is evidence too. */
static bool is_enough(Ladder rungs)
{
    const Ladder late = ladder_after(rungs, 0.5);
    const double first = (late.count > 2 * (size_t)FEWEST_EVENTS ? late : rungs).rungs[0].at;
    return rungs.count + is_stairs(rungs) >= FEWEST_EVENTS &&
           rungs.rungs[rungs.count - 1].at - first >= rungs.span / 10;
}

static RisesState state_of(const Family *family)
{
    const Ladder rungs = family->rungs;
    const double last = rungs.rungs[rungs.count - 1].at;
    const bool fading = last < 0.75 * rungs.span || (family->front_loaded && !stands_alone(family));
    if (ladder_after(rungs, 0.5).count >= FEWEST_EVENTS && is_overdue(evidence_of(family)))
        return last < 0.9 * rungs.span ? RISES_STOPPED : RISES_PAUSED;
    if (family->burst && (fading || !family->alike))
        return RISES_OVER;
    if (fading)
        return RISES_FADING;
    return is_enough(rungs) ? RISES_RECUR : RISES_FEW;
}

static bool has_faded(Ladder all, Ladder family)
{
    const Ladder fourth = ladder_after(family, 0.75);
    const double second =
        ladder_height(ladder_after(all, 0.25)) - ladder_height(ladder_after(all, 0.5));
    return fourth.count <= 1 || ladder_height(fourth) <= second / 5;
}

/* Stairs are measured from the first to the last, which is a whole number of cycles. */
static void measure_stairs(Rises *rises, Ladder ladder)
{
    const Rung first = ladder.rungs[0], last = ladder.rungs[ladder.count - 1];
    const double height = ladder_height(ladder) - first.size;
    rises->rate = height / (last.at - first.at);
    rises->rate_low = (height - ladder.noise) / (last.at - first.before);
    rises->rate_high = (height + ladder.noise) / (last.before - first.at);
}

/* Three standard deviations of a renewal process, on the square root, where they are symmetric. */
static void measure_losses(Rises *rises, Ladder ladder, double from)
{
    const double variance =
        1 / ladder_weight(ladder) + (ladder_scatter(ladder) - 1) / (double)ladder.count;
    const double play = MIN(3 * sqrt(variance) / 2, 0.9);
    rises->rate = ladder_height(ladder) / (ladder.span - from);
    rises->rate_low = rises->rate * pow(1 - play, 2);
    rises->rate_high = rises->rate * pow(1 + play, 2);
}

static Shape shape_of(Ladder ladder)
{
    if (ladder_size(ladder, 0.5) <= 2 * ladder.noise || ladder_gap(ladder) <= 1.5 * ladder.spacing)
        return SHAPE_LINEAR;
    return ladder_is_regular(ladder) || ladder_scatter(ladder) < 0.4 ? SHAPE_STAIRS : SHAPE_SPARSE;
}

static void measure(Rises *rises, const Family *family)
{
    const Ladder evidence = evidence_of(family), all = family->rungs;
    const double onset = lean(all) > 2.5 ? all.rungs[0].before : 0;
    rises->shape = shape_of(evidence);
    if (is_stairs(evidence))
        measure_stairs(rises, evidence);
    else
        measure_losses(rises, evidence, MAX(onset, evidence.count < all.count ? all.span / 2 : 0));
}

Rises rises_of(Points points)
{
    g_auto(Ladder) all = ladder_of(points);
    Rises rises = {
        .state = RISES_OVER,
        .count = all.count,
        .late = ladder_height(ladder_after(all, 0.5)),
    };
    if (ladder_after(all, 0.5).count == 0)
        return rises;

    Family family = family_of(all);
    rises.faded = has_faded(all, family.rungs);
    rises.state = state_of(&family);
    if (rises.state == RISES_RECUR)
        measure(&rises, &family);
    ladder_clear(&family.rungs);
    return rises;
}
