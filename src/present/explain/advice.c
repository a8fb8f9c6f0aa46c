#include "present/explain/explain.h"

#include "analysis/explain/explain.h"
#include "model/vendors.h"
#include "present/words.h"
#include <string.h>

typedef struct {
    const Explanation *explanation;
    GPtrArray *sentences;
    GHashTable *topics; /* what has been dealt with, so that each thing is said once */
    bool watching;      /* the user has been sent to `watch` */
} Advice;

G_GNUC_PRINTF(3, 4) static void say(Advice *advice, const char *topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_add(advice->topics, g_strdup(topic ? topic : sentence)))
        g_ptr_array_add(advice->sentences, sentence);
    else
        g_free(sentence);
}

/* "clleak run build --driver pocl.icd", on the log's driver where it is here. */
static char *run_command(const Advice *advice, const LogRun *run, const char *scenarios)
{
    const char *given = run->same_driver ? advice->explanation->driver->given : NULL;
    if (!given)
        return g_strconcat("clleak run ", scenarios, NULL);
    g_autofree char *quoted = g_shell_quote(given);
    return g_strdup_printf("clleak run %s --driver %s", scenarios, quoted);
}

static bool is_sanitizers(const Advice *advice)
{
    return advice->explanation->log->tool == TOOL_SANITIZER;
}

/* "main at app.c:42", "main in app", or the module. */
static char *words_caller(const LogFrame *frame)
{
    if (frame->function && (frame->source || frame->module))
        return g_strdup_printf("%.*s %s %s", (int)strcspn(frame->function + 1, "(") + 1,
                               frame->function, frame->source ? "at" : "in",
                               words_or(frame->source, frame->module));
    return g_strdup(
        words_or(frame->source, words_or(frame->module, words_or(frame->function, "???"))));
}

/* "under clBuildProgram (called from app.c:42)". */
static char *words_place(const StackOrigin *origin)
{
    g_autofree char *caller = origin->caller ? words_caller(origin->caller) : NULL;
    const char *call = words_or(origin->call, "an OpenCL call");
    if (caller)
        return g_strdup_printf("under %s (called from %s)", call, caller);
    return origin->call ? g_strconcat("under ", call, NULL) : g_strdup("inside the driver");
}

static bool is_release(const char *call)
{
    return call && signatures[call_by_name(call)].action == ACTION_RELEASE;
}

static bool is_under_opencl(const LogStack *stack)
{
    return stack->origin.call || stack->origin.inside > 0;
}

/* As words_place, and "by main at app.c:42" for a stack that OpenCL has no part in. */
static char *words_actor(const LogStack *stack)
{
    if (is_under_opencl(stack))
        return words_place(&stack->origin);
    g_autofree char *site = stack->origin.site < stack->frames->len
                                ? words_caller(frame_at(stack->frames, stack->origin.site))
                                : g_strdup("code that the log does not name");
    return g_strconcat("by ", site, NULL);
}

/* A release of one kind of object that touches what another's freed may be the driver's fault. */
static void advise_on_freed(Advice *advice, const LogRun *run, const LogStack *access)
{
    const char *call = access->origin.call, *freeing = access->freed->origin.call;
    const bool is_twice =
        g_str_equal(access->bad_access, "Invalid free") || (is_release(call) && call == freeing);
    g_autofree char *used = words_actor(access), *freed = words_actor(access->freed);
    g_autofree char *command = run_command(advice, run, "release-order");
    g_autofree char *next =
        is_release(call) && is_release(freeing) && call != freeing
            ? g_strdup_printf(
                  "Either the application releases an object once too often, or the driver needs "
                  "another order of releases: `%s`, on the log's driver, lists the safe ones",
                  command)
        : is_release(freeing) || !is_under_opencl(access->freed) || !is_under_opencl(access)
            ? g_strdup_printf("That is probably the application's fault: %s",
                              is_twice ? "release it only once"
                                       : "release it only after its last use")
            : g_strdup_printf(
                  "`clleak watch -- %s` tells whether the application released a handle too "
                  "early. If it did not, the fault is the driver's",
                  words_or(run->command, "COMMAND"));
    g_autofree char *topic = g_strconcat(used, freed, NULL);
    say(advice, topic,
        "%s at line %" G_GUINT64_FORMAT ": memory is %s %s after it was freed %s. %s.",
        is_twice ? "Double free" : "Use after free", access->line,
        is_twice ? "released again" : "used", used, freed, next);
}

