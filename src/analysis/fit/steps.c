/* Whether a curve's steps keep coming, and at what rate. */
#include "analysis/fit/parts.h"

/* The point after a fall that is far larger than every other jump; 0 if there is none. */
static size_t one_time_drop(Points curve)
{
    size_t at = 0;
    double deepest = 0;
    for (size_t i = 1; i < curve.count; i++) {
        at = -points_jump(curve, i, 0) > deepest ? i : at;
        deepest = MAX(deepest, -points_jump(curve, i, 0));
    }
    for (size_t i = 1; i < curve.count; i++) {
        const double jump = points_jump(curve, i, 0) / deepest;
        if (i != at && (-jump > DROP_OTHER_FALLS || jump > DROP_OTHER_RISES))
            return 0;
    }
    return at;
}

static double deepest_fall(Points curve)
{
    const Points running = points_after_startup(curve);
    const size_t drop = one_time_drop(running);
    return fmax(points_swing(points_slice(running, 0, drop), -1),
                points_swing(points_slice(running, drop, running.count), -1));
}

static double noise_of(Points curve)
{
    const double fall = deepest_fall(curve);
    if (fall <= curve.epsilon)
        return curve.epsilon;
    return fmax(NOISE_PER_FALL * fall, OUTLIER_FACTOR * points_median_jump(curve, 0));
}

/* There is a step wherever the curve gets above the last by more than its noise. */
static StepList steps_of(Points points)
{
    g_auto(FilteredCurves) filtered = filter_all(points, 0);
    const Points curve = filtered_least_noisy(&filtered, noise_of),
                 late = points_second_half(curve);
    StepList steps = {
        .items = g_new(Step, curve.count),
        .span = curve.span,
        .noise = noise_of(curve),
        .spacing = (late.x[late.count - 1] - late.x[0]) / (double)(late.count - 1),
    };
    double level = curve.y[0];
    for (size_t i = 1; i < curve.count; i++) {
        const double size = curve.y[i] - level;
        if (size > steps.noise)
            steps.items[steps.count++] = (Step){curve.x[i - 1], curve.x[i], size};
        if (fabs(size) > steps.noise)
            level = curve.y[i];
    }
    return steps;
}

/* A copy with the steps whose size lies between the two. */
static StepList steps_of_size(StepList steps, double least, double most)
{
    StepList sized = {g_new(Step, steps.count + 1), 0, steps.span, steps.noise, steps.spacing};
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i].size >= least && steps.items[i].size <= most)
            sized.items[sized.count++] = steps.items[i];
    return sized;
}

/* The steps after a share of the run. The part owns nothing. */
static StepList steps_after(StepList steps, double share)
{
    while (steps.count > 0 && steps.items[0].before < share * steps.span) {
        steps.items++;
        steps.count--;
    }
    return steps;
}

static double steps_total(StepList steps)
{
    double total = 0;
    for (size_t i = 0; i < steps.count; i++)
        total += steps.items[i].size;
    return total;
}

/* The growth between two shares of the run. */
static double steps_total_between(StepList steps, double from, double to)
{
    return steps_total(steps_after(steps, from)) - steps_total(steps_after(steps, to));
}

static double steps_size_quantile(StepList steps, double share)
{
    g_autofree double *sizes = g_new(double, steps.count);
    for (size_t i = 0; i < steps.count; i++)
        sizes[i] = steps.items[i].size;
    return quantile(sizes, steps.count, share);
}

/* How many steps of equal size would carry as much evidence. */
static double steps_effective_count(StepList steps)
{
    const double total = steps_total(steps);
    double squares = 0;
    for (size_t i = 0; i < steps.count; i++)
        squares += pow(steps.items[i].size / total, 2);
    return 1 / squares;
}

/* Where the growth has its centre between iteration `from` and the end: 0.5 if it is even. */
static double steps_centre(StepList steps, double from)
{
    double moment = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const Step step = steps.items[i];
        moment += step.size * ((step.before + step.at) / 2 - from);
    }
    return moment / steps_total(steps) / (steps.span - from);
}

static double steps_mean_gap(StepList steps)
{
    return (steps.items[steps.count - 1].at - steps.items[0].at) / (double)(steps.count - 1);
}

/* The variance of the gaps over their squared mean: 0 for even times, 1 for random ones. */
static double steps_gap_variance(StepList steps)
{
    const double gap = steps_mean_gap(steps);
    double squares = PRIOR_RANDOM_GAPS;
    for (size_t i = 1; i < steps.count; i++)
        squares += pow((steps.items[i].at - steps.items[i - 1].at) / gap - 1, 2);
    return squares / ((double)steps.count - 2 + PRIOR_RANDOM_GAPS);
}

