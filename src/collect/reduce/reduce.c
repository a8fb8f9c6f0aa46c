#include "collect/reduce/reduce.h"

#include "analysis/causes.h"
#include "analysis/reduce/reduce.h"
#include "analysis/ticket/ticket.h"
#include "host/process.h"
#include "model/vendors.h"
#include "store/sequence/sequence.h"
#include "store/store.h"

enum { SHRINK_SECONDS = 40 };

typedef struct {
    RunResult entry;
    Plan *plan;
    Search search;
    GPtrArray *wanted; /* Cause: those of the original that no reduced result has shown yet */
    guint earlier;     /* how many of the suspects were made with empty kernels */
} Reduction;

static bool check_reducible(const Result *result, GError **error)
{
    if (!verdict_is_fault(result->verdict))
        return fail(error, STATUS_BAD_INPUT,
                    "%s is %s, and only a leak, a crash or a hang can be reduced", result->scenario,
                    verdict_names[result->verdict]);
    if (result->watched ? result->watched->from_outside : !result->source && !result->program)
        return fail(error, STATUS_BAD_INPUT,
                    "the run has no scenario or command with which to run %s again",
                    result->scenario);
    const bool also_fails = verdict_is_failure(result->verdict) && result->misuses->len == 0;
    return result->blame != BLAME_APPLICATION || also_fails ||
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

static bool is_found_with_own_kernels(const Reduction *reduction, const Result *result)
{
    const GPtrArray *scenarios = reduction->plan->scenarios; /* in the order of the suspects */
    for (guint i = reduction->earlier; i < scenarios->len; i++)
        if (g_str_equal(((const Scenario *)scenarios->pdata[i])->name, result->scenario))
            return strstr(result->listing, "clCreateProgramWith") != NULL;
    return false;
}

static bool shows_wanted(const Reduction *reduction, const Result *result)
{
    for (guint i = 0; i < reduction->wanted->len; i++)
        if (reduced_shows_cause(result, reduction->wanted->pdata[i]))
            return true;
    return false;
}

/* A result may hold the application's kernels only for a cause that empty ones do not show. */
static void keep_same_faults(const Reduction *reduction, Run *run, bool with_kernels)
{
    const Result *original = reduction->entry.result;
    for (guint i = run->results->len; i-- > 0;) {
        const Result *result = run->results->pdata[i];
        const bool has_kernels = with_kernels && is_found_with_own_kernels(reduction, result);
        if (has_kernels ? !shows_wanted(reduction, result) : !reduced_shows_fault(result, original))
            remove_result(run, i);
    }
}

static bool run_shows_cause(const Run *run, const Cause *cause)
{
    for (guint i = 0; i < run->results->len; i++)
        if (reduced_shows_cause(run->results->pdata[i], cause))
            return true;
    return false;
}

/* "cause 1de63453ee, the leak in clBuildProgram (grow_log)". */
static char *name_of(const Cause *cause)
{
    const Frame *frame = cause->stack ? stack_culprit(cause->stack) : NULL;
    g_autofree char *function =
        frame && frame->function
            ? g_strdup_printf(" (%.*s)", (int)strcspn(frame->function, "("), frame->function)
            : g_strdup("");
    return g_strdup_printf("cause %s, the %s in %s%s", cause->id, verdict_names[cause->verdict],
                           cause->call ? cause->call : "an unknown call", function);
}

/* Confirms all suspects so far, and takes the causes that they show off the wanted ones. */
static Run *confirm_finds(Reduction *reduction, bool with_kernels, const char *dir, GError **error)
{
    const GPtrArray *suspects = reduction->search.suspects->suspects;
    g_autoptr(GPtrArray) shrunk = g_ptr_array_new();
    for (guint i = 0; i < suspects->len; i++)
        g_ptr_array_add(shrunk, (Sequence *)suspect_shortest(suspects->pdata[i]));
    const bool are_private = with_kernels && !result_is_built_in(reduction->entry.result);
    Run *run =
        confirm_sequences(reduction->plan, shrunk,
                          are_private ? suspects->len - reduction->earlier : 0, dir, NULL, error);
    if (!run)
        return NULL;
    keep_same_faults(reduction, run, with_kernels);
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free);
    for (guint k = reduction->wanted->len; k-- > 0;)
        if (run_shows_cause(run, reduction->wanted->pdata[k]))
            g_ptr_array_add(shown, g_ptr_array_steal_index(reduction->wanted, k));
    keep_distinct(run, NULL);
    for (guint k = 0; k < shown->len; k++) {
        g_autofree char *name = name_of(shown->pdata[k]);
        if (!run_shows_cause(run, shown->pdata[k]))
            notice("%s, has no result of its own: it shows only along with another, and may follow "
                   "from it",
                   name);
    }
    reduction->earlier = suspects->len;
    return run;
}

