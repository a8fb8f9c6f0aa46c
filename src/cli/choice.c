#include "cli/choice.h"

#include "analysis/ticket/choose.h"
#include "cli/show.h"
#include "present/words.h"
#include "store/nights.h"
#include "store/store.h"

static char *given[RESULT_KEYS];

const GOptionEntry choice_options[] = {
    {"driver", 0, 0, G_OPTION_ARG_FILENAME, &given[KEY_DRIVER],
     "Which driver, where the run has several", "NAME"},
    {"device", 0, 0, G_OPTION_ARG_FILENAME, &given[KEY_DEVICE],
     "Which device, where the driver has several", "N|TEXT"},
    {"variant", 0, 0, G_OPTION_ARG_FILENAME, &given[KEY_VARIANT],
     "fresh-context or none; default: the one that fared worst", "NAME"},
    {0},
};

static bool choose(const Run *run, const Result **result, GError **error)
{
    static const char *const nouns[RESULT_KEYS] = {"scenario", "driver", "device", "variant"};
    const ResultChoice choice = choose_result(run, given);
    *result = choice.result;
    if (choice.result)
        return choice.result->verdict != VERDICT_UNSUPPORTED ||
               fail(error, STATUS_BAD_INPUT,
                    "%s is unsupported on this device (%s), so there is nothing to report",
                    choice.result->scenario, words_or(choice.result->reason, "no reason given"));
    const char *noun = nouns[choice.key];
    g_autofree char *list = g_strjoinv(", ", choice.values);
    g_strfreev(choice.values);
    if (choice.ambiguous)
        return fail(error, STATUS_BAD_INPUT, "choose a %s with --%s: %s", noun, noun, list);
    return fail(error, STATUS_BAD_INPUT, "the run has no result for the %s \"%s\"; it has: %s",
                noun, given[choice.key], words_or(list, "no results"));
}

/* One that is under way, or was killed, may lack results. */
static Run *load_run_or_night(const char *path, GError **error)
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

Run *choice_load(const char *path, char *scenario, const Result **result, GError **error)
{
    given[KEY_SCENARIO] = scenario;
    g_autoptr(Run) run = load_run_or_night(path, error);
    return run && choose(run, result, error) ? g_steal_pointer(&run) : NULL;
}
