#include "analysis/causes.h"

#include "analysis/blame/blame.h"

#include <math.h>
#include <string.h>

enum { ID_DIGITS = 10 };

/* Blocks per iteration. A short trace can miss a rarer leak. */
static const double FREQUENT = 0.5;

/* The frame that asks for the memory, past any wrappers of malloc in its own module. */
static const Frame *asking_frame(const Stack *stack)
{
    const Frame *frame = stack_culprit(stack);
    guint at = 0;
    if (!frame || !g_ptr_array_find(stack->frames, frame, &at))
        return NULL;
    while (frame_is(frame, FRAME_NAMED_LIKE_ALLOCATOR) && ++at < stack->frames->len) {
        const Frame *caller = stack->frames->pdata[at];
        if (!caller->function || g_strcmp0(caller->module, frame->module) != 0)
            break;
        frame = caller;
    }
    return frame;
}

/* A function without what changes from one build to the next: its parameters, template arguments
 * and a compiler's suffix. Without a symbol, the module and the offset. An address in no module
 * differs from run to run, so it does not count. */
static char *location_of(const Frame *frame)
{
    if (!frame->function)
        return g_strdup_printf("%s+%" G_GINT64_MODIFIER "x", frame->module ? frame->module : "",
                               frame->module ? frame->offset : 0);
    static GRegex *changing;
    return text_without(&changing,
                        "\\(anonymous namespace\\)::|(?<=\\w)(<(?:[^<>]++|(?1))*>)"
                        "|(?<=[\\w>])[(.].*|::h[0-9a-f]{16}$",
                        frame->function);
}

CallId call_family(CallId call)
{
    static const CallId usual_makers[HANDLE_TYPES] = {
        [OBJECT_CONTEXT] = CALL_clCreateContext, [OBJECT_QUEUE] = CALL_clCreateCommandQueue,
        [OBJECT_BUFFER] = CALL_clCreateBuffer,   [OBJECT_IMAGE] = CALL_clCreateImage,
        [OBJECT_SAMPLER] = CALL_clCreateSampler, [OBJECT_SVM] = CALL_clHostMemAllocINTEL};
    const Signature *signature = &signatures[call];
    if (signature->action == ACTION_ENQUEUE)
        return CALL_clEnqueueNDRangeKernel;
    if (call_records_command(call))
        return CALL_clCommandNDRangeKernelKHR;
    if (signature->action == ACTION_BUILD)
        return CALL_clBuildProgram;
    if (call == CALL_clCreateKernelsInProgram)
        return CALL_clCreateKernel;
    const bool is_own_way = call == CALL_clCreateSubBuffer || call == CALL_clSVMAlloc;
    return usual_makers[signature->makes] && !is_own_way ? usual_makers[signature->makes] : call;
}

/* A language's runtime may end every failure in one function, which is then no site. */
static bool is_common_exit(const Stack *stack, const Frame *frame)
{
    const Frame *innermost = stack->frames->pdata[0];
    return frame->function ? strstr(frame->function, "abort") != NULL
                           : innermost != frame && FIND_BY(stack->frames, Frame, function, "abort");
}

/* A driver's own functions, such as the one that makes a memory object, leak for different reasons
 * in different kinds of call. A function of its compiler leaks the same way whoever calls it. */
static const char *call_that_counts_for(const Stack *stack, const Frame *frame, bool is_leak,
                                        const char *library)
{
    const bool elsewhere =
        frame && frame->module && library && !g_str_has_suffix(library, frame->module);
    if (!stack->call || elsewhere)
        return NULL;
    if (!is_leak)
        return frame && frame->module && !is_common_exit(stack, frame) ? NULL : stack->call;
    const CallId call = call_by_name(stack->call);
    return call ? call_names[call_family(call)] : stack->call;
}

char *stack_place(const Stack *stack, Verdict verdict, const char *library)
{
    const Frame *frame = asking_frame(stack);
    if (frame && frame_is(frame, FRAME_BOTTOM))
        frame = NULL;
    g_autofree char *where = frame ? location_of(frame) : g_strdup("");
    const char *call = call_that_counts_for(stack, frame, verdict == VERDICT_LEAK, library);
    return g_strconcat(where, "\n", call, NULL);
}