static bool makes_program(const Recording *recording)
{
    for (size_t i = 0; i < recording->calls->step_count; i++)
        if (signatures[recording->calls->steps[i].call].makes == OBJECT_PROGRAM)
            return true;
    return false;
}

static bool makes_call(const Recording *recording, CallId call)
{
    for (size_t i = 0; i < recording->calls->step_count; i++)
        if (step_function(&recording->calls->steps[i]) == call)
            return true;
    return recording->left_out[call];
}

static char *why_unreproduced(const Recording *recording, const Cause *cause)
{
    if (cause && cause->call && !makes_call(recording, call_by_name(cause->call)))
        return g_strdup_printf("The recording has room only for the first calls, and %s is not "
                               "among them; make the program reach it sooner.",
                               cause->call);
    GString *why = g_string_new("A replay lacks the contents of buffers, the timing of threads, "
                                "whatever one iteration leaves to the next, and variables that the "
                                "program sets for itself.");
    const size_t plain = why->len;
    for (size_t call = 0; call < CALL_IDS; call++)
        if (recording->left_out[call])
            g_string_append_printf(
                why, "%s%s",
                why->len > plain ? ", " : " These calls cannot be recorded: ", call_names[call]);
    return g_string_free(why, FALSE);
}

static bool report_unreproduced(const Reduction *reduction, const Recording *recording,
                                const Run *run, GError **error)
{
    if (run->results->len == 0) {
        g_autofree char *why = why_unreproduced(
            recording, reduction->wanted->len ? reduction->wanted->pdata[0] : NULL);
        return fail(error, STATUS_UNABLE,
                    "replaying the %zu recorded calls of %s does not show its fault. %s",
                    recording->calls->step_count, reduction->entry.result->scenario, why);
    }
    for (guint i = 0; i < reduction->wanted->len; i++) {
        g_autofree char *name = name_of(reduction->wanted->pdata[i]);
        g_autofree char *why = why_unreproduced(recording, reduction->wanted->pdata[i]);
        notice("no result shows %s. %s", name, why);
    }
    return true;
}

/* The application's own kernels are tried only for the causes that empty ones do not show. */
static Run *reduce_log(Reduction *reduction, const char *log, const char *dir, GError **error)
{
    for (bool with_kernels = false;; with_kernels = true) {
        g_autoptr(Recording) recording = call_log_read(log, error);
        if (!recording)
            return NULL;
        recording_drop_data(recording);
        if (!with_kernels)
            recording_drop_kernels(recording);
        notice("shrinking %zu calls, with %s kernels", recording->calls->step_count,
               with_kernels ? "its own" : "empty");
        if (!replays_search(&reduction->search, recording, reduction->wanted, error))
            return NULL;
        g_autoptr(Run) run = confirm_finds(reduction, with_kernels, dir, error);
        if (!run || (interrupted() && !fail(error, STATUS_UNABLE, "interrupted")))
            return NULL;
        if (with_kernels || reduction->wanted->len == 0 || !makes_program(recording))
            return report_unreproduced(reduction, recording, run, error) ? g_steal_pointer(&run)
                                                                         : NULL;
        remove_output(dir, true);
    }
}

static GPtrArray *drivers_causes(RunResult entry)
{
    GPtrArray *causes = causes_of_result(entry.run, entry.result);
    for (guint i = causes->len; i-- > 0;)
        if (((const Cause *)causes->pdata[i])->blame == BLAME_APPLICATION)
            g_ptr_array_remove_index(causes, i);
    return causes;
}

static Run *reduce_into(Reduction *reduction, const Options *options, const char *dir,
                        GError **error)
{
    const FoundDriver *driver = reduction->plan->drivers->pdata[0];
    g_autoptr(Suspects) suspects = suspects_new();
    g_autoptr(GPtrArray) wanted = drivers_causes(reduction->entry);
    reduction->wanted = wanted;
    Search *search = &reduction->search;
    *search = (Search){.driver = driver,
                       .suspects = suspects,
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
    if (!plan && entry.result->watched)
        notice("if the program sets variables for its driver, watch it again with those in --env");
    const bool existed = output && g_file_test(output, G_FILE_TEST_IS_DIR);
    g_autofree char *dir = plan ? store_create(output, error) : NULL;
    Reduction reduction = {.entry = entry, .plan = plan};
    Run *run = dir ? reduce_into(&reduction, &options, dir, error) : NULL;
    if (dir && !run)
        remove_output(dir, existed);
    if (run)
        options_withhold(&run->options, setting_steers_opencl);
    return run;
}
