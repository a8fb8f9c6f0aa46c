/* Another tool's report of the memory that processes left allocated, and what `clleak explain`
 * finds out about it. Its strings belong to it. */
#ifndef MODEL_LEAK_REPORT_H
#define MODEL_LEAK_REPORT_H

#include "model/run.h"

/* What makes a report that can be explained in full. */
#define VALGRIND_FLAGS "--leak-check=full --show-leak-kinds=all --num-callers=100"
#define SANITIZER_OPTIONS "ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=100"

typedef enum { TOOL_VALGRIND, TOOL_SANITIZER } ReportTool;

typedef enum { KIND_DEFINITE, KIND_INDIRECT, KIND_POSSIBLE, KIND_REACHABLE } LeakKind;
enum { LEAK_KINDS = KIND_REACHABLE + 1 };

/* Valgrind's words: "definitely lost". */
extern const char *const leak_kind_names[LEAK_KINDS];

/* A report gives a frame's module or its source, never both. */
typedef struct {
    guint64 address;      /* in a caller's frame, the last byte of the call instruction */
    const char *function; /* NULL for "???" */
    const char *module;   /* the file name, without its directory */
    const char *source;   /* "app.c:42" */
    guint64 load_address; /* of the module, as a sanitizer gives it; or 0 */
    const char *build_id; /* as a newer one gives it; or NULL */

    /* Found with the driver's load address. */
    bool in_driver;
    const char *entry_point; /* the OpenCL call, where the driver was entered by this frame */
} ReportFrame;

typedef enum {
    ALLOCATED_BY_UNKNOWN,     /* the stack does not show it */
    ALLOCATED_BY_APPLICATION, /* or by any other code that is not known to be OpenCL's */
    ALLOCATED_BY_OPENCL,      /* the driver's own code or the loader's, which makes objects */
    ALLOCATED_BY_HELPER,      /* a library that the driver uses: a compiler, the dynamic linker */
} AllocatedBy;

/* Where a stack comes from: which OpenCL call, and whose code. */
typedef struct {
    AllocatedBy allocated_by;
    const char *call;          /* NULL where the stack shows none */
    const char *module;        /* that allocated it; NULL where the report does not name it */
    const char *library;       /* the same, or failing that the source line */
    const char *vendor;        /* "PoCL", where a frame is in a driver that is known by name */
    bool other_driver;         /* that driver is not the measured one */
    bool only_application;     /* it is whole, starts in the application's code and has no OpenCL */
    bool cut_off;              /* it ends before it reaches the application or a thread's start */
    guint maker;               /* the first frame outside the C and C++ runtime */
    guint inside;              /* how many frames lie within OpenCL: the next is the caller's */
    guint initialiser;         /* how many frames reach one that runs only once; 0 without one */
    const ReportFrame *caller; /* the application's frame, or NULL */
} ReportSite;

/* Why a record has its verdict, from the most urgent. */
typedef enum {
    /* leak */
    RECORD_MATCHES_LEAK,
    /* unknown */
    RECORD_MAY_BE_OBJECT,
    RECORD_MANY_BLOCKS,
    RECORD_RESEMBLES_LEAK,
    RECORD_HELD_BY_OBJECT,
    RECORD_LOG_INCOMPLETE,
    RECORD_INCONCLUSIVE,
    RECORD_NO_SCENARIO,
    RECORD_OTHER_DRIVER,
    RECORD_CUT_OFF,
    RECORD_NOT_OPENCL,
    /* one-time */
    RECORD_NOT_GROWING,
    RECORD_INITIALISER,
} RecordFinding;

static inline Verdict record_verdict(RecordFinding finding)
{
    if (finding == RECORD_MATCHES_LEAK)
        return VERDICT_LEAK;
    return finding >= RECORD_NOT_GROWING ? VERDICT_ONE_TIME : VERDICT_INCONCLUSIVE;
}

/* "leak", "unknown" or "one-time". */
static inline const char *record_verdict_name(RecordFinding finding)
{
    const Verdict verdict = record_verdict(finding);
    return verdict == VERDICT_INCONCLUSIVE ? "unknown" : verdict_names[verdict];
}

