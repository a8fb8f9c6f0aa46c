/* From jemalloc's heap profiles to the stacks that keep growing. */
#ifndef COLLECT_STACKS_PROFILE_H
#define COLLECT_STACKS_PROFILE_H

#include "base/error.h"
#include "host/stack_naming.h"

/* Every block is recorded, but only once the profiler is switched on: from the start it would be
 * far too slow. */
#define PROFILE_MALLOC_CONF "prof:true,prof_active:false,lg_prof_sample:0,prof_unbias:false"

typedef struct Profile Profile;

/* One dump, taken with lg_prof_sample:0 after this iteration. */
Profile *profile_parse(const char *text, guint64 iteration, GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The process's /proc/PID/maps at the time of the dump. */
const char *profile_maps(const Profile *profile);

typedef struct {
    double rate;       /* bytes per iteration */
    double blocks;     /* per iteration */
    GArray *addresses; /* guint64 return addresses, innermost first; 0 in unloaded code */
    bool is_container; /* one block that was enlarged more than once */
} GrowingStack;

/* A GrowingStack for each stack that grew in every window between successive profiles, the
 * fastest first. */
GPtrArray *profiles_growing(const GPtrArray *profiles);

/* As stack_named, with the rates. */
Stack *growing_stack_named(const GrowingStack *growing, Symbols *symbols,
                           const GPtrArray *entry_points);

#endif
