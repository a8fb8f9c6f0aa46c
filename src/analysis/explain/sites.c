#include "analysis/explain/explain.h"

#include "analysis/blame/blame.h"
#include "model/vendors.h"

/* What the stacks of one run show about its modules. */
typedef struct {
    const DriverLoad *load;
    GHashTable *callers; /* those that call OpenCL, or lead to those that do */
    GHashTable *helpers; /* those that a driver calls: true where only the measured one does */
} KnownModules;

/* A frame that gives only its source could be a driver's, unless the load address is known. */
static Role frame_role(const KnownModules *known, const ReportFrame *frame)
{
    if (report_frame_is(frame, FRAME_LOADER))
        return ROLE_LOADER;
    if (frame->in_driver || vendor_of_module(frame->module) || api_call_named(frame->function))
        return ROLE_DRIVER;
    if (report_frame_is(frame, FRAME_RUNTIME))
        return ROLE_RUNTIME;
    const bool outside_driver = frame->source && known->load->presence == DRIVER_PROVEN;
    const bool calls = frame->module && g_hash_table_contains(known->callers, frame->module);
    return outside_driver || calls ? ROLE_APPLICATION : ROLE_OTHER;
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
        if (report_frame_is(frame_at(frames, i), kind))
            return i + 1;
    return 0;
}

