#include "analysis/explain/explain.h"

/* More blocks than this in one record suggest a loop. */
enum { FEW_BLOCKS = 8 };

/* More records than this, without banner or summary, come from valgrind -q and not from a paste. */
enum { MOST_PASTED_RECORDS = 50 };

/* How far up a stack two records may part and still count as made together. */
enum { NEIGHBOUR_FRAMES = 8 };

/* Growing stacks must explain this much of a leak before the other stacks count as not growing. */
static const double least_share = 0.95;

/* For what a driver allocates under no visible call: on its own threads, or deep in a stack that is
 * cut off. */
static const char *const general_scenarios[] = {"context", "build", "enqueue", NULL};

typedef struct {
    const ReportRun *run;
    const GPtrArray *catalogue;
    const Run *measured;
    bool holds_object; /* the report shows something that the application may not have released */
    bool lost_object;  /* and it is not still reachable */
    bool whole;        /* it would show it, if there were one */
    GHashTable *neighbours; /* for an address, how many records of one or two blocks pass it */
} RunEvidence;

char **explanation_scenarios(const Explanation *explanation)
{
    char **names = g_new0(char *, 1);
    for (guint i = 0; i < explanation->report->records->len; i++) {
        const ReportSite *site =
            &((const LossRecord *)explanation->report->records->pdata[i])->stack->site;
        texts_add_once(&names, api_scenario(explanation->catalogue, site->call));
        const bool general =
            !site->call && !site->initialiser && site->allocated_by >= ALLOCATED_BY_OPENCL;
        for (const char *const *name = general_scenarios; general && *name; name++)
            texts_add_once(&names, *name);
    }
    return names;
}

enum { FRAMES_TO_RECOGNISE = 8 };

/* How a record's stack compares with one that was measured to grow. */
typedef enum {
    MATCH_NONE,
    MATCH_SITE,   /* allocated by the same instruction, but reached another way or barely seen */
    MATCH_PREFIX, /* the same for many frames, and then the record is cut off */
    MATCH_FULL,   /* the same from the allocation to where the driver was entered */
} StackMatch;

/* Both walks pass over repeats, since an inlined function looks like recursion in a report, and
 * over the runtime, whose frames differ with the allocator. */
static guint next_logged(const GArray *frames, guint index)
{
    const guint64 address = frame_at(frames, index)->address;
    while (index < frames->len && frame_at(frames, index)->address == address)
        index++;
    return index;
}

/* A measured stack starts below the allocator, even one that is linked into the driver. Up there, a
 * frame that gives only its source may be the C library's. */
static bool may_pass_over(const ReportFrame *frame, guint agreed)
{
    return report_frame_is(frame, FRAME_RUNTIME) ||
           (agreed == 0 && (frame->source || report_frame_is(frame, FRAME_NAMED_LIKE_ALLOCATOR)));
}

static guint next_measured(const GPtrArray *frames, guint index, const Frame *last)
{
    for (; index < frames->len; index++) {
        const Frame *frame = frames->pdata[index];
        const bool repeat =
            last && last->offset == frame->offset && g_strcmp0(last->module, frame->module) == 0;
        if (!repeat && !frame_names_are((FrameNames){.module = frame->module}, FRAME_RUNTIME))
            break;
    }
    return index;
}

/* Two frames agree when they lie in modules of one name, and the report's address is the stack's
 * offset plus a load address: one that is aligned, and the same throughout that module. */
static bool agree(const ReportFrame *logged, const Frame *measured, GHashTable *bases)
{
    const guint64 base = logged->address - measured->offset;
    if (!measured->module || base % LOAD_ALIGNMENT != 0 ||
        (logged->module && !g_str_equal(logged->module, measured->module)))
        return false;
    const guint64 *known = g_hash_table_lookup(bases, measured->module);
    if (!known)
        g_hash_table_insert(bases, measured->module, g_memdup2(&base, sizeof base));
    return !known || *known == base;
}

/* How many frames reach the driver's outermost one; 0 where the stack has none of its. */
static guint driver_depth(const Stack *stack, const char *driver)
{
    guint depth = stack->frames->len;
    while (depth > 0 && g_strcmp0(((const Frame *)stack->frames->pdata[depth - 1])->module, driver))
        depth--;
    return depth;
}

