#include "analysis/nightly/accept.h"
#include "cli/cli.h"
#include "present/compare/compare.h"
#include "present/compare/words.h"
#include "present/words.h"
#include "store/baseline.h"
#include "store/nights.h"
#include "store/store.h"

static gboolean json;
static char *note;

static bool take_nights(StoredBaseline *baseline, Acceptance *acceptance, GError **error)
{
    g_autoptr(GPtrArray) names = nights_list(baseline->dir);
    for (guint i = names->len; i-- > 0 && accept_wants_more(baseline->reference, acceptance);) {
        const Run *night = baseline_run(baseline, names->pdata[i], NULL);
        if (night && night->complete)
            accept_night(baseline->reference, night, acceptance);
        else
            notice("skipped %s, which is unfinished or damaged", (const char *)names->pdata[i]);
    }
    if (!acceptance->past_the_latest)
        return fail(error, STATUS_BAD_INPUT, "%s holds no finished night", baseline->dir);
    const char *unmatched = accept_unmatched(acceptance);
    return !unmatched || fail(error, STATUS_BAD_INPUT, "the nights in %s have no scenario \"%s\"",
                              baseline->dir, unmatched);
}

static json_t *acceptance_json(const Acceptance *acceptance)
{
    json_t *accepted = json_array(), *retired = json_array();
    for (guint i = 0; i < acceptance->taken->len; i++) {
        const ScenarioBaseline *track = acceptance->taken->pdata[i];
        const RunResult entry = track_ending(track);
        const Metric *headline = result_headline(entry.result);
        const char *metric = headline && !leaks_or_fails(entry, NULL) ? headline->name : NULL;
        json_t *item = subject_json(entry.result, metric);
        json_object_set_new(item, "note", store_json_text(track->note));
        json_object_set_new(item, "new", entry_json(entry, metric));
        json_array_append_new(accepted, item);
    }
    for (guint i = 0; i < acceptance->retired->len; i++)
        json_array_append_new(retired,
                              entry_json(g_array_index(acceptance->retired, RunResult, i), NULL));
    return json_pack("{s:i, s:o, s:o}", "format", STORE_FORMAT, "accepted", accepted, "retired",
                     retired);
}

static void print_acceptance(const Acceptance *acceptance)
{
    static const char *const titles[] = {"accepted", "driver", "verdict", "from"};
    g_autoptr(Document) document = document_new(NULL);
    document_table(document, "llll", titles);
    for (guint i = 0; i < acceptance->taken->len; i++) {
        const RunResult entry = track_ending(acceptance->taken->pdata[i]);
        document_cell_take(document, TONE_PLAIN, words_scenario(entry.result));
        document_cell_take(document, TONE_PLAIN, words_version(entry.result));
        document_cell(document, verdict_tone(entry.result->verdict),
                      verdict_names[entry.result->verdict]);
        document_cell_take(document, TONE_PLAIN, words_started(entry.run));
    }
    for (guint i = 0; i < acceptance->retired->len; i++) {
        g_autofree char *target =
            words_target(g_array_index(acceptance->retired, RunResult, i).result);
        document_text(document, TONE_WARN, "No longer expected: %s.", target);
    }
    document_print(document, stdout);
}

static bool accept_in(const char *dir, char *const *patterns, GError **error)
{
    g_autoptr(GPtrArray) nights = nights_list(dir);
    if (nights->len == 0)
        return fail(error, STATUS_BAD_INPUT, "%s holds no night of `clleak nightly`", dir);
    g_autoptr(NightsLock) lock = nights_lock(dir, error);
    g_autoptr(StoredBaseline) baseline =
        lock ? baseline_load(dir, patterns ? MISSING_RUN_FAILS : MISSING_RUN_IS_FORGOTTEN, error)
             : NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GArray) retired = g_array_new(FALSE, FALSE, sizeof(RunResult));
    Acceptance acceptance = {patterns, note, time, taken, retired, false};
    if (!baseline || !take_nights(baseline, &acceptance, error) || !baseline_save(baseline, error))
        return false;
    if (json)
        cli_print_json(acceptance_json(&acceptance));
    else
        print_acceptance(&acceptance);
    return true;
}

static Status accept_main(char **argv)
{
    const GOptionEntry options[] = {
        {"note", 0, 0, G_OPTION_ARG_FILENAME, &note, "Why, such as the ticket's link", "TEXT"},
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
