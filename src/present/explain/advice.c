#include "present/explain/advice.h"

#include "analysis/explain/api.h"
#include "analysis/explain/frames.h"
#include "analysis/explain/groups.h"
#include "analysis/explain/reasons.h"
#include "present/words.h"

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

/* "clleak run build --driver /etc/OpenCL/vendors/pocl.icd", on the log's driver where it is here.
 */
static char *run_command(const Advice *advice, const RunFindings *run, const char *scenarios)
{
    const char *given = run->same_driver ? advice->explanation->found->driver->given : NULL;
    if (!given)
        return g_strconcat("clleak run ", scenarios, NULL);
    g_autofree char *quoted = g_shell_quote(given);
    return g_strdup_printf("clleak run %s --driver %s", scenarios, quoted);
}

/* "under clBuildProgram (called at app.c:42)". */
static char *words_place(const Origin *origin)
{
    g_autofree char *caller = origin->caller ? frame_words(origin->caller) : NULL;
    const char *call = words_or(origin->call, "an OpenCL call");
    if (caller)
        return g_strdup_printf("under %s (called from %s)", call, caller);
    return origin->call ? g_strconcat("under ", call, NULL) : g_strdup("inside the driver");
}

static void advise_on_access(Advice *advice, const RunFindings *run, guint index)
{
    const BadAccess *access = run->run->accesses->pdata[index];
    const Origin *origin = &g_array_index(run->accesses, Origin, index);
    const bool releases = origin->call && g_str_has_prefix(origin->call, "clRelease");
    g_autofree char *place = words_place(origin);
    g_autofree char *command = run_command(advice, run, "release-order");
    if (releases)
        say(advice, origin->call,
            "%s at line %" G_GUINT64_FORMAT ", %s: some drivers touch freed memory when objects "
            "are released in a certain order. `%s`, on the log's driver, lists the safe orders. If "
            "all are safe, look for an object that the application releases once too often.",
            access->what, access->line, place, command);
    else if (origin->owner == OWNER_DRIVER && !origin->initialiser && !origin->call)
        say(advice, "access",
            "%s at line %" G_GUINT64_FORMAT ", %s. If that call is a release, run `%s` on the "
            "log's driver.",
            access->what, access->line, place, command);
    else if (origin->owner == OWNER_DRIVER && !origin->initialiser)
        say(advice, "access",
            "%s at line %" G_GUINT64_FORMAT ", %s. That is no leak: check the sizes, pointers and "
            "lifetimes of what the application passes to the call.",
            access->what, access->line, place);
}

static void advise_on_leak(Advice *advice, const Group *group)
{
    const ExplainedRecord *finding = group->example;
    const char *scenario = finding->scenario;
    g_autofree char *place = words_place(&finding->origin);
    g_autofree char *command = run_command(advice, group->run, scenario);
    say(advice, NULL,
        "The driver leaks %s: the record at line %" G_GUINT64_FORMAT " grows with every call. To "
        "report it, run `%s -o RUN` and then `clleak ticket RUN %s -o TICKET`.",
        place, finding->record->line, command, scenario);
}

static void advise_watching(Advice *advice, const Group *group)
{
    const ExplainedRecord *finding = group->example;
    const guint64 blocks = finding->record->blocks;
    const bool clean = group->run->same_driver && !finding->origin.foreign &&
                       scenario_is_clean(advice->explanation->measured, finding->scenario);
    g_autofree char *place = words_place(&finding->origin);
    g_autofree char *counted = words_counted((double)blocks, "block");
    g_autofree char *topic = g_strconcat("watch ", finding->origin.call, NULL);
    advice->watching = true;
    g_autofree char *reading =
        clean && finding->repeated
            ? g_strdup_printf("`%s` measures clean here, which points to the application",
                              finding->scenario)
            : g_strdup("That may be the application's doing, such as an object never released");
    say(advice, topic,
        "The record at line %" G_GUINT64_FORMAT " holds %s %s. %s: `clleak watch -- %s` counts the "
        "objects that it keeps.",
        finding->record->line, counted, place, reading,
        words_or(group->run->run->command, "COMMAND"));

    const char *related = api_related_scenarios(finding->origin.call);
    if (related && finding->repeated) {
        g_autofree char *command = run_command(advice, group->run, related);
        say(advice, NULL, "If the application's handles balance, try other uses of %s: `%s`.",
            finding->origin.call, command);
    }
}

