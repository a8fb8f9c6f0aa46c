#include "cli/cli.h"

#include "analysis/compare/compare.h"
#include "store/store.h"

static char *path;
static GPtrArray *known;

const GOptionEntry known_options[] = {
    {"known", 0, 0, ARG_TEXT, &path,
     "The causes that it lists are shown with their note, and fail no gate", "FILE"},
    {0},
};

bool known_take(GError **error)
{
    return !path || (known = store_load_known(path, error));
}

static void mark_run(Run *run)
{
    known_mark_run(known, run);
    g_clear_pointer(&run->stale_known, g_strfreev);
    for (guint i = 0; i < known->len; i++) {
        const KnownCause *cause = known->pdata[i];
        g_autofree char *sentence = NULL;
        if (known_is_gone(cause, run))
            sentence = g_strdup_printf(
                "%s: line %u: no result shows the cause %s; remove the line if it is fixed", path,
                cause->line, cause->id);
        else if (cause->has_expired)
            sentence =
                g_strdup_printf("%s: line %u: the cause %s was known until %s, which has passed",
                                path, cause->line, cause->id, cause->until);
        texts_add_once(&run->stale_known, sentence);
    }
}

void known_apply_to_run(Run *run)
{
    if (!known)
        return;
    mark_run(run);
    for (char **sentence = run->stale_known; sentence && *sentence; sentence++)
        notice("%s", *sentence);
}

void known_apply_to_comparison(Comparison *comparison, Run *new)
{
    if (!known)
        return;
    mark_run(new);
    known_mark_comparison(known, comparison);
    for (char **sentence = new->stale_known; sentence &&*sentence; sentence++)
        warnings_add(comparison->warnings, WARNING_STALE_KNOWN, *sentence, NULL);
}
