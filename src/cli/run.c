#include "collect/run/run.h"
#include "cli/cli.h"
#include "store/store.h"

enum { MOST_REPEATS = 10000 };

static gboolean bisects;
static char *output, *repeat;

static const GOptionEntry own_options[] = {
    {NEW_RUN_OPTION(&output)},
    {"repeat", 0, 0, ARG_TEXT, &repeat, "Measure each scenario this often, and count its failures",
     "N"},
    {"bisect", 0, 0, ARG_FLAG, &bisects,
     "Exit as `git bisect run` expects: 1 on a fault, and 125 where it cannot tell", NULL},
    {JSON_OPTION},
    {0},
};

static Plan *plan_from(const Options *options, GError **error)
{
    char **words = options->scenarios;
    if (!words[0] || words[1] || options->programs || !names_run(words[0]))
        return plan_new(options, error);
    g_autoptr(Run) stored = store_load(words[0], error);
    return stored ? plan_again(options, stored, error) : NULL;
}

/* A commit is good only if every scenario got far enough to show that. */
static Status check_all_answered(const Gate *gate, const Run *run)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        const bool may_hide_leak =
            result->verdict == VERDICT_INCONCLUSIVE && gate_is_on_leaks(gate);
        if (may_hide_leak ||
            (result->verdict >= VERDICT_UNSUPPORTED && !result->failure_is_known)) {
            notice("this commit is skipped, since the verdict of %s is %s", result->scenario,
                   verdict_names[result->verdict]);
            return STATUS_UNABLE;
        }
    }
    return STATUS_DONE;
}

static bool run_main(Invocation *invocation, GError **error)
{
    Options *options = &invocation->options;
    if (!options_take_scenarios(invocation, invocation->arguments, error) ||
        !options_take_count("--repeat", repeat, MOST_REPEATS, &options->repeat, error))
        return false;
    if (bisects && !invocation->has_fail_on)
        for (Verdict verdict = 0; verdict <= VERDICT_CRASH; verdict++)
            invocation->gate.verdicts[verdict] = verdict_is_fault(verdict);
    g_autoptr(Plan) plan = plan_from(options, error);
    g_autofree char *dir = plan ? store_create(output, error) : NULL;
    g_autoptr(Run) run = dir ? measure(plan, dir, error) : NULL;
    if (!run || !gate_conclude(invocation, run, measure_check, error))
        return false;
    if (bisects && invocation->status == STATUS_DONE)
        invocation->status = check_all_answered(&invocation->gate, run);
    return true;
}

static Status exit_status(Status status)
{
    return bisects && status > STATUS_GATE_FAILED ? STATUS_SKIP_COMMIT : status;
}

const Command command_run = {
    .name = "run",
    .arguments = "[SCENARIO... | RUN] [-- COMMAND ARG...]",
    .summary = "Measure scenarios on drivers, and print the verdicts",
    .details =
        "A SCENARIO is a name, a glob, `all`, or your own .c or .cpp file. It can also be any\n"
        "program, as an executable or a source file: its main is repeated. The default is\n"
        "platform context build enqueue buffer lifecycle, on each installed driver.\n"
        "A stored RUN stands for its scenarios, and for its options where you give no others.\n"
        "Its code is compiled and run, so it has to be one that you trust.",
    .example = "clleak run build 'buffer*' --driver /etc/OpenCL/vendors/pocl.icd --fail-on leak",
    .options = {measure_options, scenario_options, worker_options, source_options, gate_options,
                known_options, export_options, own_options},
    .main = run_main,
    .exit_status = exit_status,
};
