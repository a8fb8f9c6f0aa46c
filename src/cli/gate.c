#include "cli/cli.h"

#include "present/figure.h"

#include <math.h>

static char **fail_on, *tolerate;

const GOptionEntry gate_options[] = {
    {"fail-on", 0, 0, ARG_TEXTS, &fail_on,
     "Exit 1 on these verdicts, such as leak,crash; or on application, driver, unreleased, "
     "misuse, status",
     "LIST"},
    {"tolerate", 0, 0, ARG_TEXT, &tolerate, "A leak that adds up to less does not fail the gate",
     "SIZE"},
    {0},
};

static bool take_gate_word(Gate *gate, const char *word, GError **error)
{
    const struct {
        const char *word;
        bool *is_set;
    } others[] = {{blame_names[BLAME_APPLICATION], &gate->application},
                  {blame_names[BLAME_DRIVER], &gate->driver},
                  {"unreleased", &gate->unreleased},
                  {"misuse", &gate->misuse},
                  {"status", &gate->status}};
    for (size_t verdict = 0; verdict_names[verdict]; verdict++)
        if (g_str_equal(verdict_names[verdict], word))
            return gate->verdicts[verdict] = true;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_equal(others[i].word, word))
            return *others[i].is_set = true;
    g_autofree char *known = g_strjoinv(", ", (char **)verdict_names);
    return fail(
        error, STATUS_BAD_INPUT,
        "--fail-on: \"%s\" is not one of %s, application, driver, unreleased, misuse, status", word,
        known);
}

static bool take_gate_words(Gate *gate, char **lists, GError **error)
{
    if (!lists)
        return true;
    g_autofree char *all = g_strjoinv(",", lists);
    g_auto(GStrv) words = g_strsplit(all, ",", -1);
    for (char **word = words; *word; word++)
        if (!take_gate_word(gate, g_strstrip(*word), error))
            return false;
    return *words || take_gate_word(gate, "", error);
}

bool gate_take(const Command *command, Invocation *invocation, GError **error)
{
    Gate *gate = &invocation->gate;
    if (!options_take_size("--tolerate", tolerate, &gate->tolerate, error) ||
        !take_gate_words(gate, fail_on, error))
        return false;
    invocation->has_fail_on = fail_on != NULL;
    invocation->options.gates_handles = gate->unreleased || gate->misuse || gate->application;
    return !gate->status || command == &command_watch ||
           fail(error, STATUS_BAD_INPUT, "--fail-on status is only for watch");
}

static void explain_undecided(const Result *result)
{
    const double size = gate_leak_size(result);
    if (result->watched && result->watched->problem)
        notice("%s: %s", result->scenario, result->watched->problem);
    else if (size > 0 && isfinite(size))
        notice("%s: the gate cannot pass, since it grew by about %s and the run does not tell "
               "whether that is a leak; run it for longer, or allow that much with --tolerate",
               result->scenario, figure_size(size).text);
    else
        notice("%s: the gate cannot pass, since it holds more and more and the run does not tell "
               "whether that is a leak; run it for longer",
               result->scenario);
}

Status gate_exit_status(const Gate *gate, const Run *run)
{
    Status all = STATUS_DONE;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        const Status status = gate_status(gate, result);
        if (gate_tolerates(gate, result))
            notice("%s: the leak adds up to %s in this run, which --tolerate allows",
                   result->scenario, figure_size(gate_leak_size(result)).text);
        if (status == STATUS_UNABLE)
            explain_undecided(result);
        if (status != STATUS_DONE && all != STATUS_GATE_FAILED)
            all = status;
    }
    return all;
}

bool gate_conclude(Invocation *invocation, Run *run, RunCheck check, GError **error)
{
    if (!show_run(run, error))
        return false;
    if (!run->complete)
        return fail(error, STATUS_UNABLE, "interrupted; the run has what was measured until then");
    if ((check && !check(run, error)) || !exports_write_run(run, &invocation->gate, error))
        return false;
    invocation->status = gate_exit_status(&invocation->gate, run);
    return true;
}
