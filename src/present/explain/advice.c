#include "present/explain/explain.h"

#include "analysis/explain/explain.h"
#include "model/vendors.h"
#include "present/words.h"

#include <string.h>

typedef struct {
    const Explanation *explanation;
    GPtrArray *lines;
    GHashTable *topics; /* what has been dealt with, so that each thing is said once */
    GPtrArray *phrases; /* the parts of the lines, which are freed at the end */
    bool is_sanitizers;
    bool watching; /* the user has been sent to `watch` */
} Advice;

static const char *keep(const Advice *advice, char *phrase)
{
    g_ptr_array_add(advice->phrases, phrase);
    return phrase;
}

/* Whether this is the first time that the topic comes up for this subject, which may be NULL. */
static bool is_new(const Advice *advice, const char *topic, const char *subject)
{
    return g_hash_table_add(advice->topics, g_strjoin(" ", topic, subject, NULL));
}

/* "clleak run build --driver pocl.icd", on the report's driver where it is here. */
static const char *run_command(const Advice *advice, const ReportStack *stack,
                               const char *scenarios)
{
    const char *given = stack->run->same_driver ? advice->explanation->driver->given : NULL;
    return keep(advice, g_strconcat("clleak run ", scenarios, given ? " --driver " : NULL,
                                    given ? keep(advice, g_shell_quote(given)) : NULL, NULL));
}

static const char *program_of(const ReportStack *stack)
{
    return words_or(stack->run->command, "COMMAND");
}

/* "main at app.c:42", "main in app", or the module. */
static const char *words_code(const Advice *advice, const ReportFrame *frame)
{
    const char *file = words_or(frame->source, frame->module), *function = frame->function;
    if (!function || !file)
        return words_or(file, words_or(function, "???"));
    return keep(advice, g_strdup_printf("%.*s %s %s", (int)strcspn(function + 1, "(") + 1, function,
                                        frame->source ? "at" : "in", file));
}

static const char *words_innermost(const Advice *advice, const ReportStack *stack)
{
    return stack->site.maker < stack->frames->len
               ? words_code(advice, frame_at(stack->frames, stack->site.maker))
               : "code that the log does not name";
}

static bool is_under_opencl(const ReportStack *stack)
{
    return stack->site.call || stack->site.inside > 0;
}

/* "under clBuildProgram (called from app.c:42)". */
static const char *words_place(const Advice *advice, const ReportStack *stack)
{
    const ReportSite *site = &stack->site;
    if (site->caller)
        return keep(advice, g_strdup_printf("under %s (called from %s)",
                                            words_or(site->call, "an OpenCL call"),
                                            words_code(advice, site->caller)));
    return site->call ? keep(advice, g_strconcat("under ", site->call, NULL)) : "inside the driver";
}

/* As words_place, and "by main at app.c:42" for a stack that OpenCL has no part in. */
static const char *words_actor(const Advice *advice, const ReportStack *stack)
{
    return is_under_opencl(stack)
               ? words_place(advice, stack)
               : keep(advice, g_strconcat("by ", words_innermost(advice, stack), NULL));
}

static bool is_release(const char *call)
{
    return call && signatures[call_by_name(call)].action == ACTION_RELEASE;
}

/* A release of one kind of object that touches what another's freed may be the driver's fault. */
static void advise_on_freed(const Advice *advice, const ReportStack *access)
{
    const char *call = access->site.call, *freeing = access->freed->site.call;
    const bool is_twice =
        g_str_equal(access->bad_access, INVALID_FREE) || (is_release(call) && call == freeing);
    const char *used = words_actor(advice, access), *freed = words_actor(advice, access->freed);
    g_autofree char *next =
        is_release(call) && is_release(freeing) && call != freeing
            ? g_strdup_printf(
                  "Either the application releases an object once too often, or the driver needs "
                  "another order of releases: `%s`, on the log's driver, lists the safe ones",
                  run_command(advice, access, "release-order"))
        : is_release(freeing) || !is_under_opencl(access->freed) || !is_under_opencl(access)
            ? g_strdup_printf("That is probably the application's fault: release it only %s",
                              is_twice ? "once" : "after its last use")
            : g_strdup_printf(
                  "`clleak watch -- %s` tells whether the application released a handle too "
                  "early. If it did not, the fault is the driver's",
                  program_of(access));
    if (is_new(advice, used, freed))
        say(advice->lines, "%s at line %u: memory is %s %s after it was freed %s. %s.",
            is_twice ? "Double free" : "Use after free", access->line,
            is_twice ? "released again" : "used", used, freed, next);
}

