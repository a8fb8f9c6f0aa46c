/* Lets a program tell `clleak watch` where its iterations and phases begin. It needs no linking,
 * and does nothing in a program that is not watched. C99 or C++.
 *
 * Another language calls `clleak_iteration` and `clleak_phase`, which a watched process has among
 * its global symbols. Each takes a `const char *` and returns nothing. */
#ifndef CLLEAK_MARKS_H
#define CLLEAK_MARKS_H

#include <dlfcn.h>
#include <string.h>

#pragma weak dlsym /* before glibc 2.34 it is in a library that a watched process has anyway */

static inline void clleak_mark_call(const char *function, const char *name)
{
    void *(*volatile look_up)(void *, const char *) = dlsym;
    void *address = look_up ? look_up(NULL, function) : NULL;
    void (*mark)(const char *);
    memcpy(&mark, &address, sizeof mark);
    if (address)
        mark(name);
}

/* An iteration begins. The first call's name, such as "frame" or "request", is what rates are per.
 * It may be NULL. */
static inline void clleak_mark_iteration(const char *name)
{
    clleak_mark_call("clleak_iteration", name);
}

/* The whole process enters the phase of this name, or with NULL leaves the one that it is in. A
 * leak is reported with the phases that took its objects and blocks. */
static inline void clleak_mark_phase(const char *name)
{
    clleak_mark_call("clleak_phase", name);
}

#endif