static void advise_on_access(Advice *advice, const LogRun *run, const LogStack *access)
{
    const StackOrigin *origin = &access->origin;
    g_autofree char *place = words_place(origin);
    g_autofree char *command = run_command(advice, run, "release-order");
    if (access->freed && (is_under_opencl(access) || is_under_opencl(access->freed)))
        advise_on_freed(advice, run, access);
    else if (is_release(origin->call))
        say(advice, origin->call,
            "%s at line %" G_GUINT64_FORMAT ", %s: some drivers touch freed memory when objects "
            "are released in a certain order. `%s`, on the log's driver, lists the safe orders. If "
            "all are safe, look for an object that the application releases once too often.",
            access->bad_access, access->line, place, command);
    else if (origin->allocated_by == ALLOCATED_BY_OPENCL && !origin->initialiser && !origin->call)
        say(advice, "access",
            "%s at line %" G_GUINT64_FORMAT ", %s. If that call is a release, run `%s` on the "
            "log's driver.",
            access->bad_access, access->line, place, command);
    else if ((origin->call || origin->allocated_by == ALLOCATED_BY_OPENCL) && !origin->initialiser)
        say(advice, "access",
            "%s at line %" G_GUINT64_FORMAT ", %s. That is no leak: check the sizes, pointers and "
            "lifetimes of what the application passes to the call.",
            access->bad_access, access->line, place);
}

static void advise_on_leak(Advice *advice, const RecordGroup *group)
{
    const LossRecord *record = group->example;
    const char *scenario = record->scenario;
    g_autofree char *place = words_place(&record->stack->origin);
    g_autofree char *command = run_command(advice, group->run, scenario);
    say(advice, NULL,
        "The driver leaks %s: the record at line %" G_GUINT64_FORMAT " grows with every call. To "
        "report it, run `%s -o RUN` and then `clleak ticket RUN %s -o TICKET`.",
        place, record->stack->line, command, scenario);
}

static void advise_other_uses(Advice *advice, const LogRun *run, const char *call)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const char *name;
    for (guint i = 1; (name = api_scenario_declaring(advice->explanation->catalogue, call, i)); i++)
        g_string_append_printf(names, "%s%s", i > 1 ? " " : "", name);
    g_autofree char *command = run_command(advice, run, names->str);
    if (names->len > 0)
        say(advice, NULL, "If the application's handles balance, try other uses of %s: `%s`.", call,
            command);
}

static char *words_reading(const LossRecord *record, bool measures_clean)
{
    const StackOrigin *origin = &record->stack->origin;
    const bool is_lost_object =
        record->reason == REASON_MAY_BE_OBJECT && record->kind == KIND_DEFINITE;
    g_autofree char *objects = words_counted((double)record->blocks, "object");
    if (is_lost_object && origin->call && origin->caller)
        return g_strdup_printf("That is probably %s that the caller made and never released",
                               objects);
    if (is_lost_object && record->repeated)
        return g_strdup_printf("That is probably %s that the application never released", objects);
    if (measures_clean && record->repeated)
        return g_strdup_printf("`%s` measures clean here, which points to the application",
                               record->scenario);
    return g_strdup(record->repeated
                        ? "So many from one place probably grow with the work, and are kept by the "
                          "driver or by an object that is never released"
                        : "That may be the application's doing, such as an object never released");
}

