/* Finds drivers, and describes them and the machine. No driver is loaded here. */
#ifndef HOST_DRIVERS_H
#define HOST_DRIVERS_H

#include "host/symbols.h"
#include "model/run.h"
#include "model/source.h"

/* A driver on this machine: where it is, and once it is surveyed what it is. */
typedef struct {
    char *name;     /* the NAME of NAME=PATH, or NULL */
    char *library;  /* what to dlopen: a path, or a name for the dynamic linker to find */
    char *prefix;   /* the install prefix that it belongs to, or NULL */
    bool optional;  /* one of several in a directory, so it may lack a device */
    Driver *driver; /* always; only its `given` is known before the survey */

    bool direct;             /* a vendor's own libOpenCL.so, used without a loader */
    GPtrArray *entry_points; /* EntryPoint, from the ICD dispatch table */
    char *jemalloc_version;  /* the worker's */
    bool listed_by_nvml;     /* a worker is, while it holds a context */
} FoundDriver;

/* locate.c: from what --driver is given to driver libraries. Nothing is loaded. */

/* A FoundDriver for each that options->drivers names, or else for each installed one. */
GPtrArray *locate_drivers(const Options *options, GError **error);

/* A FoundDriver for each that a loader would find in this environment. */
GPtrArray *locate_installed(char **env);

/* drivers.c: finds drivers and asks them, in a worker, what they are. */

/* As locate_drivers, with each surveyed and labelled, whether it works or not. */
GPtrArray *drivers_survey(const Options *options, GError **error);

/* The ones to measure, each with only the devices that options->devices chooses. Fails where a
 * named driver does not work, or none is left. */
GPtrArray *drivers_choose(const Options *options, GError **error);

/* survey.c: asks a short-lived worker what a driver or a scenario is. */

/* Fills in the rest of `found` but for the label. A driver that does not work gets a problem; false
 * means that no worker could start. */
bool survey_driver(FoundDriver *found, const Options *options, GError **error);

/* Fills in what the module declares. Fails as bad input where it is no scenario. */
bool survey_scenario(Scenario *scenario, const Options *options, GError **error);

/* provenance.c: where a run was made. */

/* A run without results, started now on this machine, to be stored in `dir`. */
Run *provenance_begin(const Options *options, const char *dir);
void provenance_finish(Run *run, bool complete);

/* "10de:2330" for the device at "0000:03:00.0", or NULL. */
char *provenance_pci_id(const char *address);

/* Which package a library belongs to, or NULL. */
char *provenance_package(const char *library, const char *prefix);

/* cl_errors.c */

/* "CL_OUT_OF_RESOURCES" for -5; NULL for a code that the specification does not name. */
const char *cl_error_name(int code);

#endif
