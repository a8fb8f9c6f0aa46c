#include "analysis/explain/origin.h"

#include "analysis/explain/api.h"
#include "analysis/explain/frames.h"

#include <string.h>

struct Tracer {
    const Placement *placement;
    GHashTable *callers; /* modules that call OpenCL, or lead to those that do */
    GHashTable *helpers; /* modules that the placed driver calls, and no other driver does */
};

static bool in_driver(const Tracer *tracer, const LogFrame *frame)
{
    return placement_holds(tracer->placement, frame) || module_driver(frame->module);
}

static bool in_opencl(const Tracer *tracer, const LogFrame *frame)
{
    return in_driver(tracer, frame) || frame_is_loader(frame) || api_call_named(frame->function);
}

static bool in_set(GHashTable *modules, const LogFrame *frame)
{
    return frame->module && g_hash_table_contains(modules, frame->module);
}

/* A frame that gives only its source could be a driver's, unless the driver's place is known. */
static bool in_application(const Tracer *tracer, const LogFrame *frame)
{
    if (frame_is_runtime(frame) || in_opencl(tracer, frame))
        return false;
    return in_set(tracer->callers, frame) ||
           (frame->source && tracer->placement->presence == PRESENCE_PROVEN);
}

/* Stops at the application, so that a call made from a callback is not taken for the driver's. */
static guint count_inside(const Tracer *tracer, const GArray *frames)
{
    guint inside = 0;
    for (guint i = 0; i < frames->len; i++) {
        if (in_opencl(tracer, frame_at(frames, i)))
            inside = i + 1;
        else if (inside > 0 && in_application(tracer, frame_at(frames, i)))
            break;
    }
    return inside;
}

static bool reaches_bottom(const GArray *frames)
{
    return frames->len > 0 && frame_is_bottom(frame_at(frames, frames->len - 1));
}

/* The loader jumps to the driver without leaving a frame, so the call shows as the driver's
 * function, as its place in the dispatch table, or as the C++ wrapper that made it. */
static const char *find_call(const Tracer *tracer, const GArray *frames, guint inside)
{
    const char *call = NULL;
    for (guint i = inside; !call && i-- > 0;) {
        const LogFrame *frame = frame_at(frames, i);
        call = api_call_named(frame->function);
        if (!call && i + 1 == inside)
            call = placement_call(tracer->placement, frame);
    }
    const guint end = inside > 0 ? MIN(inside + 1, frames->len) : frames->len;
    for (guint i = inside; !call && i < end; i++)
        call = api_call_wrapped(frame_at(frames, i)->function);
    return call;
}

static void find_driver(const Tracer *tracer, const GArray *frames, Origin *origin)
{
    for (guint i = 0; i < origin->inside && !origin->driver; i++)
        origin->driver = module_driver(frame_at(frames, i)->module);
    origin->foreign = origin->driver && origin->driver != module_driver(tracer->placement->module);
}

/* An application's own initialiser may hold a whole loop of OpenCL calls, so one that lies outside
 * the call counts only where the call gives the application nothing to keep. */
static guint find_initialiser(const GArray *frames, const Origin *origin)
{
    const bool anywhere = origin->call ? api_discovers(origin->call) : !origin->caller;
    const guint end = anywhere || origin->inside == 0 ? frames->len : origin->inside;
    for (guint i = 0; i < end; i++)
        if (frame_is_initialiser(frame_at(frames, i)))
            return i + 1;
    return 0;
}

static bool only_helpers(const Tracer *tracer, const GArray *frames, guint site)
{
    for (guint i = site; i < frames->len; i++)
        if (!in_set(tracer->helpers, frame_at(frames, i)) && !frame_is_runtime(frame_at(frames, i)))
            return false;
    return site < frames->len;
}

static bool by_dynamic_linker(const GArray *frames, guint site)
{
    for (guint i = 0; i < site; i++)
        if (frame_is_dynamic_linker(frame_at(frames, i)))
            return true;
    return false;
}

