#include "analysis/nightly/accept.h"
#include "cli/cli.h"
#include "host/interrupt.h"
#include "present/compare/nightly.h"
#include "store/baseline.h"
#include "store/comparison_json.h"
#include "store/nights.h"

#include <string.h>

static gboolean json;
static char *note, *driver, *until;

static bool take_nights(StoredBaseline *stored, Acceptance *acceptance, GError **error)
{
    g_autoptr(GPtrArray) names = nights_list(stored->dir);
    for (guint i = names->len; i-- > 0 && accept_wants_more(stored->baseline, acceptance);) {
        const Run *night = stored_baseline_run(stored, names->pdata[i], NULL);
        if (night && night->complete)
            accept_night(stored->baseline, night, acceptance);
        else
            notice("skipped %s, which is unfinished or damaged", (const char *)names->pdata[i]);
    }
    if (!acceptance->has_latest_night)
        return fail(error, STATUS_BAD_INPUT, "%s holds no finished night", stored->dir);
    if (driver && acceptance->taken->len + acceptance->retired->len == 0)
        return fail(error, STATUS_BAD_INPUT,
                    "the nights in %s have no such result of a driver \"%s\"", stored->dir, driver);
    const char *unmatched = accept_unmatched(acceptance);
    return !unmatched || fail(error, STATUS_BAD_INPUT, "the nights in %s have no scenario \"%s\"",
                              stored->dir, unmatched);
}

static bool check_until(const char *now, GError **error)
{
    g_autofree char *text = g_strconcat(until, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) day = g_date_time_new_from_iso8601(text, NULL);
    g_autofree char *written = day ? g_date_time_format(day, "%F") : NULL;
    if (g_strcmp0(written, until) != 0)
        return fail(error, STATUS_BAD_INPUT, "--until takes a day such as 2027-03-31, not \"%s\"",
                    until);
    return strncmp(until, now, strlen(until)) >= 0 ||
           fail(error, STATUS_BAD_INPUT, "--until %s has passed", until);
}

static bool accept_in(const char *dir, char *const *patterns, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    if (until && !check_until(time, error))
        return false;
    g_autoptr(GPtrArray) nights = nights_list(dir);
    if (nights->len == 0)
        return fail(error, STATUS_BAD_INPUT, "%s holds no night of `clleak nightly`", dir);
    g_autoptr(NightsLock) lock = nights_lock(dir, interrupted, error);
    g_autoptr(StoredBaseline) stored =
        lock ? store_load_baseline(
                   dir, patterns || driver ? MISSING_RUN_FAILS : MISSING_RUN_IS_FORGOTTEN, error)
             : NULL;
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GArray) retired = g_array_new(FALSE, FALSE, sizeof(RunResult));
    Acceptance acceptance = {patterns, driver, until, note, time, taken, retired, false};
    if (!stored || !take_nights(stored, &acceptance, error) || !store_save_baseline(stored, error))
        return false;
    g_autoptr(Document) document = acceptance_document(&acceptance);
    cli_print(document, json ? store_acceptance_json(&acceptance) : NULL);
    return true;
}

static Status accept_main(char **argv)
{
    const GOptionEntry options[] = {
        {"note", 0, 0, G_OPTION_ARG_FILENAME, &note, "Why, such as the ticket's link", "TEXT"},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME, &driver,
         "Only on this driver: its label, its family or a glob", "NAME"},
        {"until", 0, 0, G_OPTION_ARG_FILENAME, &until,
         "After this day, in UTC, the old baseline holds again", "YYYY-MM-DD"},
        cli_json_option(&json),
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words =
        cli_parse(&command_accept, argv, (const GOptionEntry *[]){options, NULL}, &error);
    if (words && !words[0])
        fail(&error, STATUS_BAD_INPUT, "accept needs the directory of `clleak nightly`");
    if (!words || error)
        return report_error(error);
    const bool everything = !words[1] || g_strv_contains((const char *const *)words + 1, "all");
    return accept_in(words[0], everything ? NULL : words + 1, &error) ? STATUS_DONE
                                                                      : report_error(error);
}

const Command command_accept = {
    .name = "accept",
    .arguments = "DIR [SCENARIO...]",
    .summary = "Make the latest results of a nightly directory its baseline",
    .details =
        "A SCENARIO is a name or a glob. With none, everything is accepted, including that a\n"
        "driver or device is gone.",
    .example = "clleak accept /var/lib/clleak svm-enqueue-free --note \"reported as bug 1234\"",
    .main = accept_main,
};