static StackMatch match_stack(const GArray *frames, const Stack *stack, const DriverLoad *load)
{
    g_autoptr(GHashTable) bases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(bases, (gpointer)load->module,
                        g_memdup2(&load->address, sizeof load->address));
    const guint depth = driver_depth(stack, load->module);
    const guint end = depth > 0 ? depth : stack->frames->len;
    guint measured = next_measured(stack->frames, 0, NULL), agreed = 0;
    for (guint i = 0; i < frames->len && measured < end; i = next_logged(frames, i)) {
        const Frame *frame = stack->frames->pdata[measured];
        if (agree(frame_at(frames, i), frame, bases)) {
            agreed++;
            measured = next_measured(stack->frames, measured, frame);
        } else if (!may_pass_over(frame_at(frames, i), agreed)) {
            return agreed > 0 ? MATCH_SITE : MATCH_NONE;
        }
    }
    if (agreed == 0)
        return MATCH_NONE;
    if (depth > 0 && measured >= depth)
        return MATCH_FULL;
    return agreed >= FRAMES_TO_RECOGNISE ? MATCH_PREFIX : MATCH_SITE;
}

static Growth heap_growth(const Result *result)
{
    const Metric *heap = result_metric(result, "heap");
    return heap && result->verdict <= VERDICT_LEAK ? heap->fit.verdict : GROWTH_INCONCLUSIVE;
}

/* A container that doubles is in use, so something points to it. A stray pointer's "possibly lost"
 * is given the benefit of the doubt only away from the call that grows. */
static bool may_be_container(const LossRecord *record)
{
    const LeakKind kind = record->kind;
    return kind == KIND_REACHABLE || (kind == KIND_POSSIBLE && record->stack->site.call);
}

/* The second worker can miss a doubling container's rare steps while it finds the steady growth. */
static bool leak_is_located(const Result *result, const DriverLoad *load, const LossRecord *record)
{
    if (heap_growth(result) != GROWTH_LEAK || result->stacks->len == 0)
        return false;
    for (guint i = 0; i < result->stacks->len; i++) {
        const Stack *stack = result->stacks->pdata[i];
        if (driver_depth(stack, load->module) == 0 && stack->frames->len < FRAMES_TO_RECOGNISE)
            return false; /* too little of it was recorded for a record to be recognised by it */
    }
    const Fit *fit = &result_metric(result, "heap")->fit;
    const bool steady_is_enough = fit->shape == SHAPE_DOUBLING && !may_be_container(record);
    return result->stacks_share * fit->rate >=
           least_share * (steady_is_enough ? fit->steady_rate : fit->rate);
}

/* Whether the scenario ran, and on every device whatever grows in it and could be this record is
 * known by its stack. Without a record, nothing may grow. */
static bool is_accounted_for(const Run *measured, const char *scenario, const DriverLoad *load,
                             const LossRecord *record)
{
    bool ran = false;
    for (guint i = 0; measured && i < measured->results->len; i++) {
        const Result *result = measured->results->pdata[i];
        if (g_strcmp0(result->scenario, scenario) != 0)
            continue;
        if (heap_growth(result) > GROWTH_ONE_TIME &&
            !(record && leak_is_located(result, load, record)))
            return false;
        ran = true;
    }
    return ran;
}

bool scenario_is_clean(const Run *measured, const char *scenario)
{
    return is_accounted_for(measured, scenario, NULL, NULL);
}

static const char *inconclusive_scenario(const RunEvidence *evidence, const LossRecord *record)
{
    const char *const own[] = {record->scenario, NULL};
    const char *const *needed = record->stack->site.call ? own : general_scenarios;
    for (const char *const *name = needed; *name; name++)
        if (!is_accounted_for(evidence->measured, *name, &evidence->run->load, record))
            return *name;
    return NULL;
}

/* RECORD_MATCHES_LEAK, RECORD_RESEMBLES_LEAK, or RECORD_NOT_GROWING where no growing stack is like
 * the record's. A cut-off record of one block could have come by a path that is taken only once. */
static RecordFinding compare_stacks(const RunEvidence *evidence, LossRecord *record)
{
    RecordFinding finding = RECORD_NOT_GROWING;
    for (guint i = 0; evidence->measured && i < evidence->measured->results->len; i++) {
        const Result *result = evidence->measured->results->pdata[i];
        StackMatch match = MATCH_NONE;
        for (guint k = 0; heap_growth(result) == GROWTH_LEAK && k < result->stacks->len; k++) {
            const StackMatch next =
                match_stack(record->stack->frames, result->stacks->pdata[k], &evidence->run->load);
            match = MAX(match, next);
        }
        if (match == MATCH_FULL || (match == MATCH_PREFIX && record->blocks > 1)) {
            record->scenario = result->scenario;
            record->blame = result->blame;
            return RECORD_MATCHES_LEAK;
        }
        if (match != MATCH_NONE &&
            (!record->stack->site.call || g_strcmp0(result->scenario, record->scenario) == 0))
            finding = RECORD_RESEMBLES_LEAK;
    }
    return finding;
}

