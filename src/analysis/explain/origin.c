#include "analysis/explain/explain.h"

#include "analysis/blame/blame.h"
#include "model/vendors.h"

/* What the stacks of one run show about its modules. */
typedef struct {
    const DriverLoad *load;
    GHashTable *callers; /* those that call OpenCL, or lead to those that do */
    GHashTable *helpers; /* those that the measured driver calls, and no other driver does */
} KnownModules;

static bool in_set(GHashTable *modules, const LogFrame *frame)
{
    return frame->module && g_hash_table_contains(modules, frame->module);
}

/* A frame that gives only its source could be a driver's, unless the load address is known. */
static Role frame_role(const KnownModules *known, const LogFrame *frame)
{
    if (log_frame_is(frame, FRAME_LOADER))
        return ROLE_LOADER;
    if (frame->in_driver || vendor_of_module(frame->module) || api_call_named(frame->function))
        return ROLE_DRIVER;
    if (log_frame_is(frame, FRAME_RUNTIME))
        return ROLE_RUNTIME;
    const bool outside_driver = frame->source && known->load->presence == DRIVER_PROVEN;
    return outside_driver || in_set(known->callers, frame) ? ROLE_APPLICATION : ROLE_OTHER;
}

static bool is_opencl(Role role)
{
    return role == ROLE_DRIVER || role == ROLE_LOADER;
}

/* Stops at the application, so that a call made from a callback is not taken for the driver's. */
static guint count_inside(const Role *roles, guint count)
{
    guint inside = 0;
    for (guint i = 0; i < count && !(inside > 0 && roles[i] == ROLE_APPLICATION); i++)
        if (is_opencl(roles[i]))
            inside = i + 1;
    return inside;
}

/* How many frames reach the first of this kind, among the first `end`; 0 without one. */
static guint count_to(const GArray *frames, guint end, FrameKind kind)
{
    for (guint i = 0; i < end; i++)
        if (log_frame_is(frame_at(frames, i), kind))
            return i + 1;
    return 0;
}

static bool reaches_bottom(const GArray *frames)
{
    return frames->len > 0 && log_frame_is(frame_at(frames, frames->len - 1), FRAME_BOTTOM);
}

/* The loader jumps to the driver without leaving a frame, so the call shows as the driver's
 * function, as its place in the dispatch table, or as the C++ wrapper that made it. */
static const char *find_call(const GArray *frames, guint inside)
{
    const char *call = NULL;
    for (guint i = inside; !call && i-- > 0;) {
        call = api_call_named(frame_at(frames, i)->function);
        if (!call && i + 1 == inside)
            call = frame_at(frames, i)->entry_point;
    }
    const guint end = inside > 0 ? MIN(inside + 1, frames->len) : frames->len;
    for (guint i = inside; !call && i < end; i++)
        call = api_call_wrapped(frame_at(frames, i)->function);
    return call;
}

/* The first frame past OpenCL, the runtime and the C++ bindings. */
static const LogFrame *find_caller(const GArray *frames, const Role *roles, guint inside)
{
    const LogFrame *caller = NULL;
    for (guint i = inside; inside > 0 && i < frames->len; i++)
        if (roles[i] != ROLE_RUNTIME && (!caller || log_frame_is(caller, FRAME_BINDINGS)))
            caller = frame_at(frames, i);
    return caller;
}

/* An application's own initialiser may hold a whole loop of OpenCL calls, so one that lies outside
 * the call counts only where the call gives the application nothing to keep. */
static guint find_initialiser(const GArray *frames, const StackOrigin *origin)
{
    const bool anywhere = origin->call ? api_discovers(origin->call) : !origin->caller;
    const guint end = anywhere || origin->inside == 0 ? frames->len : origin->inside;
    return count_to(frames, end, FRAME_INITIALISER);
}

/* Whose the stack is where none of its frames tells. */
static Role default_owner(const KnownModules *known, const GArray *frames, const Role *roles,
                          const StackOrigin *origin)
{
    if (origin->inside > 0 || origin->call)
        return ROLE_DRIVER;
    if (!origin->cut_off)
        return ROLE_APPLICATION;
    Role owner = ROLE_OTHER;
    for (guint i = 0; i < frames->len; i++) {
        if (roles[i] == ROLE_RUNTIME)
            continue;
        if (!in_set(known->helpers, frame_at(frames, i)))
            return ROLE_OTHER;
        owner = ROLE_DRIVER;
    }
    return owner;
}

static AllocatedBy find_allocator(const GArray *frames, const Role *roles, Role owner,
                                  const StackOrigin *origin)
{
    if (owner == ROLE_APPLICATION)
        return ALLOCATED_BY_APPLICATION;
    if (owner == ROLE_OTHER || (origin->call && origin->inside == 0))
        return ALLOCATED_BY_UNKNOWN;
    const bool own =
        is_opencl(roles[origin->site]) && !count_to(frames, origin->site, FRAME_DYNAMIC_LINKER);
    return own ? ALLOCATED_BY_OPENCL : ALLOCATED_BY_HELPER;
}

