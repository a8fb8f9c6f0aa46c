#include "collect/watch/blame.h"

#include "collect/watch/curves.h"
#include "collect/watch/holders.h"
#include "collect/watch/loop.h"
#include "collect/watch/sites.h"
#include "present/stack_words.h"
#include "present/words.h"

enum { FEW_OBJECTS = 2 };

typedef struct {
    Result *result;
    const Process *process;
    const Record *record;
    CallId marker;
    GPtrArray *application_stacks; /* empty unless that part of the heap leaks */
    GPtrArray *driver_stacks;
    bool application; /* has been shown to leak */
    bool driver;
} Inquiry;

static void G_GNUC_PRINTF(2, 3) find(const Inquiry *inquiry, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    watched_add_finding(inquiry->result->watched, g_strdup_vprintf(format, args));
    va_end(args);
}

static const Metric *metric_with(const Result *result, const char *name, Growth verdict)
{
    const Metric *metric = result_metric(result, name);
    return metric && metric->fit.verdict == verdict ? metric : NULL;
}

static bool any_type_leaks(const Result *result)
{
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        if (metric_with(result, object_type_names[type], GROWTH_LEAK))
            return true;
    return false;
}

/* Retaining the same few objects again and again keeps no memory. */
static bool only_retained(const Inquiry *inquiry, ObjectType type)
{
    return metric_with(inquiry->result, object_type_names[type], GROWTH_LEAK) &&
           inquiry->record->changes[type][CHANGE_CREATED] <= FEW_OBJECTS;
}

static bool objects_pile_up(const Inquiry *inquiry)
{
    for (ObjectType type = 0; type < (ObjectType)OBJECT_TYPES; type++)
        if (metric_with(inquiry->result, object_type_names[type], GROWTH_LEAK) &&
            !only_retained(inquiry, type))
            return true;
    return false;
}

static double leak_rate(const Result *result, const char *name)
{
    const Metric *metric = metric_with(result, name, GROWTH_LEAK);
    return metric ? metric->fit.rate : 0;
}

static void find_kept_references(const Inquiry *inquiry, const Metric *metric)
{
    const GPtrArray *holders = inquiry->result->watched->holders;
    g_autoptr(GString) origins = g_string_new(NULL);
    guint64 held = 0;
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = holders->pdata[i];
        if (holder->rate == 0 || strcmp(holder->type, metric->name) != 0)
            continue;
        g_autofree char *line = holder_line(holder->frames->pdata[0]);
        g_string_append_printf(origins, "%s from %s at %s", origins->len ? " and" : ",",
                               holder->call, line);
        held += holder->held;
    }
    find(inquiry, "the application keeps %s %s per iteration%s%s",
         figure_number(metric->fit.rate).text, metric->name, origins->str,
         origins->len && held == 0 ? "; it released them only after the loop" : "");
}

static void weigh_references(Inquiry *inquiry)
{
    for (size_t type = 0; type < OBJECT_TYPES; type++) {
        const Metric *metric = metric_with(inquiry->result, object_type_names[type], GROWTH_LEAK);
        if (metric)
            find_kept_references(inquiry, metric);
    }
    if (!any_type_leaks(inquiry->result))
        return;
    inquiry->application = !inquiry->record->gaps[GAP_LOADER];
    if (!inquiry->application)
        find(inquiry, "it may release them through its second OpenCL loader, which is not counted");
}

/* Why a block's arena may not say whose it is, or NULL. */
static const char *doubt_about_sides(const Record *record)
{
    if (record->gaps[GAP_LOADER])
        return "the program has a second OpenCL loader, whose calls are not seen";
    if (record->gaps[GAP_TRAMPOLINES])
        return "the program has more callbacks or extension functions than can be followed";
    return NULL;
}

static void weigh_application_heap(Inquiry *inquiry)
{
    const Metric *heap = metric_with(inquiry->result, APPLICATION_HEAP, GROWTH_LEAK);
    if (!heap)
        return;
    const Figure rate = figure_size(heap->fit.rate);
    const char *doubt = doubt_about_sides(inquiry->record);
    if (doubt) {
        find(inquiry, "%s per iteration is allocated outside the OpenCL calls, but %s", rate.text,
             doubt);
        return;
    }
    const GPtrArray *stacks = inquiry->application_stacks;
    const Frame *frame = stacks->len ? stack_culprit(stacks->pdata[0]) : NULL;
    g_autofree char *line = frame ? holder_line(frame) : NULL;
    find(inquiry, "the application's own malloc keeps %s per iteration%s%s", rate.text,
         line ? ", at " : "", line ? line : "");
    inquiry->application = true;
}

