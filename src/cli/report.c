#include "cli/cli.h"
#include "store/store.h"

static const GOptionEntry own_options[] = {{JSON_OPTION}, {0}};

static bool report_main(Invocation *invocation, GError **error)
{
    char **arguments = invocation->arguments;
    if (g_strv_length(arguments) != 1)
        return fail(error, STATUS_BAD_INPUT, "report takes one run; see `clleak report --help`");
    g_autoptr(Run) run = load_run(arguments[0], error);
    if (!run || !show_write_report(run, error))
        return false;
    show_verdicts(run);
    g_autofree char *page = g_build_filename(run->dir, REPORT_PAGE, NULL);
    notice("wrote %s", page);
    return true;
}

const Command command_report = {
    .name = "report",
    .arguments = "RUN",
    .summary = "Show a stored run's table, and draw its plots and report.html again",
    .details = "It needs no OpenCL driver, and shows the verdicts as they were stored.",
    .example = "clleak report results/2026-03-01T02-00-00Z",
    .options = {own_options},
    .main = report_main,
};
