#include "analysis/compare/compare.h"
#include "cli/cli.h"
#include "collect/night.h"
#include "present/compare/compare.h"
#include "store/store.h"

#include <math.h>

enum { DEFAULT_SECONDS = 60, DEFAULT_MIN_SECONDS = 3 };

static gboolean fails_on_find;
static char *keep, *explore_time, *explore_sequences;

static const GOptionEntry own_options[] = {
    {"keep", 0, 0, ARG_TEXT, &keep, "Remove older nights, but never those of the baseline", "DAYS"},
    {"explore", 0, 0, ARG_TEXT, &explore_time,
     "Search for new faults too, and measure each every night from then on", "SECONDS"},
    {"sequences", 0, 0, ARG_TEXT, &explore_sequences,
     "Explore this many sequences, in place of --explore's seconds", "N"},
    {"fail-on-find", 0, 0, ARG_FLAG, &fails_on_find,
     "A new find of --explore is a regression on its first night", NULL},
    {JSON_OPTION},
    {0},
};

static bool show_night(const NightOutcome *night, const Document *document, GError **error)
{
    g_auto(ComparisonSentences) sentences = words_comparison(night->comparison);
    g_autofree char *outcome = store_night_json(night, &sentences);
    cli_print(document, wants_json ? g_strdup(outcome) : NULL);
    for (char **lost = sentences.lost; wants_json && *lost; lost++)
        notice("%s", *lost);
    return nights_finish(night->run->dir, outcome, error) &&
           exports_write_comparison(night->comparison, document, error);
}

static bool write_pages(const NightOutcome *night, const char *dir, Document *document,
                        GError **error)
{
    g_autofree char *changes = g_build_filename(night->run->dir, NIGHT_PAGE, NULL);
    document_text(document, TONE_PLAIN, "All results of this night");
    document_link(document, REPORT_PAGE, NULL);
    compare_add_charts(document, night->comparison, store_load_samples);
    if (!show_write_report(night->run, error) ||
        (!night->first && !document_write_page(document, changes, error)))
        return false;
    g_autofree char *path = g_build_filename(dir, HISTORY_PAGE, NULL);
    g_auto(RunIndex) index = load_index(dir);
    g_autoptr(History) history = history_of_runs(&index);
    g_autoptr(Document) page = history_document(history, &index, dir);
    history_add_runs(page, &index);
    if (!document_write_page(page, path, error))
        return false;
    notice("wrote %s and %s", night->run->dir, path);
    return true;
}

static bool run_night(const NightOrder *order, double days, Status *status, GError **error)
{
    const char *dir = order->dir;
    g_autoptr(Night) night = night_run(order, error);
    if (!night)
        return false;
    find_causes(night->outcome.run);
    night_mark_finds(night->outcome.comparison, night->outcome.found,
                     fails_on_find ? CHANGE_REGRESSED : CHANGE_ADDED);
    known_apply_to_comparison(night->outcome.comparison, night->outcome.run);
    *status = night->outcome.status = conclude_comparison(night->outcome.comparison);
    g_autoptr(Document) document = night_document(&night->outcome, dir);
    return store_save(night->outcome.run, error) && show_night(&night->outcome, document, error) &&
           night_tidy(night, days, error) && write_pages(&night->outcome, dir, document, error);
}

static bool take_days(double *days, GError **error)
{
    char *end = NULL;
    *days = keep ? g_ascii_strtod(keep, &end) : INFINITY;
    return !keep || (end != keep && !*end && *days >= 0) ||
           fail(error, STATUS_BAD_INPUT, "--keep takes a number of days, not \"%s\"", keep);
}

static bool nightly_main(Invocation *invocation, GError **error)
{
    char **words = invocation->arguments;
    Options *options = &invocation->options;
    if (!words[0])
        return fail(error, STATUS_BAD_INPUT, "nightly needs a directory to keep its runs in");
    NightOrder order = {words[0], options, .footprint_limit = invocation->footprint_limit};
    double days;
    if (!take_days(&days, error) || !options_take_scenarios(invocation, words + 1, error) ||
        !options_take_seconds("--explore", explore_time, &order.explore_seconds, error) ||
        !options_take_count("--sequences", explore_sequences, G_MAXUINT32, &order.explore_sequences,
                            error))
        return false;
    if (!words[1] && !options->programs)
        texts_add_once(&options->scenarios, "all");
    if (options->time == 0)
        options->time = fmax(DEFAULT_SECONDS, 2 * options->min_time);
    if (!invocation->has_min_time && !options->iterations)
        options->min_time = MIN(DEFAULT_MIN_SECONDS, options->time / 2);
    return run_night(&order, days, &invocation->status, error);
}

const Command command_nightly = {
    .name = "nightly",
    .arguments = "DIR [SCENARIO...] [-- COMMAND ARG...]",
    .summary = "Run, keep the run in a directory, and fail only on what changed",
    .details =
        "It runs `all` unless scenarios are named, each for 3 to 60 s. The first night is the\n"
        "baseline. Exits with 1 on a regression, and with 3 where a driver, device or metric of\n"
        "the baseline is missing.",
    .example = "clleak nightly /var/lib/clleak --keep 90 --junit clleak.xml",
    .options = {measure_options, scenario_options, worker_options, own_options, footprint_options,
                known_options, export_options},
    .main = nightly_main,
};