static bool reaches_bottom(const GArray *frames)
{
    return frames->len > 0 && report_frame_is(frame_at(frames, frames->len - 1), FRAME_BOTTOM);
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
static const ReportFrame *find_caller(const GArray *frames, const Role *roles, guint inside)
{
    const ReportFrame *caller = NULL;
    for (guint i = inside; inside > 0 && i < frames->len; i++)
        if (roles[i] != ROLE_RUNTIME && (!caller || report_frame_is(caller, FRAME_BINDINGS)))
            caller = frame_at(frames, i);
    return caller;
}

/* An application's own initialiser may hold a whole loop of OpenCL calls, so one that lies outside
 * the call counts only where the call gives the application nothing to keep. */
static guint find_initialiser(const GArray *frames, const ReportSite *site)
{
    const bool anywhere = site->call ? api_discovers(site->call) : !site->caller;
    const guint end = anywhere || site->inside == 0 ? frames->len : site->inside;
    return count_to(frames, end, FRAME_INITIALISER);
}

/* Whose the stack is where none of its frames tells. */
static Role default_owner(const KnownModules *known, const GArray *frames, const Role *roles,
                          const ReportSite *site)
{
    if (site->inside > 0 || site->call)
        return ROLE_DRIVER;
    if (!site->cut_off)
        return ROLE_APPLICATION;
    Role owner = ROLE_OTHER;
    for (guint i = 0; i < frames->len; i++) {
        if (roles[i] == ROLE_RUNTIME)
            continue;
        const char *module = frame_at(frames, i)->module;
        if (!module || !g_hash_table_lookup(known->helpers, module))
            return ROLE_OTHER;
        owner = ROLE_DRIVER;
    }
    return owner;
}

static AllocatedBy find_allocator(const GArray *frames, const Role *roles, Role owner,
                                  const ReportSite *site)
{
    if (owner == ROLE_APPLICATION)
        return ALLOCATED_BY_APPLICATION;
    if (owner == ROLE_OTHER || (site->call && site->inside == 0))
        return ALLOCATED_BY_UNKNOWN;
    const bool own =
        is_opencl(roles[site->maker]) && !count_to(frames, site->maker, FRAME_DYNAMIC_LINKER);
    return own ? ALLOCATED_BY_OPENCL : ALLOCATED_BY_HELPER;
}

static ReportSite find_site(const KnownModules *known, const GArray *frames)
{
    g_autofree Role *roles = g_new0(Role, frames->len + 1);
    for (guint i = 0; i < frames->len; i++)
        roles[i] = frame_role(known, frame_at(frames, i));
    ReportSite site = {.inside = count_inside(roles, frames->len)};
    site.call = find_call(frames, site.inside);
    site.caller = find_caller(frames, roles, site.inside);
    site.cut_off = !site.caller && !reaches_bottom(frames);
    site.initialiser = find_initialiser(frames, &site);
    for (guint i = 0; i < site.inside && !site.vendor; i++)
        site.vendor = vendor_of_module(frame_at(frames, i)->module);
    site.other_driver = site.vendor && site.vendor != vendor_of_module(known->load->module);

    const Role otherwise = default_owner(known, frames, roles, &site);
    const Ownership ownership = stack_ownership(roles, frames->len, otherwise);
    site.maker = (guint)ownership.site;
    site.allocated_by = find_allocator(frames, roles, ownership.owner, &site);
    if (site.maker < frames->len) {
        const ReportFrame *maker = frame_at(frames, site.maker);
        site.module = maker->in_driver ? known->load->module : maker->module;
        site.library = site.module ? site.module : maker->source;
        site.only_application =
            otherwise == ROLE_APPLICATION && roles[site.maker] == ROLE_APPLICATION;
    }
    return site;
}

/* What leads to a driver without an OpenCL call, such as its thread pool, is not among them. */
static void learn_callers(const KnownModules *known, const GArray *frames)
{
    guint outside = reaches_bottom(frames) ? frames->len : 0;
    while (outside > 0 && !is_opencl(frame_role(known, frame_at(frames, outside - 1))))
        outside--;
    const bool calls = outside > 0 && find_call(frames, outside);
    for (guint i = outside; calls && i < frames->len; i++)
        if (frame_at(frames, i)->module)
            g_hash_table_add(known->callers, (gpointer)frame_at(frames, i)->module);
}

static void learn_helpers(const KnownModules *known, const ReportStack *stack)
{
    const ReportSite *site = &stack->site;
    const bool helps = !site->initialiser && site->allocated_by == ALLOCATED_BY_HELPER;
    for (guint i = 0; helps && i < site->inside; i++) {
        char *module = (char *)frame_at(stack->frames, i)->module;
        if (module && (site->other_driver || !g_hash_table_contains(known->helpers, module)))
            g_hash_table_insert(known->helpers, module, GINT_TO_POINTER(!site->other_driver));
    }
}

static void find_sites(const ReportRun *run)
{
    g_autoptr(GHashTable) callers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) helpers = g_hash_table_new(g_str_hash, g_str_equal);
    const KnownModules known = {&run->load, callers, helpers};
    for (guint i = 0; i < run->stacks->len; i++)
        learn_callers(&known, stack_at(run, i)->frames);
    for (guint i = 0; i < run->stacks->len; i++) {
        stack_at(run, i)->site = find_site(&known, stack_at(run, i)->frames);
        learn_helpers(&known, stack_at(run, i));
    }
    /* A stack that is cut off depends on the helpers, which are only now all known. */
    for (guint i = 0; i < run->stacks->len; i++)
        if (stack_at(run, i)->site.cut_off)
            stack_at(run, i)->site = find_site(&known, stack_at(run, i)->frames);
}

/* The vendor that the most stacks show, or NULL. */
static const char *commonest_vendor(const ReportRun *run, bool count_start_up)
{
    const char *commonest = NULL;
    guint most = 0;
    for (const Vendor *vendor = vendors; vendor->name; vendor++) {
        guint count = 0;
        for (guint i = 0; i < run->stacks->len; i++) {
            const ReportSite *site = &stack_at(run, i)->site;
            count += site->vendor == vendor->name &&
                     (count_start_up || !(site->initialiser || api_discovers(site->call)));
        }
        commonest = count > most ? vendor->name : commonest;
        most = MAX(most, count);
    }
    return commonest;
}

void sites_find(LeakReport *report)
{
    for (guint i = 0; i < report->runs->len; i++) {
        ReportRun *run = report->runs->pdata[i];
        find_sites(run);
        /* The loader starts every installed driver, so one that only started was not used. */
        const char *used = commonest_vendor(run, false);
        run->vendor = used ? used : commonest_vendor(run, true);
        run->same_driver = run->load.presence == DRIVER_PROVEN &&
                           (!used || used == vendor_of_module(run->load.module));
    }
}
