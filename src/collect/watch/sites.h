/* What a process's ledgers say of where its memory grew, and of what became of it. */
#ifndef COLLECT_WATCH_SITES_H
#define COLLECT_WATCH_SITES_H

#include "collect/watch/process.h"
#include "model/result.h"

/* A Stack for each site on one side that grew between all of the last checkpoints, the fastest
 * first. */
GPtrArray *sites_growing(const Process *process, CallId marker, bool in_driver);

/* Orders two Stack **. */
int sites_fastest_first(gconstpointer a, gconstpointer b);

/* The bytes per iteration by which the sites inside this call grew likewise. */
double sites_rate_inside(const Process *process, CallId marker, CallId call);

/* Whether what the driver gathered behind a long queue of commands was freed once the program had
 * waited for them. */
bool sites_freed_by_wait(const Process *process, CallId marker);

/* What had become of the things that grew, by the end of the process. */
typedef struct {
    bool kept;  /* some of them */
    bool freed; /* some of them */
} Fate;

/* Of the application's own blocks. */
Fate sites_fate_in_application(const Process *process, CallId marker);

/* Whether one site held more than one reference of this type at the end. */
bool sites_hold_several(const Process *process, ObjectType type);

#endif