bool leak_may_keep_alive(CallId leaking, CallId other)
{
    if (leaking < (CallId)FIRST_CALL || signatures[leaking].action == ACTION_BUILD ||
        call_adds_callback(leaking))
        return false;
    const int list = parameter_index(other, PARAM_NEW_HANDLES);
    const ObjectType made =
        list < 0 ? signatures[other].makes : signatures[other].parameters[list].type;
    bool takes = made == OBJECT_CONTEXT || signatures[call_core(leaking)].action == ACTION_ENQUEUE;
    for (const Parameter *parameter = signatures[leaking].parameters; parameter->kind; parameter++)
        takes |=
            parameter->type && parameter->kind != PARAM_WAITS && handle_fits(made, parameter->type);
    return call_adds_callback(other) ||
           (takes && made && made != OBJECT_REGION && signatures[leaking].makes != made);
}

static char *id_of_place(const char *kind, const char *owner, const char *place)
{
    g_autofree char *key = g_strjoin("\n", kind, owner ? owner : "", place, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_strndup(digest, ID_DIGITS);
}

static char *id_of(const char *kind, const char *owner, const char *where, const char *call)
{
    g_autofree char *place = g_strconcat(where ? where : "", "\n", call, NULL);
    return id_of_place(kind, owner, place);
}

static char *id_of_stack(const Run *run, const Result *result, Verdict verdict, const Stack *stack)
{
    const char *kind =
        verdict == VERDICT_LEAK ? metric_table[METRIC_HEAP].name : verdict_names[verdict];
    const bool is_own = stack->place == PLACE_APPLICATION;
    const Frame *own =
        is_own && result->kind == RESULT_PROGRAM ? frames_first_own(stack->frames) : NULL;
    const Frame *frame = own ? own : asking_frame(stack);
    if (!frame)
        return id_of(kind, result->family, result->scenario, stack->call);
    g_autofree char *module = g_strconcat(result->scenario, ".so", NULL);
    g_autofree char *where = location_of(frame);
    const bool in_scenario = g_strcmp0(frame->module, module) == 0;
    /* Such a scenario crashes only by calling a function that the driver lacks. */
    if (in_scenario && stack->call && verdict == VERDICT_CRASH && result_is_known_legal(result))
        return id_of(kind, result->family, NULL, stack->call);
    if (is_own || in_scenario)
        return id_of(kind, frame->module, where, NULL);
    const Driver *driver = run_driver(run, result);
    g_autofree char *place = stack_place(stack, verdict, driver ? driver->library.path : NULL);
    return id_of_place(kind, result->family, place);
}

/* Takes the id. Adds nothing where the array has it already. */
static void add_cause(GPtrArray *causes, char *id, Cause like)
{
    if (causes_find(causes, id)) {
        g_free(id);
        return;
    }
    Cause *cause = cause_new();
    *cause = (Cause){.id = id,
                     .verdict = like.verdict,
                     .subject = g_strdup(like.subject),
                     .call = g_strdup(like.call),
                     .stack = like.stack ? stack_copy(like.stack) : NULL,
                     .blame = like.blame};
    g_ptr_array_add(causes, cause);
}

/* One fault can end in different signals, so the signal is no part of the id. */
static void add_failure(GPtrArray *causes, const Run *run, const Result *result)
{
    const Failure *failure = result->failure;
    const char *kind = verdict_names[result->verdict];
    Stack *stack = failure->backtraces->len > 0 ? failure->backtraces->pdata[0] : NULL;
    char *id = stack           ? id_of_stack(run, result, result->verdict, stack)
               : failure->call ? id_of(kind, result->family, failure->error, failure->call)
                               : id_of(kind, result->family, result->scenario, NULL);
    add_cause(causes, id,
              (Cause){.verdict = result->verdict,
                      .subject = failure->signal ? failure->signal : failure->error,
                      .call = stack ? stack->call : failure->call,
                      .stack = stack,
                      .blame = blame_failure(result, run)});
}

static void add_kept_references(GPtrArray *causes, const Result *result)
{
    for (guint i = 0; i < result->references->len; i++) {
        const KeptReferences *kept = result->references->pdata[i];
        if (!(kept->rate > 0))
            continue;
        Stack stack = {NAN, NAN, kept->call, PLACE_APPLICATION, .frames = kept->frames};
        const Frame *frame = kept->frames->len > 0 ? kept->frames->pdata[0] : NULL;
        g_autofree char *where = frame ? location_of(frame) : NULL;
        add_cause(causes,
                  id_of(kept->type, frame ? frame->module : result->scenario, where, kept->call),
                  (Cause){.verdict = VERDICT_LEAK,
                          .subject = kept->type,
                          .call = kept->call,
                          .stack = &stack,
                          .blame = BLAME_APPLICATION});
    }
}

/* An object that is lost takes its parts with it, and one call allocates them all. A container that
 * grows beside them is another leak, as are blocks with another fate and each of the application's
 * own lines. */
static bool are_one_leak(const Stack *a, const Stack *b)
{
    return a == b || (a->place != PLACE_APPLICATION && b->place != PLACE_APPLICATION &&
                      g_strcmp0(a->call, b->call) == 0 && (a->blocks > 0) == (b->blocks > 0) &&
                      a->fate == b->fate);
}

static Blame blame_of_stack(const Result *result, const Stack *stack)
{
    if (result->blame != BLAME_BOTH)
        return result->blame;
    return stack->place == PLACE_APPLICATION ? BLAME_APPLICATION : BLAME_DRIVER;
}

/* Of each leak's stacks the fastest stands for it, and of equally fast ones the lowest id, so that
 * their order does not matter. */
static void add_stacks(GPtrArray *causes, const Run *run, const Result *result)
{
    const char *heap = metric_table[METRIC_HEAP].name;
    const bool pinned =
        result_has_finding(result, FINDING_PINNED_HEAP) && result->blame != BLAME_BOTH;
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < result->stacks->len; i++)
        g_ptr_array_add(ids, id_of_stack(run, result, VERDICT_LEAK, result->stacks->pdata[i]));
    for (guint i = 0; i < result->stacks->len; i++) {
        Stack *stack = result->stacks->pdata[i];
        bool stands = !pinned || stack->place == PLACE_APPLICATION;
        for (guint k = 0; stands && k < result->stacks->len; k++) {
            const Stack *other = result->stacks->pdata[k];
            stands = !are_one_leak(stack, other) || other->rate < stack->rate ||
                     (other->rate == stack->rate && strcmp(ids->pdata[i], ids->pdata[k]) <= 0);
        }
        if (stands)
            add_cause(causes, g_strdup(ids->pdata[i]),
                      (Cause){.verdict = VERDICT_LEAK,
                              .subject = (char *)heap,
                              .call = stack->call,
                              .stack = stack,
                              .blame = blame_of_stack(result, stack)});
    }
}