/* An OpenCL object is allocated by the driver's own code, in the call that hands it out. */
static bool may_be_object(const ReportSite *site)
{
    if (site->allocated_by != ALLOCATED_BY_OPENCL || site->initialiser || site->other_driver)
        return false;
    return site->call ? api_creates(site->call) : site->caller || site->cut_off;
}

static guint neighbourhood_end(const LossRecord *record)
{
    return MIN(record->stack->frames->len, record->stack->site.maker + NEIGHBOUR_FRAMES);
}

static void count_neighbour(GHashTable *neighbours, const LossRecord *record)
{
    for (guint i = record->stack->site.maker; i < neighbourhood_end(record); i++) {
        gpointer address = (gpointer)&frame_at(record->stack->frames, i)->address;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(neighbours, address));
        g_hash_table_insert(neighbours, address, GUINT_TO_POINTER(count + 1));
    }
}

/* Many blocks may be a table in a structure that was built once. Then the code around it left a
 * crowd of records with a block or two, which it would not if it leaked each time that it ran. */
static bool looks_repeated(const RunEvidence *evidence, const LossRecord *record)
{
    for (guint i = record->stack->site.maker; i < neighbourhood_end(record); i++) {
        const guint64 *address = &frame_at(record->stack->frames, i)->address;
        if (GPOINTER_TO_UINT(g_hash_table_lookup(evidence->neighbours, address)) > FEW_BLOCKS)
            return false;
    }
    return record->blocks > FEW_BLOCKS;
}

/* The call was repeated without this stack growing. That leaves the application as the holder. */
static RecordFinding rule_out_application(const RunEvidence *evidence, const LossRecord *record)
{
    if (api_discovers(record->stack->site.call))
        return RECORD_NOT_GROWING;
    const bool out_of_reach = record->kind <= KIND_INDIRECT; /* of any reachable object */
    if (out_of_reach ? evidence->lost_object : evidence->holds_object)
        return RECORD_HELD_BY_OBJECT;
    if (record->repeated)
        return RECORD_MANY_BLOCKS;
    return evidence->whole ? RECORD_NOT_GROWING : RECORD_LOG_INCOMPLETE;
}

/* What the report suggests by itself, where nothing that was measured applies. */
static RecordFinding without_measuring(const LossRecord *record, RecordFinding otherwise)
{
    const ReportSite *site = &record->stack->site;
    if (record->kind != KIND_DEFINITE || api_discovers(site->call))
        return otherwise;
    if (site->allocated_by == ALLOCATED_BY_OPENCL && site->caller && site->call &&
        api_creates(site->call) && !record->call_failed)
        return RECORD_MAY_BE_OBJECT;
    return record->repeated ? RECORD_MANY_BLOCKS : otherwise;
}

/* One forgotten buffer keeps its context alive, and with it thousands of blocks that look like the
 * driver's own. So a record is one-time only where no forgotten object could explain it. A scenario
 * for a merely similar call can show a leak, but cannot make a record one-time. */
static RecordFinding finding_of(const RunEvidence *evidence, LossRecord *record)
{
    const ReportSite *site = &record->stack->site;
    const bool ours = evidence->run->same_driver && !site->other_driver;
    const RecordFinding compared = ours ? compare_stacks(evidence, record) : RECORD_NOT_GROWING;
    if (compared == RECORD_MATCHES_LEAK)
        return RECORD_MATCHES_LEAK;
    if (site->initialiser)
        return RECORD_INITIALISER;
    if (site->allocated_by == ALLOCATED_BY_APPLICATION)
        return RECORD_NOT_OPENCL;
    if (site->allocated_by == ALLOCATED_BY_UNKNOWN && !site->call)
        return without_measuring(record, RECORD_CUT_OFF);
    if (!ours || site->allocated_by == ALLOCATED_BY_UNKNOWN)
        return without_measuring(record, RECORD_OTHER_DRIVER);
    if (compared == RECORD_RESEMBLES_LEAK)
        return RECORD_RESEMBLES_LEAK;
    if (may_be_object(site))
        return RECORD_MAY_BE_OBJECT;
    if (site->call && !api_scenario_declaring(evidence->catalogue, site->call, 0))
        return RECORD_NO_SCENARIO;
    const char *inconclusive = inconclusive_scenario(evidence, record);
    if (!inconclusive)
        return rule_out_application(evidence, record);
    record->scenario = inconclusive;
    return RECORD_INCONCLUSIVE;
}