static void advise_on_access(const Advice *advice, const ReportStack *access)
{
    const ReportSite *site = &access->site;
    const char *lead = keep(advice, g_strdup_printf("%s at line %u, %s", access->bad_access,
                                                    access->line, words_place(advice, access)));
    const char *command = run_command(advice, access, "release-order");
    const bool is_opencls =
        (site->call || site->allocated_by == ALLOCATED_BY_OPENCL) && !site->initialiser;
    if (access->freed && (is_under_opencl(access) || is_under_opencl(access->freed)))
        advise_on_freed(advice, access);
    else if (is_release(site->call) && is_new(advice, "order", site->call))
        say(advice->lines,
            "%s: some drivers touch freed memory when objects are released in a certain order. "
            "`%s`, on the log's driver, lists the safe orders. If all are safe, look for an object "
            "that the application releases once too often.",
            lead, command);
    else if (is_opencls && !site->call && is_new(advice, "access", NULL))
        say(advice->lines, "%s. If that call is a release, run `%s` on the log's driver.", lead,
            command);
    else if (is_opencls && !is_release(site->call) && is_new(advice, "access", NULL))
        say(advice->lines,
            "%s. That is no leak: check the sizes, pointers and lifetimes of what the application "
            "passes to the call.",
            lead);
}

static char *words_reading(const Advice *advice, const LossRecord *record)
{
    const ReportSite *site = &record->stack->site;
    const bool has_maker = site->call && site->caller;
    if (record->finding == RECORD_MAY_BE_OBJECT && record->kind == KIND_DEFINITE &&
        (has_maker || record->repeated))
        return g_strdup_printf("That is probably %s that the %s never released",
                               keep(advice, words_counted((double)record->blocks, "object")),
                               has_maker ? "caller made and" : "application");
    if (!record->repeated)
        return g_strdup("That may be the application's doing, such as an object never released");
    if (record->stack->run->same_driver && !site->other_driver &&
        scenario_is_clean(advice->explanation->measured, record->scenario))
        return g_strdup_printf("`%s` measures clean here, which points to the application",
                               record->scenario);
    return g_strdup("So many from one place probably grow with the work, and are kept by the "
                    "driver or by an object that is never released");
}

static void advise_watching(Advice *advice, const LossRecord *record)
{
    const ReportStack *stack = record->stack;
    const char *call = stack->site.call, *name;
    advice->watching = true;
    if (is_new(advice, "watch", call))
        say(advice->lines,
            "The record at line %u holds %s %s. %s: `clleak watch -- %s` counts the objects that "
            "it keeps. If it has no loop, `clleak run -- %s` repeats it.",
            stack->line, keep(advice, words_counted((double)record->blocks, "block")),
            words_place(advice, stack), keep(advice, words_reading(advice, record)),
            program_of(stack), program_of(stack));
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 1; (name = api_scenario_declaring(advice->explanation->catalogue, call, i)); i++)
        g_string_append_printf(others, "%s%s", i > 1 ? " " : "", name);
    if (record->repeated && others->len > 0 && is_new(advice, "uses", call))
        say(advice->lines, "If the application's handles balance, try other uses of %s: `%s`.",
            call, run_command(advice, stack, others->str));
}

