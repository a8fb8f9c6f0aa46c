/* A file of known causes, which fail no gate. docs/nightly.md has its form. */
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
} KnownCause;

typedef struct {
    GPtrArray *causes; /* KnownCause */
    char *today;       /* in UTC, as YYYY-MM-DD */
} Known;

/* An empty one. */
Known *known_new(const char *today);
void known_free(Known *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Known, known_free)

void known_cause_free(KnownCause *cause);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownCause, known_cause_free)

bool known_has_expired(const Known *known, const KnownCause *cause);

/* Whether the result is on a driver with this label or family. The pattern is a glob, or NULL for
 * all. */
bool result_is_on_driver(const Result *result, const char *pattern);

/* Whether the text is a day of the calendar, as YYYY-MM-DD. */
bool is_day(const char *text);

#endif
