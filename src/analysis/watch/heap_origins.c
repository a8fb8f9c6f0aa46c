#include "analysis/watch/heap_origins.h"

#include "analysis/watch/first_use.h"

#include <math.h>

enum {
    FEWEST_RISES = 3,
    MANY_RISES = 8,
    /* What a leak needs where its curve alone has to show it. */
    MANY_BLOCKS = 64,
    MANY_BYTES = 1 << 20,
    /* A script's large blocks are its data, and its small ones may be modules that it imports. */
    LARGE_BLOCK = 4096,
    /* In blocks. CPython keeps up to 100 of most types for reuse, 2,000 tuples, and 4,096 names. */
    LARGEST_FREE_LIST = 128,
    LARGEST_CACHE = 4096,
    WINDOWS = 4,
    /* The rates of a steady leak's windows differ by no more than this factor. */
    WIDEST_SPREAD = 2,
};

typedef struct {
    const double *seconds, *iterations, *held, *bytes;
    guint count;
} Levels;

static Levels levels_of(const Origin *origin)
{
    const OriginCurve *curve = &origin->curve;
    return (Levels){(const double *)curve->seconds->data, (const double *)curve->iterations->data,
                    (const double *)curve->held->data, (const double *)curve->bytes->data,
                    origin_points(origin)};
}

/* The last point whose x is not beyond `limit`, or else the first. */
static guint point_at(const double *x, guint count, double limit)
{
    guint at = 0;
    while (at + 1 < count && x[at + 1] <= limit)
        at++;
    return at;
}

/* Points at which it holds more than ever before. */
typedef struct {
    guint count;
    guint first, last;
    guint at_new_code;
} Highs;

static Highs find_highs(Levels levels, guint from, guint to, const GArray *new_code)
{
    Highs highs = {0};
    double most = 0;
    for (guint i = 0; i <= to; i++) {
        if (i > from && levels.bytes[i] > most) {
            highs.first = highs.count++ ? highs.first : i;
            highs.last = i;
            highs.at_new_code +=
                first_use_between(new_code, levels.iterations[i - 1], levels.iterations[i]);
        }
        most = fmax(most, levels.bytes[i]);
    }
    return highs;
}

static HeapGrowth growth_between(Levels levels, guint from, guint to, double iterations)
{
    return (HeapGrowth){.bytes = (levels.bytes[to] - levels.bytes[from]) / fmax(iterations, 1),
                        .blocks = (levels.held[to] - levels.held[from]) / fmax(iterations, 1),
                        .gained = levels.bytes[to] - levels.bytes[from]};
}

/* A container that doubles grows about once while the count of iterations doubles. */
static bool rises_late(Levels levels, guint middle, guint end, const GArray *new_code)
{
    const double last = levels.iterations[end];
    const Highs late = find_highs(levels, middle, end, new_code);
    const Highs all = find_highs(levels, 0, end, new_code);
    if (all.count < FEWEST_RISES || levels.bytes[levels.count - 1] < 0.75 * levels.bytes[all.last])
        return false;
    if (levels.held[end] <= 2)
        return levels.iterations[all.last] > last / 3;
    return late.count >= 2 && levels.iterations[late.last] > 0.7 * last &&
           levels.bytes[end] > levels.bytes[middle];
}

static bool is_steady(Levels levels, guint end, const GArray *new_code)
{
    const double last = levels.iterations[end];
    double slowest = INFINITY, fastest = 0;
    guint from = point_at(levels.iterations, end + 1, last / (WINDOWS + 1));
    const Highs highs = find_highs(levels, from, end, new_code);
    for (guint window = 2; window <= WINDOWS + 1; window++) {
        const guint to = point_at(levels.iterations, end + 1, last * window / (WINDOWS + 1));
        const double rate =
            growth_between(levels, from, to, levels.iterations[to] - levels.iterations[from]).bytes;
        slowest = fmin(slowest, rate);
        fastest = fmax(fastest, rate);
        from = to;
    }
    return slowest > 0 && fastest <= WIDEST_SPREAD * slowest && levels.held[end] >= MANY_BLOCKS &&
           highs.count >= MANY_RISES && 2 * highs.at_new_code < highs.count;
}

static bool has_frame(const Origin *origin, FrameKind kind)
{
    for (guint i = 0; i < origin->frames->len; i++)
        if (frame_is(origin->frames->pdata[i], kind))
            return true;
    return false;
}

static bool has_script(const Origin *origin)
{
    for (guint i = 0; i < origin->frames->len; i++)
        if (((const Frame *)origin->frames->pdata[i])->script)
            return true;
    return false;
}

bool heap_origin_is_runtimes(const Origin *origin)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = origin->frames});
    return origin->place == PLACE_APPLICATION && frame && frame_is(frame, FRAME_LANGUAGE_RUNTIME);
}