static bool suggests_application(const LossRecord *record)
{
    const char *call = record->stack->site.call;
    if (record->finding == RECORD_OTHER_DRIVER)
        return record->repeated && (call || record->stack->site.caller) && !api_discovers(call);
    return record->finding == RECORD_MANY_BLOCKS ||
           (record->finding == RECORD_MAY_BE_OBJECT &&
            (record->kind == KIND_DEFINITE || record->repeated));
}

/* What would settle a record that stays unknown for this finding. */
static void advise_on_finding(const Advice *advice, const LossRecord *record)
{
    const ReportStack *stack = record->stack;
    const RecordFinding finding = record->finding;
    const char *subject = finding == RECORD_INCONCLUSIVE  ? record->scenario
                          : finding == RECORD_NO_SCENARIO ? stack->site.call
                                                          : NULL;
    const bool is_own = record->kind == KIND_DEFINITE && stack->site.inside == 0;
    if ((finding == RECORD_NOT_OPENCL && !is_own) ||
        !is_new(advice, record_finding_words[finding], subject))
        return;
    if (finding == RECORD_RESEMBLES_LEAK)
        say(advice->lines,
            "The record at line %u is allocated where a leak is, but is not seen to come the same "
            "way. Make a second log with twice the work: a leak's blocks double.",
            stack->line);
    else if (finding == RECORD_HELD_BY_OBJECT)
        say(advice->lines,
            "One unreleased object keeps its context and much else alive, so other records stay "
            "unknown. If `clleak watch` finds one, release it. If it finds none, the driver may "
            "have been late to release at the exit. Either way, explain a new log.");
    else if (finding == RECORD_LOG_INCOMPLETE)
        say(advice->lines,
            "The log may leave out an unreleased object that holds the other blocks. Give a whole "
            "log, with its summary%s.",
            advice->is_sanitizers ? "" : ", made with `valgrind " VALGRIND_FLAGS "`");
    else if (finding == RECORD_INCONCLUSIVE)
        say(advice->lines,
            "`%s` did not show which stacks grow. Try a longer --time, or see why with `%s`.",
            subject, run_command(advice, stack, subject));
    else if (finding == RECORD_NO_SCENARIO)
        say(advice->lines,
            "No scenario repeats %s: `clleak run -- %s` repeats the program itself, and `clleak "
            "watch` follows one that has a loop.",
            subject, program_of(stack));
    else if (finding == RECORD_NOT_OPENCL)
        say(advice->lines, "The record at line %u was not allocated by OpenCL: look in %s.",
            stack->line, words_or(stack->site.library, "the application"));
}

static void advise_on_record(Advice *advice, const LossRecord *record)
{
    const ReportStack *stack = record->stack;
    const char *call = stack->site.call;
    const bool is_open_loss =
        record->kind == KIND_DEFINITE && record_verdict(record->finding) == VERDICT_INCONCLUSIVE;
    if (record->finding == RECORD_MATCHES_LEAK) {
        say(advice->lines,
            "The driver leaks %s: the record at line %u grows with every call. To report it, run "
            "`%s -o RUN` and then `clleak ticket RUN %s -o TICKET`.",
            words_place(advice, stack), stack->line, run_command(advice, stack, record->scenario),
            record->scenario);
    } else if (record->likely == VERDICT_ONE_TIME) {
        if (is_new(advice, "discovery", NULL))
            say(advice->lines,
                "The record at line %u is probably paid once, and needs no fix: it is a few blocks "
                "under %s, which only finds platforms or devices.",
                stack->line, call);
    } else if (is_open_loss && record->call_failed) {
        if (is_new(advice, "failed", call))
            say(advice->lines,
                "The record at line %u is lost under %s, which the log shows failing. A call that "
                "fails gives the caller nothing to release, so what it loses is the driver's. "
                "`clleak watch -- %s` tells whether other calls left objects.",
                stack->line, words_or(call, "an OpenCL call"), program_of(stack));
    } else if (is_open_loss && record->repeated && !is_under_opencl(stack)) {
        if (is_new(advice, "repeats", NULL))
            say(advice->lines,
                "The record at line %u has %s lost blocks from one place, %s: they probably grow "
                "with the work. Make a second log with twice the work, and a leak's blocks double.",
                stack->line, figure_number((double)record->blocks).text,
                words_innermost(advice, stack));
    } else if (suggests_application(record)) {
        advise_watching(advice, record);
    } else {
        advise_on_finding(advice, record);
    }
}

