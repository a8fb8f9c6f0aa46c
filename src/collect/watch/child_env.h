/* The environment of a watched command: the user's own, with the preload and the layer added. */
#ifndef COLLECT_WATCH_CHILD_ENV_H
#define COLLECT_WATCH_CHILD_ENV_H

#include "common/calls.h"
#include "host/drivers.h"
#include "host/sandbox.h"

typedef struct {
    Sandbox *sandbox; /* its caches are not used */
    char *records;    /* the directory that takes them */
    char **env;
    GArray *descriptors; /* int */
} ChildEnv;

/* Without a driver, the command sees those that it would see anyway. */
ChildEnv *child_env_new(const FoundDriver *driver, const Options *options, CallId per,
                        GError **error);
void child_env_free(ChildEnv *child_env);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChildEnv, child_env_free)

/* Why no process left a record. */
const char *child_env_explain_silence(const ChildEnv *child_env);

#endif
