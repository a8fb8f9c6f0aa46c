#include "cli/cli.h"
#include "cli/exports.h"
#include "cli/options.h"
#include "cli/show.h"
#include "collect/night.h"
#include "present/compare/compare.h"
#include "present/history/history.h"
#include "present/run/report.h"
#include "store/store.h"

#include <math.h>

#define FIRST_NIGHT "This is the first night, so it is the baseline."

enum { DEFAULT_SECONDS = 60 };

static gboolean json;
static char *keep;

static void add_advice(Document *document, const Night *night)
{
    g_autofree char *dir = g_shell_quote(night->baseline->dir);
    document_heading(document, "What to do");
    if (comparison_regressed(night->comparison)) {
        document_text(document, TONE_PLAIN,
                      "A regression stays red until it is fixed, or accepted:");
        document_text(document, TONE_BOLD, "clleak accept %s SCENARIO --note TEXT", dir);
    }
    if (night->comparison->lost->len > 0) {
        document_text(document, TONE_PLAIN,
                      "If what was lost is gone for good, accept everything:");
        document_text(document, TONE_BOLD, "clleak accept %s", dir);
    }
}

static Document *night_document(const Night *night)
{
    g_autofree char *title = g_strconcat("The night ", night->run->dir, NULL);
    Document *document = document_new(title);
    if (night->first) {
        document_text(document, TONE_PLAIN, FIRST_NIGHT);
        report_add_summary(document, night->run);
    } else {
        compare_fill_document(document, night->comparison);
    }
    if (night_status(night) != STATUS_DONE)
        add_advice(document, night);
    return document;
}

static json_t *night_json(const Night *night)
{
    json_t *outcome = compare_json(night->comparison);
    json_object_del(outcome, "leaks");
    json_object_update_new(outcome,
                           json_pack("{s:i, s:o, s:b, s:o}", "status", (int)night_status(night),
                                     "run", store_json_text(night->run->dir), "first_night",
                                     night->first, "lost", texts_json(night->comparison->lost)));
    return outcome;
}

static bool tell(const Night *night, const Document *document, GError **error)
{
    json_t *outcome = night_json(night);
    if (json) {
        cli_print_json(json_incref(outcome));
    } else if (night->first) {
        report_table(stdout, night->run);
        puts("\n" FIRST_NIGHT);
    } else {
        document_print(document, stdout);
    }
    fflush(stdout);
    const bool kept = nights_finish(night->run->dir, outcome, error);
    json_decref(outcome);
    for (guint i = 0; json && i < night->comparison->lost->len; i++)
        notice("%s", (const char *)night->comparison->lost->pdata[i]);
    return kept && exports_write_comparison(night->comparison, document, error);
}

static bool prune(const Night *night, double days, GError **error)
{
    g_autoptr(GPtrArray) removed = night_prune(night, days, error);
    for (guint i = 0; removed && i < removed->len; i++)
        notice("removed the night %s", (const char *)removed->pdata[i]);
    return removed != NULL;
}

static bool write_pages(const Night *night, Document *document, GError **error)
{
    g_autofree char *changes = g_build_filename(night->run->dir, "compare.html", NULL);
    compare_add_charts(document, night->comparison);
    if (!show_write_report(night->run, error) ||
        (!night->first && !document_write_page(document, changes, error)))
        return false;
    g_autofree char *path = g_build_filename(night->baseline->dir, HISTORY_PAGE, NULL);
    g_autoptr(Chronicle) chronicle = chronicle_load(night->baseline->dir);
    g_autoptr(Document) history = history_document(chronicle);
    if (!document_write_page(history, path, error))
        return false;
    notice("wrote %s and %s", night->run->dir, path);
    return true;
}

static Status run_night(const char *dir, const Options *options, double days)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Night) night = night_run(dir, options, &error);
    if (!night)
        return exports_report_error(error);
    g_autoptr(Document) document = night_document(night);
    return tell(night, document, &error) && (isinf(days) || prune(night, days, &error)) &&
                   write_pages(night, document, &error)
               ? night_status(night)
               : report_error(error);
}

static bool take_days(double *days, GError **error)
{
    char *end = NULL;
    *days = keep ? g_ascii_strtod(keep, &end) : INFINITY;
    return !keep || (end != keep && !*end && *days >= 0) ||
           fail(error, STATUS_BAD_INPUT, "--keep takes a number of days, not \"%s\"", keep);
}

static Status nightly_main(char **argv)
{
    const GOptionEntry own[] = {
        {"keep", 0, 0, G_OPTION_ARG_FILENAME, &keep,
         "Remove older nights, but never those of the baseline", "DAYS"},
        cli_json_option(&json),
        {0},
    };
    const GOptionEntry *const tables[] = {measure_options, scenario_options, own, export_options,
                                          NULL};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = cli_parse(&command_nightly, argv, tables, &error);
    g_auto(Options) options = {0};
    double days;
    if (words && !words[0])
        fail(&error, STATUS_BAD_INPUT, "nightly needs a directory to keep its runs in");
    if (!words || error || !options_take(&options, &error) || !take_days(&days, &error))
        return exports_report_error(error);
    options.scenarios = words[1] ? g_strdupv(words + 1) : g_strsplit("all", " ", -1);
    if (options.time == 0)
        options.time = DEFAULT_SECONDS;
    return run_night(words[0], &options, days);
}

const Command command_nightly = {
    .name = "nightly",
    .arguments = "DIR [SCENARIO...]",
    .summary = "Run, keep the run in a directory, and fail only on what changed",
    .details =
        "It runs `all` unless scenarios are named, each for at most 60 s. The first night is the\n"
        "baseline. Exits with 1 on a regression, and with 3 where a driver, device or metric of\n"
        "the baseline is missing.",
    .example = "clleak nightly /var/lib/clleak --keep 90 --junit clleak.xml",
    .main = nightly_main,
};
