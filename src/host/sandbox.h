/* The surroundings of one measured process: one driver, an empty kernel cache, and a temporary
 * directory of its own. */
#ifndef HOST_SANDBOX_H
#define HOST_SANDBOX_H

#include "host/locate.h"

typedef struct {
    char *dir;      /* private; removed by sandbox_free */
    char *disk_dir; /* holds the caches and temporary files: the disk metric */
    char **env;     /* the whole environment for the process */
    char **command; /* NULL, or the program that the worker is preloaded into */
    char *directory;     /* where that starts */
    GArray *descriptors; /* int, of preloaded libraries */
} Sandbox;

/* `settings` are the user's NAME=VALUE, or NULL. Without a location no driver is chosen. */
Sandbox *sandbox_new(const Location *location, char *const *settings, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* Puts these libraries, ended by NULL, and then a space before the user's LD_PRELOAD. */
void sandbox_preload(Sandbox *sandbox, const char *const *libraries);

/* This process's environment with the user's NAME=VALUE applied. */
char **environment_with(char *const *settings);

#endif