static void advise_on_repeats(Advice *advice, const RecordGroup *group)
{
    const LogStack *stack = group->example->stack;
    g_autofree char *place = stack->origin.site < stack->frames->len
                                 ? words_caller(frame_at(stack->frames, stack->origin.site))
                                 : g_strdup("which the log does not name");
    say(advice, "repeats",
        "The record at line %" G_GUINT64_FORMAT " has %s lost blocks from one place, %s: they "
        "probably grow with the work. Make a second log with twice the work, and a leak's blocks "
        "double.",
        stack->line, figure_number((double)group->example->blocks).text, place);
}

static void advise_watching(Advice *advice, const RecordGroup *group)
{
    const LossRecord *record = group->example;
    const StackOrigin *origin = &record->stack->origin;
    const bool clean = group->run->same_driver && !origin->other_driver &&
                       scenario_is_clean(advice->explanation->measured, record->scenario);
    g_autofree char *place = words_place(origin);
    g_autofree char *counted = words_counted((double)record->blocks, "block");
    g_autofree char *topic = g_strconcat("watch ", origin->call, NULL);
    advice->watching = true;
    g_autofree char *reading = words_reading(record, clean);
    say(advice, topic,
        "The record at line %" G_GUINT64_FORMAT " holds %s %s. %s: `clleak watch -- %s` counts the "
        "objects that it keeps. If it has no loop, `clleak run -- %s` repeats it.",
        record->stack->line, counted, place, reading, words_or(group->run->command, "COMMAND"),
        words_or(group->run->command, "COMMAND"));
    if (record->repeated)
        advise_other_uses(advice, group->run, origin->call);
}

static bool suggests_application(const LossRecord *record)
{
    const char *call = record->stack->origin.call;
    if (record->reason == REASON_OTHER_DRIVER)
        return record->repeated && (call || record->stack->origin.caller) && !api_discovers(call);
    return record->reason == REASON_MANY_BLOCKS ||
           (record->reason == REASON_MAY_BE_OBJECT && record_stands_out(record));
}

static void advise_on_group(Advice *advice, const RecordGroup *group)
{
    const LossRecord *record = group->example;
    const StackOrigin *origin = &record->stack->origin;
    g_autofree char *command = run_command(advice, group->run, words_or(record->scenario, "all"));
    if (record->reason == REASON_MATCHES_LEAK)
        advise_on_leak(advice, group);
    else if (record->likely == VERDICT_ONE_TIME)
        say(advice, "discovery",
            "The record at line %" G_GUINT64_FORMAT
            " is probably paid once, and needs no fix: it is a "
            "few blocks under %s, which only finds platforms or devices.",
            record->stack->line, origin->call);
    else if (record->call_failed && record->kind == KIND_DEFINITE &&
             reason_verdict(record->reason) == VERDICT_INCONCLUSIVE)
        say(advice, origin->call,
            "The record at line %" G_GUINT64_FORMAT
            " is lost under %s, which the log shows failing. A call "
            "that fails gives the caller nothing to release, so what it loses is the driver's. "
            "`clleak watch -- %s` tells whether other calls left objects.",
            record->stack->line, words_or(origin->call, "an OpenCL call"),
            words_or(group->run->command, "COMMAND"));
    else if (record->repeated && record->kind == KIND_DEFINITE && !origin->call &&
             !origin->inside && record->reason != REASON_INITIALISER &&
             record->reason != REASON_NOT_GROWING)
        advise_on_repeats(advice, group);
    else if (suggests_application(record))
        advise_watching(advice, group);
    else if (record->reason == REASON_RESEMBLES_LEAK)
        say(advice, "near",
            "The record at line %" G_GUINT64_FORMAT
            " is allocated where a leak is, but is not seen to come the same way. Make a second "
            "log with twice the work: a leak's blocks double.",
            record->stack->line);
    else if (record->reason == REASON_HELD_BY_OBJECT)
        say(advice, NULL,
            "One unreleased object keeps its context and much else alive, so other records stay "
            "unknown. If `clleak watch` finds one, release it. If it finds none, the driver "
            "may have been late to release at the exit. Either way, explain a new log.");
    else if (record->reason == REASON_LOG_INCOMPLETE)
        say(advice, NULL,
            "The log may leave out an unreleased object that holds the other blocks. Give a whole "
            "log, with its summary%s.",
            is_sanitizers(advice) ? "" : ", made with `valgrind " VALGRIND_FLAGS "`");
    else if (record->reason == REASON_INCONCLUSIVE)
        say(advice, NULL,
            "`%s` did not show which stacks grow. Try a longer --time, or see why with `%s`.",
            record->scenario, command);
    else if (record->reason == REASON_NO_SCENARIO)
        say(advice, NULL,
            "No scenario repeats %s: `clleak run -- %s` repeats the program itself, and `clleak "
            "watch` follows one that has a loop.",
            origin->call, words_or(group->run->command, "COMMAND"));
    else if (record->reason == REASON_NOT_OPENCL && record->kind == KIND_DEFINITE &&
             origin->inside == 0)
        say(advice, "own",
            "The record at line %" G_GUINT64_FORMAT " was not allocated by OpenCL: look in %s.",
            record->stack->line, words_or(origin->library, "the application"));
}

