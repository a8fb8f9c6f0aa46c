#include "analysis/compare/compare.h"
#include "cli/cli.h"
#include "host/process.h"
#include "present/compare/compare.h"
#include "store/store.h"

#include <string.h>

static char *note, *driver, *until, *known_path;

static const GOptionEntry own_options[] = {
    {"note", 0, 0, ARG_TEXT, &note, "Why, such as the ticket's link", "TEXT"},
    {"driver", 0, 0, ARG_TEXT, &driver, "Only on this driver: its label, its family or a glob",
     "NAME"},
    {"until", 0, 0, ARG_TEXT, &until, "After this day, in UTC, the old baseline holds again",
     "YYYY-MM-DD"},
    {"known", 0, 0, ARG_TEXT, &known_path,
     "Add the causes of a run to this file, and change no baseline", "FILE"},
    {JSON_OPTION},
    {0},
};

static bool take_nights(Baseline *baseline, Acceptance *acceptance, GError **error)
{
    g_autoptr(GPtrArray) names = nights_list(baseline->dir);
    for (guint i = names->len; i-- > 0 && accept_wants_more(baseline, acceptance);) {
        const Run *night = store_baseline_run(baseline, names->pdata[i], true, NULL);
        if (night && night->complete)
            accept_night(baseline, night, acceptance);
        else
            notice("skipped %s, which is unfinished or damaged", (const char *)names->pdata[i]);
    }
    if (!acceptance->has_latest_night)
        return fail(error, STATUS_BAD_INPUT, "%s holds no finished night", baseline->dir);
    if (driver && acceptance->taken->len + acceptance->retired->len == 0)
        return fail(error, STATUS_BAD_INPUT,
                    "the nights in %s have no such result of a driver \"%s\"", baseline->dir,
                    driver);
    const char *unmatched = accept_unmatched(acceptance);
    return !unmatched || fail(error, STATUS_BAD_INPUT, "the nights in %s have no scenario \"%s\"",
                              baseline->dir, unmatched);
}

static bool check_until(const char *now, GError **error)
{
    if (!is_day(until))
        return fail(error, STATUS_BAD_INPUT, "--until takes a day such as 2027-03-31, not \"%s\"",
                    until);
    return strncmp(until, now, strlen(until)) >= 0 ||
           fail(error, STATUS_BAD_INPUT, "--until %s has passed", until);
}

/* The words, with the id of each cause of the latest night replaced by that cause's scenarios. */
static char **patterns_of(char *const *words, const char *dir)
{
    g_autoptr(Run) night = choice_load_run(dir, NULL);
    char **patterns = NULL;
    for (; words && *words; words++) {
        const Cause *cause = night ? causes_find(night->causes, *words) : NULL;
        for (char *const *name = cause ? cause->scenarios : (char *[]){*words, NULL}; *name; name++)
            texts_add_once(&patterns, *name);
    }
    return patterns;
}

static bool accept_in(const char *dir, char *const *words, const char *time, GError **error)
{
    g_autoptr(GPtrArray) nights = nights_list(dir);
    if (nights->len == 0)
        return fail(error, STATUS_BAD_INPUT, "%s holds no night of `clleak nightly`", dir);
    g_auto(GStrv) patterns = words ? patterns_of(words, dir) : NULL;
    g_autoptr(NightsLock) lock = nights_lock(dir, interrupted, error);
    g_autoptr(Baseline) baseline =
        lock ? store_load_baseline(
                   dir, patterns || driver ? BASELINE_TO_JUDGE : BASELINE_TO_REPLACE, error)
             : NULL;
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GArray) retired = g_array_new(FALSE, FALSE, sizeof(RunResult));
    Acceptance acceptance = {patterns, driver, until, note, time, taken, retired, false};
    if (!baseline || !take_nights(baseline, &acceptance, error) ||
        !store_save_baseline(baseline, error))
        return false;
    g_autoptr(Document) document = acceptance_document(&acceptance);
    cli_print(document, wants_json ? store_acceptance_json(&acceptance) : NULL);
    return true;
}

/* NULL where the file already covers the cause in every result on the chosen drivers. */
static KnownCause *line_for(const GPtrArray *known, const Cause *cause, const Run *run)
{
    g_autoptr(KnownCause) line = g_new0(KnownCause, 1);
    *line = (KnownCause){g_strdup(cause->id), g_strdup(driver), g_strdup(until),
                         .note = g_strdup(note ? note : cause->title)};
    bool is_needed = false;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (!texts_contain(result->causes, cause->id) || !result_is_on_driver(result, driver))
            continue;
        g_auto(GStrv) metrics = cause->verdict == VERDICT_LEAK && !result->leaks_are_known
                                    ? known_uncaused_metrics((RunResult){run, result})
                                    : NULL;
        for (char **metric = metrics; metric && *metric; metric++)
            texts_add_once(&line->also, *metric);
        is_needed = is_needed || line->also || !known_find(known, cause->id, result);
    }
    return is_needed ? g_steal_pointer(&line) : NULL;
}

static bool accept_causes(const char *path, char *const *ids, GError **error)
{
    g_autoptr(Run) run = choice_load_run(path, error);
    g_autoptr(GPtrArray) known = !run ? NULL
                                 : g_file_test(known_path, G_FILE_TEST_EXISTS)
                                     ? store_load_known(known_path, error)
                                     : g_ptr_array_new();
    if (!known)
        return false;
    for (char *const *id = ids; id && *id; id++)
        if (!causes_find(run->causes, *id))
            return fail(error, STATUS_BAD_INPUT,
                        "%s has no cause \"%s\"; `clleak report` lists them", path, *id);
    known_mark_run(known, run);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)known_cause_free);
    g_autoptr(Document) document = document_new(NULL);
    for (guint i = 0; i < run->causes->len; i++) {
        const Cause *cause = run->causes->pdata[i];
        KnownCause *line =
            !ids || texts_contain(ids, cause->id) ? line_for(known, cause, run) : NULL;
        if (line) {
            g_ptr_array_add(lines, line);
            document_text(document, TONE_PLAIN, "Added %s, the %s.", cause->id, cause->title);
        }
    }
    if (lines->len == 0)
        document_text(document, TONE_PLAIN, "There is no such cause that %s lacks.", known_path);
    if (!store_add_known(known_path, lines, error))
        return false;
    cli_print(document, wants_json ? store_added_causes_json(lines) : NULL);
    return true;
}

static bool accept_main(Invocation *invocation, GError **error)
{
    char **words = invocation->arguments;
    if (!words[0])
        return fail(error, STATUS_BAD_INPUT,
                    "accept needs the directory of `clleak nightly`, or a run and --known FILE");
    g_autofree char *time = text_now("%FT%TZ");
    if (until && !check_until(time, error))
        return false;
    char *const *chosen = !words[1] || texts_contain(words + 1, "all") ? NULL : words + 1;
    return known_path ? accept_causes(words[0], chosen, error)
                      : accept_in(words[0], chosen, time, error);
}

const Command command_accept = {
    .name = "accept",
    .arguments = "DIR [SCENARIO|ID...] | RUN [ID...] --known FILE",
    .summary = "Make the latest results of a nightly directory its baseline, or list known causes",
    .details =
        "A SCENARIO is a name or a glob, and an ID that of a cause. With none, everything is\n"
        "accepted, including that a driver or device is gone.",
    .example = "clleak accept /var/lib/clleak svm-enqueue-free --note \"reported as bug 1234\"",
    .options = {own_options},
    .main = accept_main,
};