static char *words_other_driver(const Explanation *explanation, const ReportRun *run)
{
    if (!explanation->driver)
        return g_strdup_printf("No working OpenCL driver was found here, so %s was not measured",
                               words_or(run->vendor, "the log's"));
    const char *label = explanation->driver->label;
    const bool namesake = !run->vendor || run->vendor == vendor_of_module(run->load.module);
    if (namesake && run->load.presence == DRIVER_UNPROVEN)
        return g_strdup_printf("Too little of %s shows in the log to tell whether it is from the "
                               "measured %s or from another driver build",
                               run->load.module, label);
    if (!run->vendor)
        return g_strdup_printf("The log does not show the measured driver, %s, so it may be from "
                               "another driver",
                               label);
    return g_strdup_printf("The log is from another driver (%s%s) than the measured %s",
                           namesake ? "a different build of " : "", run->vendor, label);
}

static void advise_on_driver(const Advice *advice, const LossRecord *record)
{
    const ReportRun *run = record->stack->run;
    const ReportSite *site = &record->stack->site;
    const char *why = keep(advice, words_other_driver(advice->explanation, run));
    if (run->same_driver && record->finding == RECORD_OTHER_DRIVER && site->other_driver &&
        is_new(advice, "loaded", site->vendor))
        say(advice->lines,
            "The process also loaded %s. Explain the log again with that as --driver, or keep it "
            "out with OCL_ICD_VENDORS.",
            site->vendor);
    if (!run->same_driver && (site->vendor || is_under_opencl(record->stack)) &&
        is_new(advice, why, NULL))
        say(advice->lines,
            "%s. Records stay unknown unless their stacks show initialisation. Run `clleak "
            "explain` where the log was made, or give that very driver with --driver.",
            why);
}

static void advise_on_stack(const Advice *advice, const ReportStack *stack)
{
    const ReportSite *site = &stack->site;
    if (site->cut_off && !site->call && !site->initialiser && is_new(advice, "cut", NULL))
        say(advice->lines, "Some stacks end before they reach an OpenCL call. %s",
            advice->is_sanitizers
                ? "Drivers have no frame pointers, so run the program again with " SANITIZER_OPTIONS
                  " (LSAN_OPTIONS for -fsanitize=leak)."
                : "Run valgrind again with --num-callers=100, or more.");
    const ReportFrame *maker =
        site->maker < stack->frames->len ? frame_at(stack->frames, site->maker) : NULL;
    if (maker && !maker->function && !maker->module && !maker->source &&
        is_new(advice, "gone", NULL))
        say(advice->lines,
            "Some frames name no library, which happens when it is unloaded before the exit. %s",
            advice->is_sanitizers
                ? "Name that library in LD_PRELOAD, after the sanitizer's own, to keep it loaded."
                : "Run valgrind again with --keep-debuginfo=yes.");
}

/* What the run lacks, and how to get it; or NULL. */
static const char *words_lack(const Advice *advice, const ReportRun *run)
{
    guint64 blocks = 0;
    for (LeakKind kind = 0; kind <= KIND_REACHABLE; kind++)
        blocks += run->summary_blocks[kind];
    if (advice->is_sanitizers)
        return run->stacks->len ? NULL
                                : "The report has no stacks. Give all that the sanitizer printed.";
    if (run->records->len == 0 && blocks > 0)
        return "The log has a summary but no loss records. Run valgrind again with " VALGRIND_FLAGS
               " (before valgrind 3.9, --show-reachable=yes for the second).";
    if (run->stacks->len == 0 && !run->has_summary)
        return "The log ends before its leak check. Let the program exit under "
               "`valgrind " VALGRIND_FLAGS "`, and give the whole log.";
    if (run->summary_blocks[KIND_REACHABLE] > 0 && !run->lists[KIND_REACHABLE])
        return "The log does not list the blocks that are still reachable, and a driver's leaks "
               "often are. Run valgrind again with --show-leak-kinds=all.";
    return NULL;
}

