/* Valgrind logs made up in memory, from a driver whose code is part of the test program: their
 * addresses follow real calls, and its entry points are in a real unwind table. */
#ifndef SUPPORT_LEAK_REPORTS_H
#define SUPPORT_LEAK_REPORTS_H

#include "host/drivers.h"
#include "model/leak_report.h"

typedef enum { VIA_DEVICES, VIA_BUILD, VIA_LAUNCH, VIA_THREAD } Via;

/* A way through the driver. Below it lie `helpers` frames of a compiler library. */
typedef struct {
    Via via;
    bool second;      /* of the two functions that each entry point calls */
    unsigned helpers; /* with 0 the driver allocates by itself */
    unsigned site;    /* tells allocations in the compiler apart */
    unsigned callers; /* cuts the stack off after this many frames; 0 for never */
    const char *name; /* of the innermost helper frame; NULL for "???" */
} Path;

typedef struct {
    GString *text;
    guint64 shift; /* added to the driver's addresses: a multiple of 4096 only moves it */
    guint64 definite;
    FoundDriver found;
    Run *measured;
    GPtrArray *catalogue;
    Explanation explanation;
} MadeLog;

/* Starts with a banner and two start-up records, so the first that a test adds is number 2. */
enum { FIRST_MADE = 2 };
MadeLog *made_log(guint64 shift);
void made_log_free(MadeLog *made);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MadeLog, made_log_free)

void made_record(MadeLog *made, Path path, LeakKind kind, unsigned blocks);
/* The frames alone, to follow a line that the test has appended to `text`. */
void made_frames(MadeLog *made, Path path);
void made_summary(MadeLog *made);

/* Every scenario starts clean. This gives one a heap leak, all of it from this path. */
Result *made_leak(MadeLog *made, const char *scenario, Path path);

/* Reads and judges the text as it stands. */
const Explanation *made_explanation(MadeLog *made);

#endif
