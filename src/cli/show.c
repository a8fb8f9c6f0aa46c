#include "cli/show.h"

#include "base/text.h"
#include "cli/cli.h"
#include "present/run/report.h"
#include "store/store.h"

bool show_run(const Run *run, bool json, GError **error)
{
    if (json)
        cli_print_json(store_run_to_json(run));
    else
        report_table(stdout, run);
    fflush(stdout);
    if (!report_write(run, error))
        return false;
    g_autofree char *dir = text_one_line(run->dir);
    fprintf(json ? stderr : stdout, "\nSamples, plots and " REPORT_PAGE " are in %s\n", dir);
    return true;
}
