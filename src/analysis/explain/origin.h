/* Where a stack comes from: which OpenCL call, and whose code. */
#ifndef ANALYSIS_EXPLAIN_ORIGIN_H
#define ANALYSIS_EXPLAIN_ORIGIN_H

#include "collect/logs/load_address.h"

typedef enum {
    OWNER_APPLICATION, /* or any other code that is not OpenCL's */
    OWNER_DRIVER,      /* its own code, or the loader's: where OpenCL objects are made */
    OWNER_HELPER,      /* a library that works for the driver: a compiler, the dynamic linker */
    OWNER_UNSEEN,      /* the stack is cut off before it tells */
} Owner;

typedef struct {
    Owner owner;
    const char *call;       /* NULL where the stack shows none */
    const char *library;    /* that allocated it; with debug information, maybe a source line */
    const char *driver;     /* "PoCL", where a frame is in a driver that is known by name */
    bool foreign;           /* that driver is not the placed one */
    guint site;             /* the first frame outside the C and C++ runtime */
    guint inside;           /* how many frames lie within OpenCL: the next is the caller's */
    guint initialiser;      /* how many frames reach one that runs only once; 0 without one */
    const LogFrame *caller; /* the application's frame, or NULL */
    bool cut_off;           /* it ends before it reaches the application or a thread's start */
} Origin;

/* What one run shows about its modules. */
typedef struct Tracer Tracer;

/* Both must outlive it. */
Tracer *tracer_new(const LogRun *run, const Placement *placement);
void tracer_free(Tracer *tracer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracer, tracer_free)

Origin tracer_origin(const Tracer *tracer, const GArray *frames);

#endif
