#include "cli/cli.h"

#include "analysis/ticket/ticket.h"
#include "present/words.h"
#include "store/store.h"

static char *given[RESULT_KEYS];

const GOptionEntry choice_options[] = {
    {"driver", 0, 0, ARG_TEXT, &given[KEY_DRIVER], "Which driver, where the run has several",
     "NAME"},
    {"device", 0, 0, ARG_TEXT, &given[KEY_DEVICE], "Which device, where the driver has several",
     "N|TEXT"},
    {"variant", 0, 0, ARG_TEXT, &given[KEY_VARIANT],
     "fresh-context or none; default: the one that fared worst", "NAME"},
    {0},
};

static bool choose(const Run *run, const Result **result, GError **error)
{
    *result = choose_result(run, given, error);
    return *result && ((*result)->verdict != VERDICT_UNSUPPORTED ||
                       fail(error, STATUS_BAD_INPUT,
                            "%s is unsupported on this device (%s), so there is nothing to report",
                            (*result)->scenario, words_or((*result)->reason, "no reason given")));
}

/* A night that is under way, or was killed, may lack results. */
Run *choice_load_run(const char *path, GError **error)
{
    g_autoptr(GPtrArray) nights = nights_list(path);
    for (guint i = store_is_run(path) ? 0 : nights->len; i-- > 0;) {
        g_autofree char *night = g_build_filename(path, nights->pdata[i], NULL);
        g_autoptr(Run) run = load_run(night, NULL);
        if (run && run->complete) {
            notice("taking the latest night, %s", night);
            return g_steal_pointer(&run);
        }
    }
    return load_run(path, error);
}

/* Of the results that show the cause, the one with the fewest others. NULL where none does. */
static const Result *plainest_with_cause(const Run *run, const char *id)
{
    const Result *plainest = NULL;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (texts_contain(result->causes, id) && result_is_on_driver(result, given[KEY_DRIVER]) &&
            (!plainest || g_strv_length(result->causes) < g_strv_length(plainest->causes)))
            plainest = result;
    }
    return plainest;
}

Run *choice_load(const char *path, char *scenario, const Result **result, GError **error)
{
    given[KEY_SCENARIO] = scenario;
    g_autoptr(Run) run = choice_load_run(path, error);
    *result = run ? plainest_with_cause(run, scenario) : NULL;
    if (*result && (given[KEY_DEVICE] || given[KEY_VARIANT])) {
        fail(error, STATUS_BAD_INPUT,
             "--device and --variant go with a scenario's name, not with an id");
        return NULL;
    }
    if (*result)
        notice("taking %s on %s, which shows that cause%s", (*result)->scenario,
               words_or((*result)->driver, "its driver"),
               (*result)->causes[1] ? " among others" : "");
    return run && (*result || choose(run, result, error)) ? g_steal_pointer(&run) : NULL;
}
