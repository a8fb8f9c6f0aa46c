/* Which result of a run a ticket is about. */
#ifndef COLLECT_TICKET_CHOOSE_H
#define COLLECT_TICKET_CHOOSE_H

#include "base/error.h"
#include "model/run.h"

/* All but the scenario may be NULL. */
typedef struct {
    const char *scenario; /* its name, or the path of a user's file */
    const char *driver;   /* a label */
    const char *device;   /* an index, or part of a name */
    const char *variant;  /* "none" for the plain scenario; by default the one that fared worst */
} Choice;

/* Where there is none or several, the error lists what there is to choose from. */
const Result *choose_result(const Run *run, const Choice *choice, GError **error);

#endif