/* A place has one id whatever it leaks, since an open file takes both a descriptor and heap. A leak
 * without a stack is this scenario's own. */
static void add_other_leak(GPtrArray *causes, const Result *result, const Metric *metric)
{
    const Site *site = result_resource_site(result, metric->name);
    Stack *stack =
        site ? &(Stack){NAN, NAN, site->call, site->place, .frames = site->frames} : NULL;
    g_autofree char *place =
        site && site->place == PLACE_OPENCL ? stack_place(stack, VERDICT_LEAK, NULL) : NULL;
    add_cause(causes,
              place ? id_of_place(metric_table[METRIC_HEAP].name, result->family, place)
                    : id_of(metric->name, result->family, result->scenario, NULL),
              (Cause){.verdict = VERDICT_LEAK,
                      .subject = metric->name,
                      .call = site ? site->call : NULL,
                      .stack = stack,
                      .blame = result->blame});
}

/* Blocks that can still be reached may hang from lost ones. */
static bool may_pin(const Cause *cause, const Cause *other)
{
    if (cause->verdict != VERDICT_LEAK || other->verdict != VERDICT_LEAK || !cause->call)
        return false;
    const CallId call = call_by_name(cause->call);
    return (other->call && leak_may_keep_alive(call, call_by_name(other->call))) ||
           (cause->stack && cause->stack->fate == FATE_LOST && other->stack &&
            other->stack->fate == FATE_HELD && signatures[call].action != ACTION_BUILD);
}

/* A shrunk sequence has no call that its fault does not need. So a second leak in it would have
 * been shrunk away, unless the first one keeps its blocks alive. */
static void drop_pinned(GPtrArray *causes)
{
    for (guint i = causes->len; i-- > 0;) {
        bool is_pinned = false;
        for (guint k = 0; k < causes->len; k++)
            is_pinned |= k != i && may_pin(causes->pdata[k], causes->pdata[i]);
        if (is_pinned)
            g_ptr_array_remove_index(causes, i);
    }
}