#define INVALID_FREE "Invalid free"

typedef struct ReportStack {
    const struct ReportRun *run;
    guint line;             /* in the report, from 1 */
    const char *bad_access; /* "Invalid write"; NULL for a loss record's stack */
    GArray *frames;         /* ReportFrame, innermost first; inlined ones repeat an address */
    ReportSite site;
    const struct ReportStack *freed; /* of a bad access: where its block had been freed, or NULL */
} ReportStack;

typedef struct {
    guint64 bytes; /* with the indirect ones */
    guint64 indirect_bytes;
    guint64 blocks;
    LeakKind kind;
    const ReportStack *stack;

    /* Found by judging it. */
    RecordFinding finding;
    Blame blame;
    const char *culprit;  /* the module that allocated a leak or the application's block, or NULL */
    const char *scenario; /* the call's, or the one that decided the verdict; or NULL */
    bool repeated;        /* it has many blocks, and they look left by a loop */
    bool call_failed; /* the report shows its call failing, so the caller may have got no object */
    Verdict likely;   /* what the report suggests of an unknown record; otherwise inconclusive */
} LossRecord;

typedef enum {
    DRIVER_ABSENT,   /* no frame names the library, or the addresses do not fit its code */
    DRIVER_UNPROVEN, /* they fit, but so few could by chance */
    DRIVER_PROVEN,
} DriverPresence;

enum { LOAD_ALIGNMENT = 4096 }; /* every page size is a multiple of this */

/* Whether a process had loaded the very library that is measured here, and where. */
typedef struct {
    const char *module; /* the library's file name; NULL without a driver */
    DriverPresence presence;
    guint64 address; /* once proven */
} DriverLoad;

/* What the report says about one process. */
typedef struct ReportRun {
    const char *command; /* NULL where the report lacks it */
    bool has_banner;
    bool has_summary;                   /* a leak summary, or "no leaks are possible" */
    guint64 summary_blocks[LEAK_KINDS]; /* 0 without one */
    bool lists[LEAK_KINDS];             /* whether it has a record of each kind */
    GPtrArray *stacks;  /* ReportStack, of the records, the bad accesses and their frees */
    GPtrArray *records; /* LossRecord */

    DriverLoad load;
    const char *vendor; /* of the driver that it used most, where that is known by name */
    bool same_driver;   /* it used the very driver binary that is measured */
} ReportRun;

typedef struct {
    ReportTool tool;
    GPtrArray *runs;    /* ReportRun */
    GPtrArray *records; /* those of all runs, which own them */
    GStringChunk *strings;
    GHashTable *failed_calls; /* the OpenCL calls that the program printed an error for */
} LeakReport;

/* A report, and what it is judged by. It owns none of its parts. */
typedef struct {
    LeakReport *report;
    const GPtrArray *catalogue; /* Scenario: the built-in ones, with their calls */
    const Driver *driver;       /* the one to measure; NULL on a machine without any */
    const Run *measured;        /* NULL where nothing was measured */
} Explanation;

LeakReport *leak_report_new(ReportTool tool);
void leak_report_free(LeakReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LeakReport, leak_report_free)

ReportRun *leak_report_add_run(LeakReport *report);

static inline const ReportFrame *frame_at(const GArray *frames, guint index)
{
    return &g_array_index(frames, ReportFrame, index);
}

static inline ReportStack *stack_at(const ReportRun *run, guint index)
{
    return run->stacks->pdata[index];
}

static inline LossRecord *record_at(const ReportRun *run, guint index)
{
    return run->records->pdata[index];
}

bool report_frame_is(const ReportFrame *frame, FrameKind kind);

/* Whether the frame's name says what the memory is for, which an allocator's does not. */
bool report_frame_names_purpose(const ReportFrame *frame);

/* Whether any of the report's runs used the measured driver. */
bool leak_report_same_driver(const LeakReport *report);

#endif
