/* Whether a log was made with the very library that is measured here, and where it was loaded. */
#ifndef COLLECT_LOGS_LOAD_ADDRESS_H
#define COLLECT_LOGS_LOAD_ADDRESS_H

#include "collect/logs/memcheck.h"
#include "host/binary.h"
#include "host/drivers.h"

enum { LOAD_ALIGNMENT = 4096 }; /* every page size is a multiple of this */

typedef enum {
    PRESENCE_ABSENT,      /* no frame names the library */
    PRESENCE_OTHER_BUILD, /* its name is there, but the addresses do not fit its code */
    PRESENCE_UNPROVEN,    /* they fit, but so few could by chance */
    PRESENCE_PROVEN,
} Presence;

typedef struct {
    Presence presence;
    const char *module;            /* the library's file name */
    Binary *binary;                /* NULL where it cannot be read */
    const GPtrArray *entry_points; /* EntryPoint */
    guint64 base;                  /* once proven */
} Placement;

/* Takes a placement that has all but `presence` and `base`, and fills those. */
void placement_find(Placement *placement, const LogRun *run);

/* Whether the frame is in the library: by its module, or by its address where that is proven. */
bool placement_holds(const Placement *placement, const LogFrame *frame);

/* The OpenCL call whose entry point holds the frame, or NULL. */
const char *placement_call(const Placement *placement, const LogFrame *frame);

#endif
