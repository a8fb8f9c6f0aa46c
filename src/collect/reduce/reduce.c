#include "collect/reduce/reduce.h"

#include "analysis/blame/blame.h"
#include "analysis/causes.h"
#include "analysis/reduce/anonymous.h"
#include "analysis/reduce/excerpt.h"
#include "analysis/ticket/settings.h"
#include "base/files.h"
#include "collect/explore/confirm.h"
#include "collect/explore/distinct.h"
#include "collect/explore/searcher.h"
#include "collect/reduce/record.h"
#include "host/interrupt.h"
#include "store/sequence/call_log.h"
#include "store/store.h"

enum {
    SHORTEST_EXCERPT = 8, /* steps; each try has four times as many */
    LONGEST_EXCERPT = 2048,
    SEARCH_SECONDS = 120,
    SHRINK_SECONDS = 40,
};

typedef struct {
    RunResult entry;
    Plan *plan;
    Search search;
    Screener *screener;
} Reduction;

static bool check_reducible(const Result *result, GError **error)
{
    if (result->verdict != VERDICT_LEAK && result->verdict != VERDICT_CRASH &&
        result->verdict != VERDICT_TIMEOUT)
        return fail(error, STATUS_BAD_INPUT,
                    "%s is %s, and only a leak, a crash or a hang can be reduced", result->scenario,
                    verdict_names[result->verdict]);
    if (result->watched ? result->watched->from_outside : !result->source)
        return fail(error, STATUS_BAD_INPUT,
                    "the run has no scenario or command with which to run %s again",
                    result->scenario);
    return result->blame != BLAME_APPLICATION ||
           fail(error, STATUS_BAD_INPUT,
                "the leak of %s is its own, and its result names the line; a reduced program "
                "releases all that it makes, so it would not show there",
                result->scenario);
}

static void choose_options(Options *options, RunResult entry)
{
    const Driver *driver = run_driver(entry.run, entry.result);
    const Device *device = run_device(entry.run, entry.result);
    const Options *old = &entry.run->options;
    g_autofree char *index = device ? g_strdup_printf("%" G_GUINT64_FORMAT, device->index) : NULL;
    g_auto(GStrv) env = repro_environment(entry.run);
    options_copy(
        options,
        &(Options){.drivers = driver && driver->given ? (char *[]){driver->given, NULL} : NULL,
                   .devices = index ? (char *[]){index, NULL} : NULL,
                   .env = env,
                   .timeout = old->timeout,
                   .cflags = old->cflags,
                   .ldflags = old->ldflags});
}

static bool has_find_in(const Finds *finds, CallId call)
{
    for (guint i = 0; i < finds->finds->len; i++) {
        const Find *find = finds->finds->pdata[i];
        for (guint k = 0; k < find->parts->len; k++)
            if (call == IN_APPLICATION || g_array_index(find->parts, Symptom, k).call == call)
                return true;
    }
    return false;
}

/* Tries ever longer excerpts around a step, until one shows a fault in this call, or in any. */
static void search_around(Reduction *reduction, const Recording *recording, size_t middle,
                          CallId call)
{
    const size_t count = recording->calls->step_count;
    for (size_t length = SHORTEST_EXCERPT; length <= LONGEST_EXCERPT && length / 4 < 2 * count;
         length *= 4) {
        if (has_find_in(reduction->search.finds, call))
            return;
        const size_t end = MIN(middle + length / 2, count);
        g_autoptr(Sequence) excerpt = recording_excerpt(recording, end - MIN(end, length), end);
        searcher_examine(&reduction->search, reduction->screener, excerpt);
    }
}

static void search_recording(Reduction *reduction, const Recording *recording)
{
    const Result *result = reduction->entry.result;
    if (result->failure)
        search_around(reduction, recording, recording->calls->step_count, IN_APPLICATION);
    g_autoptr(GPtrArray) causes = causes_of_result(reduction->entry.run, result);
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        const CallId call = cause->call ? call_by_name(cause->call) : IN_APPLICATION;
        if (cause->verdict == VERDICT_LEAK && cause->blame != BLAME_APPLICATION)
            search_around(reduction, recording, recording_late_use(recording, call), call);
    }
}

static bool has_same_place(const GPtrArray *stacks, const Stack *wanted)
{
    const Frame *frame = stack_culprit(wanted);
    for (guint i = 0; frame && i < stacks->len; i++) {
        const Frame *other = stack_culprit(stacks->pdata[i]);
        if (other && other->offset == frame->offset && g_strcmp0(other->module, frame->module) == 0)
            return true;
    }
    return false;
}

/* Without stacks on both sides, the same verdict or metric has to do. */
static bool has_same_cause(const Result *reduced, const Result *original)
{
    const bool fails = verdict_is_failure(reduced->verdict);
    if (fails ? reduced->verdict != original->verdict
              : !result_headline(reduced) ||
                    !(result_leak_rate(original, result_headline(reduced)->name) > 0))
        return false;
    const GPtrArray *new = fails ? reduced->failure->backtraces : reduced->stacks;
    const GPtrArray *old = fails ? original->failure->backtraces : original->stacks;
    bool same = old->len == 0 || new->len == 0 || reduced->verdict == VERDICT_TIMEOUT;
    for (guint i = 0; i < new->len; i++) {
        const Frame *frame = stack_culprit(new->pdata[i]);
        const bool is_drivers =
            frame && frame->module && !g_str_has_prefix(frame->module, reduced->scenario);
        same |= is_drivers ? has_same_place(old, new->pdata[i]) : fails;
    }
    return same;
}