/* An interpreter allocates a script's objects too. Those count where they pile up with nearly each
 * iteration. A virtual machine keeps its objects elsewhere. */
static HeapTrend weigh_runtime(const Origin *origin, HeapGrowth growth, double iterations)
{
    const bool scripts =
        has_script(origin) && frames_first_own(origin->frames) &&
        origin->held > (has_frame(origin, FRAME_RUNTIME_CACHE) ? LARGEST_CACHE : LARGEST_FREE_LIST);
    const bool large = growth.bytes * iterations / 2 >= MANY_BYTES;
    if (growth.trend == TREND_STEADY && (large || (scripts && growth.blocks >= 0.5)))
        return TREND_STEADY;
    return scripts && large ? TREND_RISING : TREND_RUNTIME;
}

static HeapGrowth growth_in_loop(const Origin *origin, Levels levels, guint end,
                                 const GArray *new_code)
{
    const double last = levels.iterations[end];
    const guint middle =
        point_at(levels.iterations, end + 1, levels.held[end] <= 2 ? last / 4 : last / 2);
    HeapGrowth growth = growth_between(levels, middle, end, last - levels.iterations[middle]);
    growth.gained = fmin(growth.bytes * last, levels.bytes[end]);
    if (!rises_late(levels, middle, end, new_code))
        return growth;
    growth.trend = is_steady(levels, end, new_code) ? TREND_STEADY : TREND_RISING;
    if (heap_origin_is_runtimes(origin))
        growth.trend = weigh_runtime(origin, growth, last);
    return growth;
}

static bool is_much(HeapGrowth growth, Highs highs)
{
    return growth.gained >= MANY_BYTES && highs.count >= MANY_RISES;
}

/* A cache stops growing while its loop goes on. A leak stops where the program moves on. */
static HeapGrowth growth_in_earlier_phase(const Origin *origin, Levels levels, guint end,
                                          const Result *result)
{
    const GArray *new_code = result->evidence->new_code;
    const Highs highs = find_highs(levels, point_at(levels.iterations, end + 1, 1), end, new_code);
    HeapGrowth growth = growth_between(levels, highs.first - (highs.first > 0), highs.last,
                                       (double)result->iterations);
    const double *at = levels.iterations;
    const bool moved_on = highs.count > 0 && first_use_between(new_code, at[highs.last - 1],
                                                               at[MIN(highs.last + 1, end)]);
    if (is_much(growth, highs) && moved_on && 2 * highs.at_new_code < highs.count &&
        at[highs.last] - at[highs.first] >= MANY_RISES && levels.held[highs.last] >= MANY_BLOCKS &&
        result->watched->reached_exit && 2 * origin->left > origin->held &&
        !heap_origin_is_runtimes(origin))
        growth.trend = TREND_APART;
    return growth;
}

/* A program may build its output after its last call, and then frees it. A script frees all. */
static HeapGrowth growth_by_clock(const Origin *origin, Levels levels, const Result *result)
{
    const Watched *watched = result->watched;
    const guint from = point_at(levels.seconds, levels.count, watched->last_call),
                end = levels.count - 1;
    const Highs highs = find_highs(levels, from, end, result->evidence->new_code);
    HeapGrowth growth = growth_between(levels, from, end, (double)result->iterations);
    const bool to_the_end = levels.seconds[highs.last] >=
                            watched->last_call + 0.6 * (watched->lifetime - watched->last_call);
    const bool is_data = has_script(origin) && origin->bytes >= LARGE_BLOCK * origin->held;
    const bool stays = 2 * origin->left > origin->held || watched->is_parent;
    if (is_much(growth, highs) && to_the_end &&
        levels.held[end] - levels.held[from] >= MANY_RISES &&
        (is_data || (stays && !heap_origin_is_runtimes(origin))))
        growth.trend = TREND_APART;
    return growth;
}

HeapGrowth heap_origin_growth(const Origin *origin, const Result *result)
{
    const Levels levels = levels_of(origin);
    if (levels.count < FEWEST_RISES)
        return (HeapGrowth){TREND_NONE, 0, 0, 0};
    const guint end = point_at(levels.iterations, levels.count, (double)result->iterations - 1);
    const bool in_loop = result_has_loop(result) && !result->watched->is_parent;
    HeapGrowth growth = {TREND_NONE, 0, 0, 0};
    if (in_loop)
        growth = growth_in_loop(origin, levels, end, result->evidence->new_code);
    if (growth.trend >= TREND_RISING || origin->place != PLACE_APPLICATION)
        return growth;
    const HeapGrowth later = growth_by_clock(origin, levels, result);
    const HeapGrowth earlier =
        in_loop ? growth_in_earlier_phase(origin, levels, end, result) : later;
    return later.trend == TREND_APART ? later : earlier.trend == TREND_APART ? earlier : growth;
}
