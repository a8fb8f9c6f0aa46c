/* The answer to "should we upgrade?". */
#include "present/compare/compare.h"

#include "present/run/run.h"
#include "present/words.h"
#include "util/util.h"

/* The scenarios with a change of this kind, or NULL. One may get worse and better at once. */
static char *names_with(const DeviceComparison *device, ChangeKind kind)
{
    g_auto(GStrv) names = NULL;
    for (guint s = 0; s < device->scenarios->len; s++) {
        const ScenarioComparison *scenario = device->scenarios->pdata[s];
        g_autofree char *name = words_scenario(scenario_result(scenario));
        for (guint i = 0; i < scenario->changes->len; i++)
            if (g_array_index(scenario->changes, MetricChange, i).kind == kind)
                texts_add_once(&names, name);
    }
    return names ? words_some_names(names) : NULL;
}

static void add_device(Document *document, const DeviceComparison *device)
{
    static const char *const predicates[CHANGE_KINDS] = {
        [CHANGE_REGRESSED] = "got worse",
        [CHANGE_REMOVED] = "went unmeasured, in whole or in part",
        [CHANGE_FIXED] = "got fixed",
        [CHANGE_IMPROVED] = "got better",
        [CHANGE_INCONCLUSIVE] = "could not be judged in full",
        [CHANGE_KNOWN] = "got worse for a known cause",
    };
    g_autoptr(GString) clauses = g_string_new(NULL);
    for (ChangeKind kind = 0; predicates[kind]; kind++) {
        g_autofree char *names = names_with(device, kind);
        if (names)
            g_string_append_printf(clauses, "%s%s %s", clauses->len ? "; " : "", names,
                                   predicates[kind]);
    }
    g_autofree char *old = words_version(device->old.result);
    g_autofree char *new = words_target(device->new.result);
    document_text(document, TONE_BOLD, "From %s to %s, %s.", old, new,
                  words_or(clauses->str, "no leak or failure changed"));
}

void compare_add_upgrade(Document *document, const Comparison *comparison)
{
    for (guint i = 0; i < comparison->devices->len; i++) {
        const DeviceComparison *device = comparison->devices->pdata[i];
        if (device->old.result && device->new.result)
            add_device(document, device);
    }
}