static char *words_other_driver(const Explanation *explanation, const LogRun *run)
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

static void advise_on_driver(Advice *advice, const RecordGroup *group)
{
    const LogRun *run = group->run;
    const StackOrigin *origin = &group->example->stack->origin;
    if (run->same_driver && group->example->reason == REASON_OTHER_DRIVER && origin->other_driver)
        say(advice, NULL,
            "The process also loaded %s. Explain the log again with that as --driver, or keep it "
            "out with OCL_ICD_VENDORS.",
            origin->vendor);
    if (run->same_driver || !(origin->vendor || origin->call || origin->inside))
        return;
    g_autofree char *why = words_other_driver(advice->explanation, run);
    say(advice, NULL,
        "%s. Records stay unknown unless their stacks show initialisation. Run `clleak explain` "
        "where the log was made, or give that very driver with --driver.",
        why);
}

static void advise_on_stack(Advice *advice, const LossRecord *record)
{
    const StackOrigin *origin = &record->stack->origin;
    const GArray *frames = record->stack->frames;
    if (origin->cut_off && !origin->call && !origin->initialiser)
        say(advice, NULL, "Some stacks end before they reach an OpenCL call. %s",
            is_sanitizers(advice)
                ? "Drivers have no frame pointers, so run the program again with " SANITIZER_OPTIONS
                  " (LSAN_OPTIONS for -fsanitize=leak)."
                : "Run valgrind again with --num-callers=100, or more.");
    const LogFrame *site = origin->site < frames->len ? frame_at(frames, origin->site) : NULL;
    if (site && !site->function && !site->module && !site->source)
        say(advice, NULL,
            "Some frames name no library, which happens when it is unloaded before the exit. %s",
            is_sanitizers(advice)
                ? "Name that library in LD_PRELOAD, after the sanitizer's own, to keep it loaded."
                : "Run valgrind again with --keep-debuginfo=yes.");
}

static void advise_on_flags(Advice *advice, const LogRun *run)
{
    guint64 blocks = 0;
    for (LeakKind kind = 0; kind <= KIND_REACHABLE; kind++)
        blocks += run->summary_blocks[kind];
    if (is_sanitizers(advice)) {
        if (run->stacks->len == 0)
            say(advice, NULL, "The report has no stacks. Give all that the sanitizer printed.");
    } else if (run->records->len == 0 && blocks > 0)
        say(advice, NULL,
            "The log has a summary but no loss records. Run valgrind again with " VALGRIND_FLAGS
            " (before valgrind 3.9, --show-reachable=yes for the second).");
    else if (run->stacks->len == 0 && !run->has_summary)
        say(advice, NULL,
            "The log ends before its leak check. Let the program exit under "
            "`valgrind " VALGRIND_FLAGS "`, and give the whole log.");
    else if (run->summary_blocks[KIND_REACHABLE] > 0 && !log_run_lists(run, KIND_REACHABLE))
        say(advice, NULL,
            "The log does not list the blocks that are still reachable, and a driver's leaks often "
            "are. Run valgrind again with --show-leak-kinds=all.");
}

