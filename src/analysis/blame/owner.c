#include "analysis/blame/blame.h"

#include <stdbool.h>

Ownership stack_ownership(const Role *roles, size_t count, Role otherwise)
{
    size_t site = 0;
    while (site < count && roles[site] == ROLE_RUNTIME)
        site++;
    size_t known = site;
    while (known < count && (roles[known] == ROLE_OTHER || roles[known] == ROLE_RUNTIME))
        known++;
    if (known == count)
        return (Ownership){otherwise, site};

    /* A driver may be several libraries, and its entry point may jump to another without leaving
     * a frame. That library then seems to be called by whatever called the driver. */
    const bool in_call =
        otherwise == ROLE_DRIVER || roles[known] == ROLE_LOADER || roles[known] == ROLE_LAYER;
    return (Ownership){known > site && in_call ? ROLE_DRIVER : roles[known], site};
}