static bool has_program(const Result *result)
{
    return strstr(result->listing, "clCreateProgramWith") != NULL;
}

/* A run without results where the replay does not show the fault. */
static Run *reduce_recording(Reduction *reduction, const Recording *recording, const char *dir,
                             GError **error)
{
    Search *search = &reduction->search;
    g_autoptr(Finds) finds = search->finds = finds_new();
    search->began = g_get_monotonic_time();
    search->deadline = search->began + (gint64)SEARCH_SECONDS * G_USEC_PER_SEC;
    reduction->screener = screener_new(search->driver, search->device, search->options, error);
    if (!reduction->screener)
        return NULL;
    search_recording(reduction, recording);
    screener_free(reduction->screener);
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    for (guint i = 0; i < finds->finds->len; i++)
        g_ptr_array_add(suspects, (Sequence *)find_shortest(finds->finds->pdata[i]));
    guint64 dismissed = 0;
    Run *run = confirm_sequences(reduction->plan, suspects, dir, &dismissed, error);
    for (guint i = run ? run->results->len : 0; i-- > 0;)
        if (!has_same_cause(run->results->pdata[i], reduction->entry.result))
            remove_result(run, i);
    return run;
}

static bool fail_unreproduced(const Recording *recording, const Result *result, GError **error)
{
    g_autoptr(GString) left_out = g_string_new(NULL);
    for (size_t call = 0; call < CALL_IDS; call++)
        if (recording->left_out[call])
            g_string_append_printf(
                left_out, "%s%s",
                left_out->len ? ", " : " These calls cannot be recorded: ", call_names[call]);
    return fail(error, STATUS_UNABLE,
                "replaying the %zu recorded calls of %s does not show its fault. A replay lacks "
                "the contents of buffers, the timing of threads, and whatever one iteration leaves "
                "to the next.%s",
                recording->calls->step_count, result->scenario, left_out->str);
}

/* The application's own kernels are tried only where empty ones do not show the fault. */
static Run *reduce_log(Reduction *reduction, const char *log, const char *dir, GError **error)
{
    const Result *original = reduction->entry.result;
    for (bool with_kernels = false;; with_kernels = true) {
        g_autoptr(Recording) recording = call_log_read(log, error);
        if (!recording)
            return NULL;
        recording_drop_data(recording);
        if (!with_kernels)
            recording_drop_kernels(recording);
        notice("shrinking %zu calls, with %s kernels", recording->calls->step_count,
               with_kernels ? "its own" : "empty");
        g_autoptr(Run) run = reduce_recording(reduction, recording, dir, error);
        if (!run || (interrupted() && !fail(error, STATUS_UNABLE, "interrupted")))
            return NULL;
        for (guint i = 0; i < run->results->len; i++) {
            Result *result = run->results->pdata[i];
            result->has_own_kernels =
                with_kernels && !result_is_built_in(original) && has_program(result);
            g_ptr_array_set_size(result->findings, 0);
            blame_assign(result, run);
        }
        if (run->results->len > 0)
            return g_steal_pointer(&run);
        if (with_kernels && !fail_unreproduced(recording, original, error))
            return NULL;
    }
}

static Run *reduce_into(Reduction *reduction, const Options *options, const char *dir,
                        GError **error)
{
    const FoundDriver *driver = reduction->plan->drivers->pdata[0];
    Search *search = &reduction->search;
    *search = (Search){.driver = driver,
                       .device = driver->driver->devices->pdata[0],
                       .options = &reduction->plan->options,
                       .longest_shrink = SHRINK_SECONDS};
    g_autofree char *temporary = make_temp_dir(error);
    g_autofree char *log =
        temporary ? record_calls(reduction->entry, options, temporary, error) : NULL;
    g_mutex_init(&search->lock);
    Run *run = log ? reduce_log(reduction, log, dir, error) : NULL;
    g_mutex_clear(&search->lock);
    if (temporary)
        remove_tree(temporary);
    return run;
}

Run *reduce(RunResult entry, const char *output, GError **error)
{
    if (!check_reducible(entry.result, error))
        return NULL;
    g_auto(Options) options = {0};
    choose_options(&options, entry);
    Options plain = options;
    plain.cflags = plain.ldflags = NULL;
    g_autoptr(Plan) plan = plan_without_scenarios(&plain, error);
    g_autofree char *dir = plan ? store_create(output, error) : NULL;
    Reduction reduction = {.entry = entry, .plan = plan};
    Run *run = dir ? reduce_into(&reduction, &options, dir, error) : NULL;
    if (dir && !run)
        remove_tree(dir);
    return run;
}
