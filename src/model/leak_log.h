/* Another tool's report of the memory that processes left allocated. Its strings belong to it. */
#ifndef MODEL_LEAK_LOG_H
#define MODEL_LEAK_LOG_H

#include "model/log_findings.h"

/* What makes a log that can be explained in full. */
#define VALGRIND_FLAGS "--leak-check=full --show-leak-kinds=all --num-callers=100"
#define SANITIZER_OPTIONS "ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=100"

typedef enum { TOOL_VALGRIND, TOOL_SANITIZER } LogTool;

typedef enum { KIND_DEFINITE, KIND_INDIRECT, KIND_POSSIBLE, KIND_REACHABLE } LeakKind;
enum { LEAK_KINDS = KIND_REACHABLE + 1 };

/* Valgrind's words: "definitely lost". */
extern const char *const leak_kind_names[LEAK_KINDS];

/* A log gives a frame's module or its source, never both. */
struct LogFrame {
    guint64 address;      /* in a caller's frame, the last byte of the call instruction */
    const char *function; /* NULL for "???" */
    const char *module;   /* the file name, without its directory */
    const char *source;   /* "app.c:42" */
    /* A sanitizer gives the module's load address, and a newer one its build id. Else 0 and NULL.
     */
    guint64 load_address;
    const char *build_id;

    /* Found with the driver's load address. */
    bool in_driver;
    const char *entry_point; /* the OpenCL call, where the driver was entered by this frame */
};

typedef struct LogStack {
    guint64 line;           /* in the log, from 1 */
    const char *bad_access; /* "Invalid write"; NULL for a loss record's stack */
    GArray *frames;         /* LogFrame, innermost first; inlined ones repeat an address */
    StackOrigin origin;
    const struct LogStack *freed; /* of a bad access: where its block had been freed, or NULL */
} LogStack;

typedef struct {
    guint64 bytes; /* with the indirect ones */
    guint64 indirect_bytes;
    guint64 blocks;
    LeakKind kind;
    const LogStack *stack;

    /* Found by judging it. */
    Reason reason;
    Blame blame;
    const char *culprit;  /* the module that allocated a leak or the application's block, or NULL */
    const char *scenario; /* the call's, or the one that decided the verdict; or NULL */
    bool repeated;        /* it has many blocks, and they look left by a loop */
    bool call_failed;     /* the log shows its call failing, so the caller may have got no object */
    Verdict likely;       /* what the log suggests of an unknown record; otherwise inconclusive */
} LossRecord;

typedef enum {
    DRIVER_ABSENT,      /* no frame names the library */
    DRIVER_OTHER_BUILD, /* its name is there, but the addresses do not fit its code */
    DRIVER_UNPROVEN,    /* they fit, but so few could by chance */
    DRIVER_PROVEN,
} DriverPresence;

enum { LOAD_ALIGNMENT = 4096 }; /* every page size is a multiple of this */

/* Whether a process had loaded the very library that is measured here, and where. */
typedef struct {
    const char *module; /* the library's file name; NULL without a driver */
    DriverPresence presence;
    guint64 address; /* once proven */
} DriverLoad;

/* What the log says about one process. */
typedef struct {
    const char *command; /* NULL where the log lacks it */
    bool has_banner;
    bool has_summary;                   /* a leak summary, or "no leaks are possible" */
    guint64 summary_blocks[LEAK_KINDS]; /* 0 without one */
    GPtrArray *stacks;  /* LogStack, of the records, the bad accesses and their frees */
    GPtrArray *records; /* LossRecord */

    DriverLoad load;
    const char *vendor; /* of the driver that it used most, where that is known by name */
    bool same_driver;   /* it used the very driver binary that is measured */
} LogRun;

typedef struct {
    LogTool tool;
    GPtrArray *runs; /* LogRun */
    GStringChunk *strings;
    GHashTable *failed_calls; /* the OpenCL calls that the program printed an error for */
} LeakLog;

LeakLog *leak_log_new(LogTool tool);
void leak_log_free(LeakLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LeakLog, leak_log_free)

LogRun *leak_log_add_run(LeakLog *log);
LogStack *log_run_add_stack(LogRun *run, guint64 line);
/* The stack at which the block of the run's last bad access was freed. NULL without such an access.
 */
LogStack *log_run_add_freed(LogRun *run, guint64 line);
/* `record` gets a new stack, which is returned. */
LogStack *log_run_add_record(LogRun *run, LossRecord record, guint64 line);
/* Adds a frame with the log's own copies of its strings, unless the stack is absurdly deep. */
void leak_log_add_frame(LeakLog *log, GArray *frames, LogFrame frame);
/* The log's own copy of the text, or NULL for NULL. */
const char *leak_log_keep(LeakLog *log, const char *text);

static inline const LogFrame *frame_at(const GArray *frames, guint index)
{
    return &g_array_index(frames, LogFrame, index);
}

static inline LossRecord *record_at(const LogRun *run, guint index)
{
    return run->records->pdata[index];
}

bool log_frame_is(const LogFrame *frame, FrameKind kind);

/* Whether the frame's name says what the memory is for, which an allocator's does not. */
bool log_frame_names_purpose(const LogFrame *frame);

/* Whether the run has a record of this kind. */
bool log_run_lists(const LogRun *run, LeakKind kind);

/* Whether any of the log's runs used the measured driver. */
bool leak_log_same_driver(const LeakLog *log);

#endif