/* Whether all gaps are the same, as far as the samples show. */
static bool steps_are_regular(StepList steps)
{
    const double gap = steps_mean_gap(steps);
    for (size_t i = 1; i < steps.count; i++) {
        const Step last = steps.items[i - 1], next = steps.items[i];
        if (next.before - last.at > (1 + SAME_WITHIN) * gap ||
            next.at - last.before < (1 - SAME_WITHIN) * gap)
            return false;
    }
    return true;
}

/* The steps that may have the same cause as those of the second half. */
typedef struct {
    StepList all;      /* owned */
    StepList late;     /* those of them in the second half */
    bool equal_size;   /* they are all of one size */
    bool burst;        /* the late ones came together, and so are one event */
    bool front_loaded; /* the start of the run had more growth than the late ones account for */
} RelatedSteps;

/* Without those that are far larger than the second largest of the late ones. */
static StepList without_outliers(StepList all, StepList late)
{
    const double second_largest = steps_size_quantile(late, 1 - 0.5 / (double)late.count);
    const double factor = late.count < MIN_EVENTS ? LOOSE_OUTLIER_FACTOR : OUTLIER_FACTOR;
    return steps_of_size(all, 0, factor * second_largest);
}

/* Laplace's test: by how many standard deviations the growth's centre is after the middle of the
 * time since iteration `from`. A uniform time has a variance of 1/12. */
static double lateness(StepList steps, double from)
{
    return (steps_centre(steps, from) - 0.5) * sqrt(12 * steps_effective_count(steps));
}

static bool is_burst(StepList late)
{
    const double between = late.items[late.count - 1].before - late.items[0].at;
    return between <= fmax(late.spacing, BURST_SHARE * late.span);
}

/* If all late steps but one have the same size, the steps of that size. Otherwise all but outliers.
 */
static RelatedSteps related_steps(StepList all)
{
    const StepList late = steps_after(all, SECOND_HALF);
    const double usual = steps_size_quantile(late, 0.5);
    RelatedSteps related = {.all = steps_of_size(all, usual - all.noise, usual + all.noise)};
    related.equal_size = related.all.count >= MIN_EVENTS &&
                         usual > EQUAL_SIZE_CLEARANCE * all.noise &&
                         steps_after(related.all, SECOND_HALF).count + 1 >= late.count;
    if (!related.equal_size) {
        g_free(related.all.items);
        related.all = without_outliers(all, late);
    }
    related.late = steps_after(related.all, SECOND_HALF);
    related.burst = is_burst(related.late);
    related.front_loaded =
        -lateness(related.all, 0) > (related.burst ? LIKELY_SIGMAS : BUNCHED_SIGMAS) ||
        all.count >= related.all.count + MIN_EVENTS;
    return related;
}

/* Whether the second half shows a leak, whatever came before it. Two steps are always regular. */
static bool recurs_in_second_half(const RelatedSteps *related)
{
    const StepList late = related->late;
    if (related->burst)
        return false;
    if (related->equal_size && steps_are_regular(late.count > 2 ? late : related->all))
        return true;
    return late.count >= MIN_EVENTS && steps_centre(late, SECOND_HALF * late.span) > MIN_CENTRE;
}

/* The steps that show the pace at the end of the run. */
static StepList current_steps(const RelatedSteps *related)
{
    return related->front_loaded && related->late.count > 2 ? related->late : related->all;
}

/* The last step and the end of the run are each only known to within a sample. */
static bool is_overdue(StepList steps)
{
    double longest = 0;
    for (size_t i = 1; i < steps.count; i++)
        longest = MAX(longest, steps.items[i].at - steps.items[i - 1].at);
    const double gaps = steps_are_regular(steps) ? OVERDUE_REGULAR_GAPS : OVERDUE_RANDOM_GAPS;
    const double allowed = fmax(gaps * steps_mean_gap(steps), OVERDUE_LONGEST_GAPS * longest);
    return steps.span - steps.items[steps.count - 1].at > allowed + 2 * steps.spacing;
}

/* Evenly spaced, and of one size. */
static bool are_stairs(StepList steps)
{
    const double smallest = steps_size_quantile(steps, 0), largest = steps_size_quantile(steps, 1);
    return steps_are_regular(steps) &&
           largest <= (1 + SAME_WITHIN) * smallest + NOISE_CLEARANCE * steps.noise;
}

/* Enough steps, for long enough. Stairs need one less, as regularity is evidence too. Many late
 * steps have to last by themselves: an early one does not make a final spurt a leak. */
static bool are_enough(const RelatedSteps *related)
{
    const StepList all = related->all, late = related->late;
    const double first = (late.count > 2 * (size_t)MIN_EVENTS ? late : all).items[0].at;
    return all.count + are_stairs(all) >= MIN_EVENTS &&
           all.items[all.count - 1].at - first >= MIN_DURATION * all.span;
}