static Owner find_owner(const Tracer *tracer, const GArray *frames, const Origin *origin)
{
    if (origin->site < frames->len && in_application(tracer, frame_at(frames, origin->site)))
        return OWNER_APPLICATION;
    if (origin->inside == 0 && origin->cut_off)
        return only_helpers(tracer, frames, origin->site) ? OWNER_HELPER : OWNER_UNSEEN;
    if (origin->inside == 0)
        return origin->call ? OWNER_UNSEEN : OWNER_APPLICATION;
    const bool own =
        origin->site < frames->len && in_opencl(tracer, frame_at(frames, origin->site));
    return own && !by_dynamic_linker(frames, origin->site) ? OWNER_DRIVER : OWNER_HELPER;
}

static const char *find_library(const Tracer *tracer, const GArray *frames, guint site)
{
    if (site >= frames->len)
        return NULL;
    const LogFrame *frame = frame_at(frames, site);
    if (placement_holds(tracer->placement, frame))
        return tracer->placement->module;
    return frame->module ? frame->module : frame->source;
}

/* The first frame past OpenCL, the C library and the C++ bindings. */
static const LogFrame *find_caller(const GArray *frames, guint inside)
{
    const LogFrame *caller = NULL;
    for (guint i = frames_skip_runtime(frames, inside); inside > 0 && i < frames->len; i++) {
        caller = frame_at(frames, i);
        if (!caller->function || !g_str_has_prefix(caller->function, "cl::"))
            break;
    }
    return caller;
}

Origin tracer_origin(const Tracer *tracer, const GArray *frames)
{
    Origin origin = {.site = frames_skip_runtime(frames, 0),
                     .inside = count_inside(tracer, frames)};
    origin.call = find_call(tracer, frames, origin.inside);
    origin.caller = find_caller(frames, origin.inside);
    origin.cut_off = !origin.caller && !reaches_bottom(frames);
    origin.library = find_library(tracer, frames, origin.site);
    origin.initialiser = find_initialiser(frames, &origin);
    origin.owner = find_owner(tracer, frames, &origin);
    find_driver(tracer, frames, &origin);
    return origin;
}

static void add_modules(GHashTable *modules, const GArray *frames, guint from, guint to)
{
    for (guint i = from; i < to; i++)
        if (frame_at(frames, i)->module)
            g_hash_table_add(modules, (gpointer)frame_at(frames, i)->module);
}

/* What leads to a driver without an OpenCL call, such as its thread pool, is not among them. */
static void learn_callers(Tracer *tracer, const LogRun *run)
{
    for (guint i = 0; i < run->records->len; i++) {
        const GArray *frames = ((const LossRecord *)run->records->pdata[i])->frames;
        guint outside = frames->len;
        while (outside > 0 && !in_opencl(tracer, frame_at(frames, outside - 1)))
            outside--;
        if (outside > 0 && reaches_bottom(frames) && find_call(tracer, frames, outside))
            add_modules(tracer->callers, frames, outside, frames->len);
    }
}

static void learn_helpers(Tracer *tracer, const LogRun *run)
{
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->records->len; i++) {
        const GArray *frames = ((const LossRecord *)run->records->pdata[i])->frames;
        const Origin origin = tracer_origin(tracer, frames);
        if (!origin.initialiser && origin.owner == OWNER_HELPER)
            add_modules(origin.foreign ? others : tracer->helpers, frames, 0, origin.inside);
    }
    GHashTableIter each;
    gpointer module;
    for (g_hash_table_iter_init(&each, others); g_hash_table_iter_next(&each, &module, NULL);)
        g_hash_table_remove(tracer->helpers, module);
}

Tracer *tracer_new(const LogRun *run, const Placement *placement)
{
    Tracer *tracer = g_new0(Tracer, 1);
    tracer->placement = placement;
    tracer->callers = g_hash_table_new(g_str_hash, g_str_equal);
    tracer->helpers = g_hash_table_new(g_str_hash, g_str_equal);
    learn_callers(tracer, run);
    learn_helpers(tracer, run);
    return tracer;
}

void tracer_free(Tracer *tracer)
{
    g_hash_table_unref(tracer->callers);
    g_hash_table_unref(tracer->helpers);
    g_free(tracer);
}