static double rate_inside(const Inquiry *inquiry, const char *call_pattern)
{
    double rate = 0;
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
        if (g_regex_match_simple(call_pattern, call_names[call], 0, 0))
            rate += sites_rate_inside(inquiry->process, inquiry->marker, call);
    return rate;
}

/* A kept reference can pin anything that its object leads to. But where the blocks of programs and
 * contexts themselves do not pile up, none is pinned, and what a build leaves behind is no part of
 * the application's leak. */
static double rate_of_unpinned_builds(const Inquiry *inquiry)
{
    const bool may_be_pinned =
        rate_inside(inquiry, "^cl(CreateProgram|CreateContext|CreateKernel|Link)") > 0 ||
        metric_with(inquiry->result, object_type_names[OBJECT_PROGRAM], GROWTH_LEAK) ||
        metric_with(inquiry->result, object_type_names[OBJECT_KERNEL], GROWTH_LEAK) ||
        metric_with(inquiry->result, object_type_names[OBJECT_CONTEXT], GROWTH_LEAK);
    return may_be_pinned ? 0 : rate_inside(inquiry, "^cl(Build|Compile)Program$");
}

static void weigh_pinned_memory(Inquiry *inquiry, const Metric *heap)
{
    find(inquiry,
         "the driver's heap grows by %s per iteration, but what the application keeps pins memory "
         "there",
         figure_size(heap->fit.rate).text);
    const double builds = rate_of_unpinned_builds(inquiry);
    if (builds <= 0 || doubt_about_sides(inquiry->record))
        return;
    find(inquiry,
         "of that, %s is the driver's own leak: it stays from builds whose programs are gone",
         figure_size(builds).text);
    inquiry->driver = true;
}

/* Between the first checkpoint and the last. */
static double unmapped_per_iteration(const Inquiry *inquiry)
{
    const uint64_t *first = inquiry->record->calls_at[0];
    const uint64_t *last = inquiry->record->calls_at[CHECKPOINTS - 1];
    int64_t open = 0;
    const CallId maps[] = {CALL_clEnqueueMapBuffer, CALL_clEnqueueMapImage};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        open += (int64_t)(last[maps[i]] - first[maps[i]]);
    open -= (int64_t)(last[CALL_clEnqueueUnmapMemObject] - first[CALL_clEnqueueUnmapMemObject]);
    const uint64_t iterations = last[inquiry->marker] - first[inquiry->marker];
    return open >= CHECKPOINTS && iterations > 0 ? (double)open / (double)iterations : 0;
}

/* A count can rise too seldom to be fitted, while the memory that it pins already looks like a
 * leak. */
static bool rose_late(const Inquiry *inquiry, ObjectType type)
{
    const GArray *rows = inquiry->process->rows[inquiry->marker];
    int64_t early_most = INT64_MIN, late_least = INT64_MAX;
    for (guint i = 0; i < rows->len; i++) {
        const int64_t held = g_array_index(rows, Row, i).held[type];
        if (i <= rows->len / 2)
            early_most = MAX(early_most, held);
        if (i + 1 >= rows->len - rows->len / 10)
            late_least = MIN(late_least, held);
    }
    return late_least > early_most;
}

static const char *unsettled_type(const Inquiry *inquiry)
{
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        if (metric_with(inquiry->result, object_type_names[type], GROWTH_INCONCLUSIVE) ||
            (rose_late(inquiry, (ObjectType)type) && !only_retained(inquiry, (ObjectType)type)))
            return object_type_names[type];
    return NULL;
}

/* Why growth inside the driver may still be of the application's making, or NULL. */
static char *doubt_about_driver(const Inquiry *inquiry)
{
    const Record *record = inquiry->record;
    const char *unsettled = unsettled_type(inquiry);
    if (unsettled)
        return g_strdup_printf("it is too early to say that each %s is released", unsettled);
    if (record->gaps[GAP_EXTENSION])
        return g_strdup_printf("the program uses %s, whose objects are not counted",
                               record->uncounted_extension);
    if (loop_last_row(inquiry->process, inquiry->marker)->backlog)
        return g_strdup("the loop does not wait for its commands, so they may be piling up in the "
                        "queue; a clFinish now and then would tell");
    if (rate_inside(inquiry, "(Destructor|Release)Callback$") > 0)
        return g_strdup("the program may be adding callbacks to an object that lives on");
    return g_strdup(doubt_about_sides(record));
}