static StackOrigin find_origin(const KnownModules *known, const GArray *frames)
{
    g_autofree Role *roles = g_new0(Role, frames->len + 1);
    for (guint i = 0; i < frames->len; i++)
        roles[i] = frame_role(known, frame_at(frames, i));
    StackOrigin origin = {.inside = count_inside(roles, frames->len)};
    origin.call = find_call(frames, origin.inside);
    origin.caller = find_caller(frames, roles, origin.inside);
    origin.cut_off = !origin.caller && !reaches_bottom(frames);
    origin.initialiser = find_initialiser(frames, &origin);
    for (guint i = 0; i < origin.inside && !origin.vendor; i++)
        origin.vendor = vendor_of_module(frame_at(frames, i)->module);
    origin.other_driver = origin.vendor && origin.vendor != vendor_of_module(known->load->module);

    const Role otherwise = default_owner(known, frames, roles, &origin);
    const Ownership ownership = stack_ownership(roles, frames->len, otherwise);
    origin.site = (guint)ownership.site;
    origin.allocated_by = find_allocator(frames, roles, ownership.owner, &origin);
    if (origin.site < frames->len) {
        const LogFrame *site = frame_at(frames, origin.site);
        origin.module = site->in_driver ? known->load->module : site->module;
        origin.library = origin.module ? origin.module : site->source;
        origin.only_application =
            otherwise == ROLE_APPLICATION && roles[origin.site] == ROLE_APPLICATION;
    }
    return origin;
}

static void add_modules(GHashTable *modules, const GArray *frames, guint from, guint to)
{
    for (guint i = from; i < to; i++)
        if (frame_at(frames, i)->module)
            g_hash_table_add(modules, (gpointer)frame_at(frames, i)->module);
}

/* What leads to a driver without an OpenCL call, such as its thread pool, is not among them. */
static void learn_callers(const KnownModules *known, const GArray *frames)
{
    guint outside = reaches_bottom(frames) ? frames->len : 0;
    while (outside > 0 && !is_opencl(frame_role(known, frame_at(frames, outside - 1))))
        outside--;
    if (outside > 0 && find_call(frames, outside))
        add_modules(known->callers, frames, outside, frames->len);
}

static gboolean is_in(gpointer module, G_GNUC_UNUSED gpointer value, gpointer modules)
{
    return g_hash_table_contains(modules, module);
}

static void find_origins(const LogRun *run)
{
    g_autoptr(GHashTable) callers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) helpers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) others_helpers = g_hash_table_new(g_str_hash, g_str_equal);
    const KnownModules known = {&run->load, callers, helpers};
    for (guint i = 0; i < run->stacks->len; i++)
        learn_callers(&known, ((const LogStack *)run->stacks->pdata[i])->frames);
    for (guint i = 0; i < run->stacks->len; i++) {
        LogStack *stack = run->stacks->pdata[i];
        stack->origin = find_origin(&known, stack->frames);
        if (!stack->origin.initialiser && stack->origin.allocated_by == ALLOCATED_BY_HELPER)
            add_modules(stack->origin.other_driver ? others_helpers : helpers, stack->frames, 0,
                        stack->origin.inside);
    }
    /* A stack that is cut off depends on the helpers, which are only now all known. */
    g_hash_table_foreach_remove(helpers, is_in, others_helpers);
    for (guint i = 0; i < run->stacks->len; i++) {
        LogStack *stack = run->stacks->pdata[i];
        if (stack->origin.cut_off)
            stack->origin = find_origin(&known, stack->frames);
    }
}

/* The vendor that the most stacks show, or NULL. */
static const char *commonest_vendor(const LogRun *run, bool count_start_up)
{
    const char *commonest = NULL;
    guint most = 0;
    for (const Vendor *vendor = vendors; vendor->name; vendor++) {
        guint count = 0;
        for (guint i = 0; i < run->stacks->len; i++) {
            const StackOrigin *origin = &((const LogStack *)run->stacks->pdata[i])->origin;
            count += origin->vendor == vendor->name &&
                     (count_start_up || !(origin->initialiser || api_discovers(origin->call)));
        }
        commonest = count > most ? vendor->name : commonest;
        most = MAX(most, count);
    }
    return commonest;
}

void origins_find(LeakLog *log)
{
    for (guint i = 0; i < log->runs->len; i++) {
        LogRun *run = log->runs->pdata[i];
        find_origins(run);
        /* The loader starts every installed driver, so one that only started was not used. */
        const char *used = commonest_vendor(run, false);
        run->vendor = used ? used : commonest_vendor(run, true);
        run->same_driver = run->load.presence == DRIVER_PROVEN &&
                           (!used || used == vendor_of_module(run->load.module));
    }
}