/* Returns whether any record could be suppressed. */
static bool advise_on_groups(Advice *advice)
{
    g_autoptr(GPtrArray) groups = explanation_groups(advice->explanation);
    bool can_suppress = false;
    for (RecordFinding finding = RECORD_MATCHES_LEAK; finding <= RECORD_INITIALISER; finding++) {
        const LossRecord *last = NULL;
        for (guint i = 0; i < groups->len; i++)
            if (((const RecordGroup *)groups->pdata[i])->example->finding == finding)
                advise_on_record(advice, last = ((const RecordGroup *)groups->pdata[i])->example);
        if (finding == RECORD_MAY_BE_OBJECT && last && !advice->watching && !last->call_failed)
            advise_watching(advice, last);
    }
    for (guint i = 0; i < groups->len; i++) {
        const LossRecord *record = ((const RecordGroup *)groups->pdata[i])->example;
        advise_on_driver(advice, record);
        can_suppress |= record->stack->run->same_driver && record->finding >= RECORD_NOT_GROWING;
    }
    return can_suppress;
}

static void advise_on_file(const Advice *advice, const SuppressionFile *file)
{
    const char *entries = keep(advice, words_counted(file->entries, "suppression"));
    if (!file->text)
        say(advice->lines,
            "The file %s was not written: suppressions are made only from a log of the measured "
            "driver.",
            file->path);
    else if (advice->is_sanitizers)
        say(advice->lines,
            "Wrote %s: run the program with LSAN_OPTIONS=suppressions=%s and " SANITIZER_OPTIONS
            ", since they match names in whole stacks.",
            entries, file->path);
    else
        say(advice->lines,
            "Wrote %s: run valgrind with --suppressions=%s. The file covers what this log holds, "
            "which is the most when the driver's kernel cache was empty.",
            entries, file->path);
    if (file->left_out > 0)
        say(advice->lines,
            "Left out %s whose suppression could also hide a leak. The driver's debug symbols "
            "would help.",
            keep(advice, words_counted(file->left_out, "one-time record")));
}

GPtrArray *explanation_advice(const Explanation *explanation, const SuppressionFile *file)
{
    const GPtrArray *runs = explanation->report->runs, *records = explanation->report->records;
    g_autoptr(GHashTable) topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    Advice advice = {explanation, g_ptr_array_new_with_free_func(g_free), topics, phrases,
                     .is_sanitizers = explanation->report->tool == TOOL_SANITIZER};
    for (guint r = 0; r < runs->len; r++)
        for (guint i = 0; i < ((const ReportRun *)runs->pdata[r])->stacks->len; i++)
            if (stack_at(runs->pdata[r], i)->bad_access)
                advise_on_access(&advice, stack_at(runs->pdata[r], i));
    const bool can_suppress = advise_on_groups(&advice);
    for (guint i = 0; i < records->len; i++)
        advise_on_stack(&advice, ((const LossRecord *)records->pdata[i])->stack);
    for (guint r = 0; r < runs->len; r++) {
        const char *lack = words_lack(&advice, runs->pdata[r]);
        if (lack && is_new(&advice, lack, NULL))
            say(advice.lines, "%s", lack);
    }
    if (advice.lines->len == 0)
        say(advice.lines, "Nothing in the log points to a leak in OpenCL. If memory grows all the "
                          "same, measure the program with `clleak watch -- COMMAND`, or repeat it "
                          "with `clleak run -- COMMAND`.");
    if (file)
        advise_on_file(&advice, file);
    else if (can_suppress)
        say(advice.lines,
            "One-time records need no fix. To quieten them, add --suppressions FILE.");
    return advice.lines;
}