/* A cache of ever rarer keys grows as a logarithm: each doubling of the run adds about the same.
 * Its second half alone looks like random losses, but those add twice as much with each doubling.
 */
static bool follow_logarithm(StepList all)
{
    const StepList steps = steps_after(all, STARTUP_SHARE);
    const int doublings = -ilogb(STARTUP_SHARE);
    const double mean = steps_total(steps) / doublings;
    const double error = mean / sqrt(steps_effective_count(steps) / doublings);
    for (int i = 0; i < doublings; i++) {
        const double end = ldexp(1, -i);
        if (fabs(steps_total_between(steps, end / 2, end) - mean) > LIKELY_SIGMAS * error)
            return false;
    }
    return -lateness(steps, STARTUP_SHARE * steps.span) > BUNCHED_SIGMAS;
}

static StepPattern pattern_of(const RelatedSteps *related)
{
    const double span = related->all.span, last = related->all.items[related->all.count - 1].at;
    const bool fading =
        last < LAST_QUARTER * span || (related->front_loaded && !recurs_in_second_half(related));
    if (related->late.count >= MIN_EVENTS && is_overdue(current_steps(related)))
        return span - last > MIN_DURATION * span ? STEPS_STOPPED : STEPS_PAUSED;
    if (related->burst && (fading || !related->equal_size))
        return STEPS_OVER;
    if (fading)
        return STEPS_FADING;
    return are_enough(related) ? STEPS_RECUR : STEPS_FEW;
}

static bool has_faded(StepList all, StepList related)
{
    const StepList fourth = steps_after(related, LAST_QUARTER);
    const double second = steps_total_between(all, SECOND_QUARTER, SECOND_HALF);
    return fourth.count <= 1 || steps_total(fourth) <= FADED_SHARE * second;
}

/* Stairs are measured from the first to the last, which is a whole number of cycles. */
static void measure_stairs(Recurrence *recurrence, StepList steps)
{
    const Step first = steps.items[0], last = steps.items[steps.count - 1];
    const double growth = steps_total(steps) - first.size;
    recurrence->rate = growth / (last.at - first.at);
    recurrence->rate_low = (growth - steps.noise) / (last.at - first.before);
    recurrence->rate_high = (growth + steps.noise) / (last.before - first.at);
}

/* The bounds are those of a renewal process, taken on the rate's square root, where they are
 * symmetric. */
static void measure_losses(Recurrence *recurrence, StepList steps, double from)
{
    const double variance =
        1 / steps_effective_count(steps) + (steps_gap_variance(steps) - 1) / (double)steps.count;
    const double margin = MIN(CLEAR_SIGMAS * sqrt(variance) / 2, 1);
    recurrence->rate = steps_total(steps) / (steps.span - from);
    recurrence->rate_low = recurrence->rate * pow(1 - margin, 2);
    recurrence->rate_high = recurrence->rate * pow(1 + margin, 2);
}

static Shape shape_of(StepList steps)
{
    if (steps_size_quantile(steps, 0.5) <= NOISE_CLEARANCE * steps.noise ||
        steps_mean_gap(steps) <= MIN_STAIR_SAMPLES * steps.spacing)
        return SHAPE_LINEAR;
    const bool even = steps_are_regular(steps) || steps_gap_variance(steps) < MAX_STAIR_VARIANCE;
    return even ? SHAPE_STAIRS : SHAPE_SPARSE;
}

static void measure(Recurrence *recurrence, const RelatedSteps *related)
{
    const StepList current = current_steps(related), all = related->all;
    const double onset = lateness(all, 0) > LIKELY_SIGMAS ? all.items[0].before : 0;
    const double from = current.count < all.count ? SECOND_HALF * all.span : 0;
    recurrence->shape = shape_of(current);
    if (are_stairs(current))
        measure_stairs(recurrence, current);
    else
        measure_losses(recurrence, current, MAX(onset, from));
}

Recurrence recurrence_of(Points points)
{
    const StepList all = steps_of(points), late = steps_after(all, SECOND_HALF);
    Recurrence recurrence = {
        .pattern = STEPS_OVER, .count = all.count, .late_growth = steps_total(late)};
    if (late.count > 0) {
        const RelatedSteps related = related_steps(all);
        recurrence.faded = has_faded(all, related.all);
        recurrence.is_logarithm = !steps_are_regular(related.late) && follow_logarithm(related.all);
        recurrence.pattern = pattern_of(&related);
        if (recurrence.pattern == STEPS_RECUR)
            measure(&recurrence, &related);
        g_free(related.all.items);
    }
    g_free(all.items);
    return recurrence;
}