GPtrArray *causes_of_result(const Run *run, const Result *result)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free);
    if (verdict_is_failure(result->verdict) && result->failure && !result_was_refused(result) &&
        !result_is_failed_test(result))
        add_failure(causes, run, result);
    const Metric *headline = result_headline(result);
    if (result->growth != GROWTH_LEAK || !headline || result->kind == RESULT_LOG)
        return causes;
    const guint failures = causes->len;
    if (result_has_finding(result, FINDING_KEPT_REFERENCES))
        add_kept_references(causes, result);
    add_stacks(causes, run, result);
    if (result->calls)
        drop_pinned(causes);
    if (causes->len == failures)
        add_other_leak(causes, result, headline);
    return causes;
}

char **cause_part_ids(const Run *run, const Result *result, const Cause *cause)
{
    char **ids = NULL;
    texts_add_once(&ids, cause->id);
    const bool has_parts = cause->verdict == VERDICT_LEAK && cause->stack && cause->call &&
                           signatures[call_by_name(cause->call)].action != ACTION_BUILD;
    for (guint i = 0; has_parts && i < result->stacks->len; i++) {
        g_autofree char *id = id_of_stack(run, result, VERDICT_LEAK, result->stacks->pdata[i]);
        if (are_one_leak(cause->stack, result->stacks->pdata[i]))
            texts_add_once(&ids, id);
    }
    return ids;
}

static bool shows_stack(RunResult entry, RunResult other, const Stack *stack)
{
    g_autofree char *wanted = id_of_stack(other.run, other.result, VERDICT_LEAK, stack);
    for (guint i = 0; i < entry.result->stacks->len; i++) {
        g_autofree char *id =
            id_of_stack(entry.run, entry.result, VERDICT_LEAK, entry.result->stacks->pdata[i]);
        if (g_str_equal(id, wanted))
            return true;
    }
    return false;
}

/* An old leak that has gone from the same call may only have another name, or offset, now. */
static bool may_be_renamed(RunResult old, RunResult new, const Stack *stack)
{
    for (guint i = 0; i < old.result->stacks->len; i++) {
        const Stack *known = old.result->stacks->pdata[i];
        const bool by_name = driver_changed(old, new) || known->place == PLACE_APPLICATION;
        if (by_name && known->blocks >= FREQUENT && !texts_differ(known->call, stack->call) &&
            known->place == stack->place && !shows_stack(new, old, known))
            return true;
    }
    return false;
}

const Stack *causes_find_new(RunResult old, RunResult new)
{
    if (!old.result->evidence || old.result->stacks->len == 0)
        return NULL;
    double unexplained = metric_of(old, metric_table[METRIC_HEAP].name)->fit.steady_rate;
    for (guint i = 0; i < old.result->stacks->len; i++) {
        const Stack *known = old.result->stacks->pdata[i];
        unexplained -= known->blocks > 0 ? known->rate : 0;
    }
    for (guint i = 0; i < new.result->stacks->len; i++) {
        const Stack *stack = new.result->stacks->pdata[i];
        if (stack->blocks >= FREQUENT && stack->rate > 2 * unexplained &&
            !shows_stack(old, new, stack) && !may_be_renamed(old, new, stack))
            return stack;
    }
    return NULL;
}

static void link_to_cause(Run *run, Result *result, const char *id)
{
    Cause *cause = causes_find(run->causes, id);
    if (!cause)
        return;
    texts_add_once(&result->causes, id);
    texts_add_once(&cause->scenarios, result->scenario);
    texts_add_once(&cause->drivers, result->driver);
}

void causes_assign(Run *run)
{
    g_ptr_array_set_size(run->causes, 0);
    g_autoptr(GPtrArray) sorted = results_sorted_worst_first(run->results);
    for (guint i = 0; i < sorted->len; i++) {
        Result *result = sorted->pdata[i];
        g_clear_pointer(&result->causes, g_strfreev);
        g_autoptr(GPtrArray) causes = causes_of_result(run, result);
        for (guint k = 0; k < causes->len; k++) {
            const Cause *cause = causes->pdata[k];
            add_cause(run->causes, g_strdup(cause->id), *cause);
            texts_add_once(&result->causes, cause->id);
        }
    }
    /* A leak that another result shows by itself may lie behind a larger one here. */
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        for (guint k = 0; result->causes && result->causes[k]; k++)
            link_to_cause(run, result, result->causes[k]);
        for (guint k = 0;
             result->growth == GROWTH_LEAK && !result->calls && k < result->stacks->len; k++) {
            g_autofree char *id = id_of_stack(run, result, VERDICT_LEAK, result->stacks->pdata[k]);
            link_to_cause(run, result, id);
        }
    }
}
