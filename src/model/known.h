/* A line in a file of known causes, which fail no gate. docs/nightly.md has its form. */
#ifndef MODEL_KNOWN_H
#define MODEL_KNOWN_H

#include "model/result.h"

typedef struct {
    char *id;     /* always */
    char *driver; /* a label, a family or a glob; NULL for all */
    char *until;  /* its last day, as YYYY-MM-DD; NULL where it has none */
    char **also;  /* the metrics that leak along with it and have no cause of their own, or NULL */
    char *note;   /* always, if only empty */
    guint line;
    bool has_expired; /* when it was read, in UTC */
} KnownCause;

void known_cause_free(KnownCause *cause);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownCause, known_cause_free)

/* Whether the result is on a driver with this label or family. The pattern is a glob, or NULL for
 * all. */
bool result_is_on_driver(const Result *result, const char *pattern);

/* Whether the text is a day of the calendar, as YYYY-MM-DD. */
bool is_day(const char *text);

#endif
