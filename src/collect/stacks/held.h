/* The inside of a Profile. */
#ifndef COLLECT_STACKS_HELD_H
#define COLLECT_STACKS_HELD_H

#include "collect/stacks/profile.h"

typedef struct {
    double blocks;
    double bytes;
} Held;

struct Profile {
    guint64 iteration;
    GHashTable *stacks; /* Held, by the addresses in hexadecimal, each after a space */
    char *maps;
};

Held profile_held(const Profile *profile, const char *addresses);

#endif
