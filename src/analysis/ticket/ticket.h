/* What a ticket is about, and what it may hold. */
#ifndef ANALYSIS_TICKET_TICKET_H
#define ANALYSIS_TICKET_TICKET_H

#include "analysis/compare/compare.h"
#include "model/ticket.h"

/* choose.c: which result of a run a ticket is about, and which versions are free of its fault. */

/* What a user chooses a result by, in the order in which they narrow the choice. */
typedef enum {
    KEY_SCENARIO, /* its name, or the path of a user's file */
    KEY_DRIVER,   /* a label */
    KEY_DEVICE,   /* an index, or part of a name */
    KEY_VARIANT,  /* "none" for the plain scenario; by default the one that fared worst */
    RESULT_KEYS,
} ResultKey;

/* `given` is indexed by ResultKey, and all but the scenario may be NULL. Where that leaves no
 * result or several, the error lists what there is to choose from. */
const Result *choose_result(const Run *run, char *const given[RESULT_KEYS], GError **error);

/* Whether `old` is an older version of the same driver that is shown to be free of the fault. */
bool is_last_good(RunResult old, RunResult new);

/* The result of the newest such version in this run, or NULL. */
const Result *last_good_in(const Run *run, RunResult bad);

/* The result of the oldest later version in this run that is free of the fault, or NULL. */
const Result *first_fixed(const Run *run, RunResult bad);

/* privacy.c: which settings and paths a ticket may hold, and what is taken out of the texts that it
 * needs. */

typedef struct Privacy Privacy;

/* Hides these two home directories, which may be NULL, and any /home/NAME. */
Privacy *privacy_new(const char *home, const char *other_home);
void privacy_free(Privacy *privacy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Privacy, privacy_free)

/* Each takes NULL for none. Names are replaced in the order in which they were added. */
void privacy_add_host(Privacy *privacy, const char *name);
void privacy_add_user(Privacy *privacy, const char *name);
/* Adds the NAME of each /home/NAME in the text as a user. */
void privacy_add_home_owners(Privacy *privacy, const char *text);

/* Replaces the text, unless it is NULL, by one with "~", "USER" and "HOST" for those names. */
void privacy_apply(const Privacy *privacy, char **text);

/* Whether NAME=VALUE is known to steer OpenCL, and its value is made of words and numbers. */
bool privacy_admits_setting(const char *setting);
/* Whether it is relative, or lies where a distribution installs drivers and headers. */
bool privacy_admits_path(const char *path);

/* Notes the values of those NAME=VALUE that are not admitted. */
void privacy_add_settings(Privacy *privacy, char *const *settings);
/* As privacy_apply, and those values read "WITHHELD". */
void privacy_apply_to_message(const Privacy *privacy, char **text);

/* settings.c: how a reproducer is built and run, and what it looks for. docs/tickets.md states the
 * rules. */

ReproSettings repro_settings(const Run *run, const Result *result);

/* The compiler's command line. For a user's scenario it holds the flags that the run recorded. */
char **repro_build_command(const Repro *repro, const Run *run, const Result *result);

/* The NAME=VALUE that the measurement ran with, less those that place a driver or a cache. */
char **repro_environment(const Run *run);

#endif
