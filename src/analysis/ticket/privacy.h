/* Which settings and paths a ticket may hold, and what is taken out of the texts that it needs. */
#ifndef ANALYSIS_TICKET_PRIVACY_H
#define ANALYSIS_TICKET_PRIVACY_H

#include <glib.h>
#include <stdbool.h>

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

#endif