static void advise_on_groups(Advice *advice, const GArray *groups)
{
    for (Reason reason = REASON_MATCHES_LEAK; reason <= REASON_INITIALISER; reason++) {
        const RecordGroup *last = NULL;
        for (guint i = 0; i < groups->len; i++) {
            if (group_at(groups, i)->example->reason != reason)
                continue;
            last = group_at(groups, i);
            advise_on_group(advice, last);
        }
        if (reason == REASON_MAY_BE_OBJECT && last && !advice->watching &&
            !last->example->call_failed)
            advise_watching(advice, last);
    }
    for (guint i = 0; i < groups->len; i++)
        advise_on_driver(advice, group_at(groups, i));
}

static bool can_suppress(const GArray *groups)
{
    for (guint i = 0; i < groups->len; i++)
        if (group_at(groups, i)->run->same_driver &&
            reason_verdict(group_at(groups, i)->example->reason) == VERDICT_ONE_TIME)
            return true;
    return false;
}

static void advise_on_file(Advice *advice, const SuppressionFile *file)
{
    g_autofree char *entries = words_counted(file->entries, "suppression");
    g_autofree char *left_out = words_counted(file->left_out, "one-time record");
    if (file->text && is_sanitizers(advice))
        say(advice, NULL,
            "Wrote %s: run the program with LSAN_OPTIONS=suppressions=%s and " SANITIZER_OPTIONS
            ", since they match names in whole stacks.",
            entries, file->path);
    else if (file->text)
        say(advice, NULL,
            "Wrote %s: run valgrind with --suppressions=%s. The file covers what this log holds, "
            "which is the most when the driver's kernel cache was empty.",
            entries, file->path);
    else
        say(advice, NULL,
            "%s was not written: suppressions are made only from a log of the measured driver.",
            file->path);
    if (file->left_out > 0)
        say(advice, NULL,
            "Left out %s whose suppression could also hide a leak. The driver's debug symbols "
            "would help.",
            left_out);
}

GPtrArray *explanation_advice(const Explanation *explanation, const SuppressionFile *file)
{
    g_autoptr(GHashTable) topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Advice advice = {explanation, g_ptr_array_new_with_free_func(g_free), topics, false};
    g_autoptr(GArray) groups = explanation_groups(explanation);
    for (guint r = 0; r < explanation->log->runs->len; r++) {
        const LogRun *run = explanation->log->runs->pdata[r];
        for (guint i = 0; i < run->stacks->len; i++)
            if (((const LogStack *)run->stacks->pdata[i])->bad_access)
                advise_on_access(&advice, run, run->stacks->pdata[i]);
    }
    advise_on_groups(&advice, groups);
    for (guint r = 0; r < explanation->log->runs->len; r++) {
        const LogRun *run = explanation->log->runs->pdata[r];
        for (guint i = 0; i < run->records->len; i++)
            advise_on_stack(&advice, record_at(run, i));
        advise_on_flags(&advice, run);
    }
    if (advice.sentences->len == 0)
        say(&advice, NULL,
            "Nothing in the log points to a leak in OpenCL. If memory grows all the same, measure "
            "the program with `clleak watch -- COMMAND`, or repeat it with `clleak run -- "
            "COMMAND`.");
    if (file)
        advise_on_file(&advice, file);
    else if (can_suppress(groups))
        say(&advice, NULL,
            "One-time records need no fix. To quieten them, add --suppressions FILE.");
    return advice.sentences;
}
