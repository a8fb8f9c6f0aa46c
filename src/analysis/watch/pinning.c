#include "analysis/watch/pinning.h"

#include "common/calls.h"

enum { LARGEST_WRAPPER = 512 };

static bool is_within_twice(guint64 one, guint64 other)
{
    return one > 0 && one <= 2 * other && other <= 2 * one;
}

/* A call allocates a block or two of a kind for its object. A buffer's memory may come later. */
static bool match(const Origin *objects, const Origin *blocks)
{
    return is_within_twice(objects->held, blocks->held) &&
           (g_strcmp0(objects->call, blocks->call) == 0 ||
            is_within_twice(objects->bytes, blocks->bytes));
}

/* An object can pin anything that it leads to, but only these lead to what a build leaves. */
static bool may_pin(const Origin *objects, const Origin *blocks)
{
    const CallId call = blocks->call ? call_by_name(blocks->call) : IN_DRIVER;
    return (call != CALL_clBuildProgram && call != CALL_clCompileProgram) ||
           origin_is_of(objects, OBJECT_PROGRAM) || origin_is_of(objects, OBJECT_KERNEL) ||
           origin_is_of(objects, OBJECT_CONTEXT);
}

/* A language binding makes a few small blocks for each object, from the same line. */
static bool wraps(const Origin *objects, const Origin *blocks)
{
    const Frame *one = frames_first_own(objects->frames), *other = frames_first_own(blocks->frames);
    return one && other && one->file && one->line == other->line &&
           g_strcmp0(one->file, other->file) == 0 && blocks->library &&
           is_within_twice(objects->held, blocks->held) &&
           blocks->bytes < LARGEST_WRAPPER * blocks->held;
}

Origin *pinning_origin(const GPtrArray *origins, const Origin *blocks)
{
    Origin *possible = NULL;
    for (guint i = 0; i < origins->len; i++) {
        Origin *objects = origins->pdata[i];
        if (origin_is_heap(objects) || origin_growth(objects) != GROWTH_LEAK ||
            2 * objects->shared > objects->held)
            continue;
        const bool drivers = blocks->place == PLACE_OPENCL;
        if (drivers ? match(objects, blocks) : wraps(objects, blocks))
            return objects;
        if (drivers && blocks->hold == HOLD_GROWING && may_pin(objects, blocks) &&
            (!possible || objects->held > possible->held))
            possible = objects;
    }
    return possible;
}