static bool suggests_application(const ExplainedRecord *finding)
{
    const char *call = finding->origin.call;
    if (finding->ground == GROUND_OTHER_DRIVER)
        return finding->repeated && (call || finding->origin.caller) && !api_discovers(call);
    return finding->ground == GROUND_MANY ||
           (finding->ground == GROUND_OBJECT && finding_stands_out(finding));
}

static void advise_on_group(Advice *advice, const Group *group)
{
    const ExplainedRecord *finding = group->example;
    g_autofree char *command = run_command(advice, group->run, words_or(finding->scenario, "all"));
    if (finding->ground == GROUND_GROWS)
        advise_on_leak(advice, group);
    else if (suggests_application(finding))
        advise_watching(advice, group);
    else if (finding->ground == GROUND_NEAR_LEAK)
        say(advice, "near",
            "The record at line %" G_GUINT64_FORMAT
            " is allocated where a leak is, but is not seen to come the same way. Make a second "
            "log with twice the work: a leak's blocks double.",
            finding->record->line);
    else if (finding->ground == GROUND_PINNED)
        say(advice, NULL,
            "One unreleased object keeps its context and much else alive, so other records stay "
            "unknown. If `clleak watch` finds one, release it. If it finds none, the driver "
            "may have been late to release at the exit. Either way, explain a new log.");
    else if (finding->ground == GROUND_EXCERPT)
        say(advice, NULL,
            "The log may leave out an unreleased object that holds the other blocks. Give a whole "
            "log, with its summary, made with `valgrind " VALGRIND_FLAGS "`.");
    else if (finding->ground == GROUND_UNSETTLED)
        say(advice, NULL,
            "`%s` did not show which stacks grow. Try a longer --time, or see why with `%s`.",
            finding->scenario, command);
    else if (finding->ground == GROUND_NO_SCENARIO)
        say(advice, NULL,
            "No scenario repeats %s: measure the application with `clleak watch`, or write a "
            "scenario for `clleak run ./mine.c`.",
            finding->origin.call);
    else if (finding->ground == GROUND_NOT_OPENCL && finding->record->kind == KIND_DEFINITE &&
             finding->origin.inside == 0)
        say(advice, "own",
            "The record at line %" G_GUINT64_FORMAT " was not allocated by OpenCL: look in %s.",
            finding->record->line, words_or(finding->origin.library, "the application"));
}

static char *words_other_driver(const Explanation *explanation, const RunFindings *run)
{
    if (!explanation->found)
        return g_strdup_printf("No working OpenCL driver was found here, so %s was not measured",
                               words_or(run->driver, "the log's"));
    const char *label = explanation->found->driver->label;
    const bool namesake = !run->driver || run->driver == module_driver(explanation->module);
    if (namesake && run->placement.presence == PRESENCE_UNPROVEN)
        return g_strdup_printf("Too little of %s shows in the log to tell whether it is from the "
                               "measured %s or from another driver build",
                               explanation->module, label);
    if (!run->driver)
        return g_strdup_printf("The log does not show the measured driver, %s, so it may be from "
                               "another driver",
                               label);
    return g_strdup_printf("The log is from another driver (%s%s) than the measured %s",
                           namesake ? "a different build of " : "", run->driver, label);
}