static void weigh_driver_heap(Inquiry *inquiry)
{
    const Metric *heap = metric_with(inquiry->result, DRIVER_HEAP, GROWTH_LEAK);
    if (!heap)
        return;
    const Figure rate = figure_size(heap->fit.rate);
    g_autofree char *doubt = doubt_about_driver(inquiry);
    if (objects_pile_up(inquiry)) {
        weigh_pinned_memory(inquiry, heap);
    } else if (unmapped_per_iteration(inquiry) > 0) {
        find(inquiry,
             "the application leaves %s region mapped per iteration, with no "
             "clEnqueueUnmapMemObject; the driver's heap grows by %s",
             figure_number(unmapped_per_iteration(inquiry)).text, rate.text);
        inquiry->application = true;
    } else if (doubt) {
        find(inquiry, "%s per iteration is allocated inside the driver, but %s", rate.text, doubt);
    } else {
        find(inquiry, "%s, and the growth is allocated inside the driver: %s per iteration",
             any_type_leaks(inquiry->result) ? "no objects pile up" : "handles balance", rate.text);
        inquiry->driver = true;
    }
}

/* Kept objects can bring any memory with them, and a heap leak about as much again. */
static void note_unattributed(const Inquiry *inquiry)
{
    const Result *result = inquiry->result;
    if (objects_pile_up(inquiry))
        return;
    const double heaps = leak_rate(result, APPLICATION_HEAP) + leak_rate(result, DRIVER_HEAP);
    for (size_t id = 0; id < METRICS_FITTED; id++) {
        const Metric *metric = metric_with(result, metric_table[id].name, GROWTH_LEAK);
        if (!metric || !metric_counts(metric))
            continue;
        if (id == METRIC_DEVICE)
            find(inquiry,
                 "no kept handle explains the growth in device memory: it is the driver's, unless "
                 "the program also uses the device through CUDA, OpenGL or the like");
        else if (metric->unit != UNIT_BYTES || metric->fit.rate_low > 2 * heaps)
            find(inquiry, "no kept handle explains the growth in %s, and nothing shows whose it is",
                 metric_table[id].noun);
    }
}

static void keep_stacks(Inquiry *inquiry)
{
    Result *result = inquiry->result;
    g_ptr_array_extend_and_steal(result->stacks, inquiry->application_stacks);
    g_ptr_array_extend_and_steal(result->stacks, inquiry->driver_stacks);
    g_ptr_array_sort(result->stacks, sites_fastest_first);
    const double rate = leak_rate(result, APPLICATION_HEAP) + leak_rate(result, DRIVER_HEAP);
    double explained = 0;
    for (guint i = 0; i < result->stacks->len; i++)
        explained += ((const Stack *)result->stacks->pdata[i])->rate;
    if (explained > 0 && rate > 0)
        result->stacks_share = explained / rate;
    else if (rate > 0)
        result->stacks_note =
            g_strdup(inquiry->record->no_stacks ? "--no-stacks was given"
                                                : "no one stack kept growing late in the loop");
}

static GPtrArray *stacks_of(const Inquiry *inquiry, const char *heap, bool in_driver)
{
    return metric_with(inquiry->result, heap, GROWTH_LEAK)
               ? sites_growing(inquiry->process, inquiry->marker, in_driver)
               : g_ptr_array_new();
}

static Blame conclude(const Inquiry *inquiry)
{
    if (inquiry->application)
        return inquiry->driver ? BLAME_BOTH : BLAME_APPLICATION;
    if (inquiry->driver)
        return BLAME_DRIVER;
    return inquiry->result->growth >= GROWTH_INCONCLUSIVE ? BLAME_UNKNOWN : BLAME_NONE;
}

void blame_assign(Result *result, const Process *process, CallId marker)
{
    Inquiry inquiry = {
        .result = result, .process = process, .record = process->record, .marker = marker};
    inquiry.application_stacks = stacks_of(&inquiry, APPLICATION_HEAP, false);
    inquiry.driver_stacks = stacks_of(&inquiry, DRIVER_HEAP, true);
    weigh_references(&inquiry);
    weigh_application_heap(&inquiry);
    weigh_driver_heap(&inquiry);
    note_unattributed(&inquiry);
    keep_stacks(&inquiry);
    result->blame = conclude(&inquiry);
}
