#include "collect/watch/watch.h"
#include "cli/cli.h"
#include "present/words.h"

#include <sys/ioctl.h>
#include <unistd.h>

static const double STATUS_SECONDS = 0.5;

static gboolean no_stacks;
static char *output, *per, *pid;

static const GOptionEntry own_options[] = {
    {"pid", 0, 0, ARG_TEXT, &pid, "Sample a running process from outside, in place of a command",
     "PID"},
    {"per", 0, 0, ARG_TEXT, &per,
     "The OpenCL call that marks an iteration (default: clleak picks one)", "FUNCTION"},
    {"no-stacks", 0, 0, ARG_FLAG, &no_stacks,
     "Do not find where the heap grows, which makes malloc cheaper", NULL},
    {NEW_RUN_OPTION(&output)},
    {JSON_OPTION},
    {0},
};

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define MAKE_ROOM "\033D\033M"
#define SCROLL_ROWS_UP_TO "\033[1;%ur"
#define CLEAR_ROW "\033[%u;1H\033[K"

/* A line at the bottom of the terminal, which the program's output scrolls past. NULL takes it
 * away. It does nothing unless stderr is a terminal that clleak has in the foreground. */
static void status_line_show(const char *text)
{
    static unsigned taken_row;
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row < 2 || window.ws_col < 2 ||
        tcgetpgrp(STDERR_FILENO) != getpgrp() || g_strcmp0(g_getenv("TERM"), "dumb") == 0 ||
        (!text && !taken_row))
        return;
    const unsigned last = window.ws_row;
    fprintf(stderr, "%s" SAVE_CURSOR SCROLL_ROWS_UP_TO CLEAR_ROW "%.*s" RESTORE_CURSOR,
            text && taken_row != last ? MAKE_ROOM : "", text ? last - 1 : last, last,
            window.ws_col - 1, text ? text : "");
    taken_row = text ? last : 0;
}

static void show_status(const WatchStatus *status)
{
    static double shown_at;
    if (status && status->seconds < shown_at + STATUS_SECONDS)
        return;
    shown_at = status ? status->seconds : 0;
    g_autofree char *text = status ? words_watch_status(status) : NULL;
    status_line_show(text);
}

static Run *watch_running(const WatchOrder *order, GError **error)
{
    guint64 number;
    if (order->command[0] || per || order->options->drivers || order->options->devices ||
        order->options->env)
        fail(error, STATUS_BAD_INPUT, "--pid takes no command, --per, --driver, --device or --env");
    else if (!g_ascii_string_to_unsigned(pid, 10, 1, G_MAXINT, &number, NULL))
        fail(error, STATUS_BAD_INPUT, "--pid takes the id of a process, not \"%s\"", pid);
    else
        return watch_process(order, (int)number, error);
    return NULL;
}

static Run *watch_command(char **command, Options *options, GError **error)
{
    options->no_stacks = no_stacks;
    const WatchOrder order = {command, options,    per ? call_by_name(per) : IN_APPLICATION,
                              output,  wants_json, show_status};
    if (pid)
        return watch_running(&order, error);
    if (!command[0])
        fail(error, STATUS_BAD_INPUT, "watch needs a command: clleak watch -- ./app");
    else if (per && order.per == IN_APPLICATION)
        fail(error, STATUS_BAD_INPUT,
             "--per takes an OpenCL call such as clEnqueueNDRangeKernel, not \"%s\"", per);
    else
        return watch(&order, error);
    return NULL;
}

/* A process that left no record is an error, with or without a gate. */
static bool check_all_seen(const Run *run, GError **error)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (result->watched->problem && !result->samples)
            return fail(error, STATUS_UNABLE, "%s: %s", result->scenario, result->watched->problem);
    }
    return true;
}

static bool watch_main(Invocation *invocation, GError **error)
{
    g_autoptr(Run) run = watch_command(invocation->arguments, &invocation->options, error);
    if (!run)
        return false;
    for (guint i = 0; i < run->results->len; i++)
        word_findings(run->results->pdata[i]);
    if (!wants_json)
        putchar('\n'); /* after the program's own output */
    return gate_conclude(invocation, run, NULL, error) && check_all_seen(run, error);
}

const Command command_watch = {
    .name = "watch",
    .arguments = "-- COMMAND... | --pid PID",
    .summary = "Measure an unmodified application, and say whose leak it has",
    .details =
        "Each process that calls OpenCL gets a result. --time or Ctrl-C ends a server.\n"
        "With --driver or --device the program is run once for each driver chosen, and sees\n"
        "only what was chosen. Without them it sees every device, as usual.",
    .example = "clleak watch --fail-on leak -- ./app input.dat",
    .options = {measure_options, memory_options, source_options, gate_options, known_options,
                own_options, export_options},
    .main = watch_main,
};