/* Whether the run would show an object: it is no excerpt, and lists what hangs on the application's
 * lost blocks, which valgrind does not by default. */
static bool is_whole(const ReportRun *run)
{
    guint64 shown = 0;
    bool hides_objects = false;
    for (guint i = 0; i < run->records->len; i++) {
        const LossRecord *record = record_at(run, i);
        shown += record->kind == KIND_DEFINITE ? record->blocks : 0;
        hides_objects |= record->stack->site.allocated_by == ALLOCATED_BY_APPLICATION &&
                         record->indirect_bytes > 0;
    }
    if (hides_objects && !run->lists[KIND_INDIRECT])
        return false;
    return run->has_summary ? shown >= run->summary_blocks[KIND_DEFINITE]
                            : !run->has_banner && run->records->len > MOST_PASTED_RECORDS;
}

/* A leak already has the blame of the measured one that it matches. */
static void assign_blame(LossRecord *record)
{
    const ReportSite *site = &record->stack->site;
    const Verdict verdict = record_verdict(record->finding);
    if (verdict == VERDICT_ONE_TIME)
        record->blame = BLAME_NONE;
    else if (verdict != VERDICT_LEAK)
        record->blame = site->only_application ? BLAME_APPLICATION : BLAME_UNKNOWN;
    if (verdict == VERDICT_LEAK || record->blame == BLAME_APPLICATION)
        record->culprit = site->module;
}

/* The program said so, or the block is an exception that the driver threw. */
static bool call_failed(const LeakReport *report, const ReportStack *stack)
{
    for (guint i = 0; i < stack->site.inside; i++)
        if (g_strcmp0(frame_at(stack->frames, i)->function, "__cxa_allocate_exception") == 0)
            return true;
    return stack->site.call && g_hash_table_contains(report->failed_calls, stack->site.call);
}

static Verdict find_likely(const LossRecord *record)
{
    const ReportSite *site = &record->stack->site;
    if (record_verdict(record->finding) != VERDICT_INCONCLUSIVE)
        return VERDICT_INCONCLUSIVE;
    if (api_discovers(site->call))
        return record->blocks <= FEW_BLOCKS ? VERDICT_ONE_TIME : VERDICT_INCONCLUSIVE;
    const bool is_object = record->finding == RECORD_MAY_BE_OBJECT && site->call && site->caller &&
                           !record->call_failed;
    return record->kind == KIND_DEFINITE && (is_object || record->repeated) ? VERDICT_LEAK
                                                                            : VERDICT_INCONCLUSIVE;
}

static void judge_run(const Explanation *explanation, const ReportRun *run)
{
    g_autoptr(GHashTable) neighbours = g_hash_table_new(g_int64_hash, g_int64_equal);
    RunEvidence evidence = {run, explanation->catalogue, explanation->measured,
                            .whole = is_whole(run), neighbours};
    for (guint i = 0; i < run->records->len; i++) {
        const LossRecord *record = record_at(run, i);
        if (may_be_object(&record->stack->site)) {
            evidence.holds_object = true;
            evidence.lost_object = evidence.lost_object || record->kind != KIND_REACHABLE;
        }
        if (record->blocks <= 2 && !record->stack->site.initialiser)
            count_neighbour(neighbours, record);
    }
    for (guint i = 0; i < run->records->len; i++) {
        LossRecord *record = record_at(run, i);
        record->repeated = looks_repeated(&evidence, record);
        record->scenario = api_scenario(explanation->catalogue, record->stack->site.call);
        record->call_failed = call_failed(explanation->report, record->stack);
        record->finding = finding_of(&evidence, record);
        record->likely = find_likely(record);
        assign_blame(record);
    }
}

void explanation_judge(const Explanation *explanation)
{
    for (guint i = 0; i < explanation->report->runs->len; i++)
        judge_run(explanation, explanation->report->runs->pdata[i]);
}
