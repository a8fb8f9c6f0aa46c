#include "cli/cli.h"

#include "analysis/known.h"
#include "store/store.h"

static char *path;
static Known *known;

const GOptionEntry known_options[] = {
    {"known", 0, 0, ARG_TEXT, &path,
     "The causes that it lists are shown with their note, and fail no gate", "FILE"},
    {0},
};

bool known_take(GError **error)
{
    return !path || (known = store_load_known(path, error));
}

void known_apply_to_run(Run *run)
{
    if (!known)
        return;
    known_mark_run(known, run);
    for (guint i = 0; i < known->causes->len; i++) {
        const KnownCause *cause = known->causes->pdata[i];
        if (known_is_gone(cause, run))
            notice("%s: line %u: no result shows the cause %s; remove the line if it is fixed",
                   path, cause->line, cause->id);
        else if (known_has_expired(known, cause))
            notice("%s: line %u: the cause %s was known until %s, which has passed", path,
                   cause->line, cause->id, cause->until);
    }
}

void known_apply_to_comparison(Comparison *comparison)
{
    if (known)
        known_mark_comparison(known, comparison);
}
