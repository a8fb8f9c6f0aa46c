#include "model/origin.h"

#include "common/metric.h"

const char *const hold_names[] = {"settled",   "in-use", "new-code", "runtime", "undecided",
                                  "forgotten", "kept",   "growing",  "pinned",  NULL};

PhaseShare *phase_share_new(void)
{
    return g_new0(PhaseShare, 1);
}

static void phase_share_free(PhaseShare *share)
{
    g_free(share->phase);
    g_free(share);
}

static GArray *numbers_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

Origin *origin_new(void)
{
    Origin *origin = g_new0(Origin, 1);
    origin->frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    origin->phases = g_ptr_array_new_with_free_func((GDestroyNotify)phase_share_free);
    origin->curve = (OriginCurve){numbers_new(), numbers_new(), numbers_new(), numbers_new()};
    return origin;
}

void origin_free(Origin *origin)
{
    g_free(origin->type);
    g_free(origin->call);
    g_free(origin->library);
    g_ptr_array_unref(origin->frames);
    g_ptr_array_unref(origin->phases);
    g_array_unref(origin->curve.seconds);
    g_array_unref(origin->curve.iterations);
    g_array_unref(origin->curve.held);
    g_array_unref(origin->curve.bytes);
    g_free(origin);
}

guint origin_points(const Origin *origin)
{
    const OriginCurve *curve = &origin->curve;
    return MIN(MIN(curve->seconds->len, curve->iterations->len),
               MIN(curve->held->len, curve->bytes->len));
}

bool origin_is_of(const Origin *origin, ObjectType type)
{
    return g_str_equal(origin->type, object_type_names[type]);
}

bool origin_is_heap(const Origin *origin)
{
    return g_str_equal(origin->type, ORIGIN_HEAP);
}

Growth origin_growth(const Origin *origin)
{
    if (origin->hold == HOLD_UNDECIDED)
        return GROWTH_INCONCLUSIVE;
    return origin->hold > HOLD_UNDECIDED ? GROWTH_LEAK : GROWTH_ONE_TIME;
}

bool origin_leaks_itself(const Origin *origin)
{
    return origin_growth(origin) == GROWTH_LEAK && origin->hold != HOLD_PINNED;
}

const char *origin_metric(const Origin *origin)
{
    const MetricId part =
        origin->place == PLACE_OPENCL ? METRIC_HEAP_DRIVER : METRIC_HEAP_APPLICATION;
    return origin_is_heap(origin) ? metric_table[part].name : origin->type;
}

const Frame *origin_maker(const Origin *origin)
{
    for (guint i = 0; i < origin->frames->len; i++) {
        const Frame *frame = origin->frames->pdata[i];
        if (!frame_is(frame, FRAME_RUNTIME) && !frame_is(frame, FRAME_LOADER) &&
            !frame_is(frame, FRAME_BINDINGS))
            return frame;
    }
    return NULL;
}
