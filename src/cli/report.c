#include "cli/cli.h"
#include "store/store.h"

static bool report(char **argv, GError **error)
{
    gboolean json = FALSE;
    const GOptionEntry options[] = {cli_json_option(&json), {0}};
    g_auto(GStrv) arguments =
        cli_parse(&command_report, argv, (const GOptionEntry *const[]){options, NULL}, error);
    if (!arguments)
        return false;
    if (g_strv_length(arguments) != 1)
        return fail(error, STATUS_BAD_INPUT, "report takes one run; see `clleak report --help`");
    g_autoptr(Run) run = load_run(arguments[0], error);
    if (!run || !show_write_report(run, error))
        return false;
    show_verdicts(run, json);
    g_autofree char *page = g_build_filename(run->dir, REPORT_PAGE, NULL);
    notice("wrote %s", page);
    return true;
}

static Status report_main(char **argv)
{
    g_autoptr(GError) error = NULL;
    return report(argv, &error) ? STATUS_DONE : report_error(error);
}

const Command command_report = {
    .name = "report",
    .arguments = "RUN",
    .summary = "Show a stored run's table, and draw its plots and report.html again",
    .details = "It needs no OpenCL driver, and shows the verdicts as they were stored.",
    .example = "clleak report results/2026-03-01T02-00-00Z",
    .main = report_main,
};