static void advise_on_driver(Advice *advice, const Group *group)
{
    const RunFindings *run = group->run;
    const Origin *origin = &group->example->origin;
    if (run->same_driver && group->example->ground == GROUND_OTHER_DRIVER && origin->foreign)
        say(advice, NULL,
            "The process also loaded %s. Explain the log again with that as --driver, or keep it "
            "out with OCL_ICD_VENDORS.",
            origin->driver);
    if (run->same_driver || !(origin->driver || origin->call || origin->inside))
        return;
    g_autofree char *why = words_other_driver(advice->explanation, run);
    say(advice, NULL,
        "%s. Records stay unknown unless their stacks show initialisation. Run `clleak explain` "
        "where the log was made, or give that very driver with --driver.",
        why);
}

static void advise_on_stack(Advice *advice, const ExplainedRecord *finding)
{
    const GArray *frames = finding->record->frames;
    if (finding->origin.cut_off && !finding->origin.call && !finding->origin.initialiser)
        say(advice, NULL,
            "Some stacks end before they reach an OpenCL call. Run valgrind again with "
            "--num-callers=100, or more.");
    const LogFrame *site =
        finding->origin.site < frames->len ? frame_at(frames, finding->origin.site) : NULL;
    if (site && !site->function && !site->module && !site->source)
        say(advice, NULL,
            "Some frames name no library, which happens when it is unloaded before the exit. Run "
            "valgrind again with --keep-debuginfo=yes.");
}

static void advise_on_flags(Advice *advice, const LogRun *run)
{
    guint64 blocks = 0;
    for (LeakKind kind = 0; kind <= KIND_REACHABLE; kind++)
        blocks += run->summary_blocks[kind];
    if (run->records->len == 0 && blocks > 0)
        say(advice, NULL,
            "The log has a summary but no loss records. Run valgrind again with " VALGRIND_FLAGS
            " (before valgrind 3.9, --show-reachable=yes for the second).");
    else if (run->records->len == 0 && !run->has_summary && run->accesses->len == 0)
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
    for (guint i = 0; i < groups->len; i++)
        advise_on_driver(advice, group_at(groups, i));
    for (Ground ground = GROUND_GROWS; ground <= GROUND_INITIALISER; ground++) {
        const Group *last = NULL;
        for (guint i = 0; i < groups->len; i++) {
            if (group_at(groups, i)->example->ground != ground)
                continue;
            last = group_at(groups, i);
            advise_on_group(advice, last);
        }
        if (ground == GROUND_OBJECT && last && !advice->watching)
            advise_watching(advice, last);
    }
}

static bool can_suppress(const GArray *groups)
{
    for (guint i = 0; i < groups->len; i++)
        if (group_at(groups, i)->run->same_driver &&
            ground_is_one_time(group_at(groups, i)->example->ground))
            return true;
    return false;
}

GPtrArray *explanation_advice(const Explanation *explanation, bool suppressing)
{
    g_autoptr(GHashTable) topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Advice advice = {explanation, g_ptr_array_new_with_free_func(g_free), topics, false};
    g_autoptr(GArray) groups = explanation_groups(explanation);
    for (guint r = 0; r < explanation->runs->len; r++) {
        const RunFindings *run = explanation->runs->pdata[r];
        for (guint i = 0; i < run->accesses->len; i++)
            advise_on_access(&advice, run, i);
    }
    advise_on_groups(&advice, groups);
    for (guint r = 0; r < explanation->runs->len; r++) {
        const RunFindings *run = explanation->runs->pdata[r];
        for (guint i = 0; i < run->findings->len; i++)
            advise_on_stack(&advice, finding_at(run, i));
        advise_on_flags(&advice, run->run);
    }
    if (advice.sentences->len == 0)
        say(&advice, NULL,
            "Nothing in the log points to a leak in OpenCL. If memory grows all the same, measure "
            "the program with `clleak watch -- COMMAND`.");
    if (!suppressing && can_suppress(groups))
        say(&advice, NULL,
            "One-time records need no fix. To quieten them, add --suppressions FILE.");
    return advice.sentences;
}
