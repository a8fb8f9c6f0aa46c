/* Finds drivers and asks them, in a worker, what they are. */
#ifndef HOST_DRIVERS_H
#define HOST_DRIVERS_H

#include "base/error.h"
#include "host/locate.h"
#include "host/stack_naming.h"
#include "model/run.h"

typedef struct {
    Location *location;
    Driver *driver;          /* always, with at least a label */
    GPtrArray *entry_points; /* EntryPoint, from the ICD dispatch table */
    char *jemalloc_version;  /* the worker's */
    bool listed_by_nvml;     /* a worker is, while it holds a context */
    char *problem;           /* why it cannot be measured; NULL where it can */
} FoundDriver;

/* FoundDriver for each driver that options->drivers names, or each installed one, working or not.
 */
GPtrArray *drivers_survey(const Options *options, GError **error);

/* The ones to measure, each with only the devices that options->devices chooses. Fails where a
 * named driver does not work, or none is left. */
GPtrArray *drivers_choose(const Options *options, GError **error);

#endif
