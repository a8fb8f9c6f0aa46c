/* What a watched process leaves for clleak, in the directory that WATCH_DIR_VARIABLE names:
 *
 *     STEM.record  a Record, mapped, so that it is up to date however the process ends. The mapping
 *                  holds a lock on the file, by which clleak knows that the process still runs.
 *     STEM.rows    a Row for each sample.
 *     STEM.maps    a recent copy of its /proc/PID/maps.
 */
#ifndef TARGET_PRELOAD_RECORD_H
#define TARGET_PRELOAD_RECORD_H

#include "common/metric.h"
#include "target/layer/observer.h"

#include <signal.h>
#include <stdatomic.h>

#define PRELOAD_LIBRARY "lib/clleak/libclleak-preload.so"

#define PER_VARIABLE "CLLEAK_WATCH_PER"         /* the only call to sample at */
#define DEVICES_VARIABLE "CLLEAK_WATCH_DEVICES" /* in hexadecimal, a bit for each to show */
#define NO_STACKS_VARIABLE "CLLEAK_WATCH_NO_STACKS"

#define RECORD_SUFFIX ".record"
#define ROWS_SUFFIX ".rows"
#define MAPS_SUFFIX ".maps"
/* A link to the loader of a process that ended without a call through the layer. */
#define IDLE_LOADER_FILE "idle-loader"

#define FAULT_SIGNALS SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS

enum { MOST_DEVICES = 64 };
enum { TRACE_DEPTH = 40, SITES = 4096, CHECKPOINTS = 4, RECORD_TEXT = 256, RECORD_PATH = 4096 };

typedef struct {
    uint32_t depth;
    uintptr_t address[TRACE_DEPTH]; /* return addresses, innermost first */
} Trace;

typedef struct {
    int64_t count;
    int64_t bytes;
} Holding;

/* A place in the code that allocates blocks or takes references, and what it still holds. */
typedef struct {
    Holding now;
    CallId place;
    ObjectType type;         /* of a reference */
    Holding at[CHECKPOINTS]; /* the oldest first */
    Holding drained;         /* when a long queue of commands had last been waited for */
    Trace trace;             /* empty until the site is of interest */
} Site;

/* The state just before a call. */
typedef struct {
    CallId call;
    uint32_t stack; /* a hash of the one that makes the call */
    Sample sample;  /* its iteration is how often that call has been made before */
    int64_t time_ns;
    int64_t driver_heap; /* the part of the heap that was allocated inside the driver */
    int64_t held[OBJECT_TYPES];
    bool backlog; /* much of all that was enqueued has not been waited for */
} Row;

/* The device of the first queue, or else of the first context. */
typedef struct {
    char library[RECORD_PATH];
    char loader[RECORD_PATH];
    char family[RECORD_TEXT];
    char device[RECORD_TEXT];
    char driver_version[RECORD_TEXT];
    bool cpu;
    bool others; /* it has queues on other devices too */
} Identity;

typedef struct {
    bool exited; /* by exit() or from main */
    int status;
    int signal; /* the first that a fault or abort() raised */
    CallId place;
    Trace trace;
    int64_t heap;
} Ending;

typedef struct {
    int64_t pid;
    char command[RECORD_PATH]; /* as in /proc/PID/cmdline */
    Identity identity;
    char heap_problem[RECORD_TEXT];
    char device_problem[RECORD_TEXT];
    bool no_stacks;
    bool gaps[GAPS];
    char uncounted_extension[RECORD_TEXT];

    Row start; /* before the first call */
    int64_t drained_ns;
    Ending ending;

    _Atomic uint64_t calls[CALL_IDS];
    _Atomic uint64_t changes[OBJECT_TYPES][CHANGES];

    uint64_t calls_at[CHECKPOINTS][CALL_IDS];
    Site references[SITES];
    Site blocks[SITES];
} Record;

static inline int64_t record_held(const Record *record, ObjectType type)
{
    const uint64_t released = record->changes[type][CHANGE_RELEASED];
    const uint64_t retained = record->changes[type][CHANGE_RETAINED];
    return (int64_t)(record->changes[type][CHANGE_CREATED] + retained - released);
}

#endif
