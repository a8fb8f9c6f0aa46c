/* What a watched process or a second worker leaves for clleak, in a directory that clleak names:
 *
 *     STEM.record  a Record, mapped, so that it is up to date however the process ends. The mapping
 *                  holds a lock on the file, by which clleak knows that the process still runs.
 *     STEM.log     entries, each a LogHeader and `size` bytes.
 *     STEM.maps    a recent copy of its /proc/PID/maps.
 */
#ifndef PROTOCOL_RECORD_H
#define PROTOCOL_RECORD_H

#include "protocol/account.h"
#include "protocol/metric.h"

#include <signal.h>
#include <stdatomic.h>

#define PRELOAD_LIBRARY "lib/clleak/libclleak-preload.so"
#define LAYER_LIBRARY "lib/clleak/libclleak-layer.so"

#define WATCH_DIR_VARIABLE "CLLEAK_WATCH_DIR"
#define PER_VARIABLE "CLLEAK_WATCH_PER"         /* the only call to sample at */
#define DEVICES_VARIABLE "CLLEAK_WATCH_DEVICES" /* in hexadecimal, a bit for each to show */
#define NO_STACKS_VARIABLE "CLLEAK_WATCH_NO_STACKS"
/* A setting that is repeated with this prefix is added to each environment that a program makes. */
#define KEEP_PREFIX "CLLEAK_KEEP_"

#define RECORD_SUFFIX ".record"
#define LOG_SUFFIX ".log"
#define MAPS_SUFFIX ".maps"
/* Left by a process that had a loader, and ended without a call. */
#define IDLE_LOADER_FILE "idle-loader"
/* An Unrecorded, which clleak makes beforehand, so that writing to it needs no room on the disk. */
#define UNRECORDED_FILE "unrecorded"

#define FAULT_SIGNALS SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS

enum { MOST_WATCHED_DEVICES = 64, RECORD_TEXT = 256, RECORD_PATH = 4096, SCRIPT_TEXT = 2048 };

/* Samples form a series for each call, and one for the program's own marks. */
typedef unsigned SeriesId;
enum { SERIES_MARKS = CALL_IDS, SERIES };

/* A site is a place in the code that allocates blocks or takes references. The log numbers those
 * of the heap, then those of references, and then each series, whose level is its count of calls.
 */
enum {
    HEAP_SITES = 60000,
    OBJECT_SITES = 16384,
    FIRST_OBJECT_SITE = HEAP_SITES,
    FIRST_SERIES_SITE = FIRST_OBJECT_SITE + OBJECT_SITES,
    MOST_REFERENCES = 1 << 22,
};

/* The processes that called OpenCL and could not leave a record. */
enum { MOST_UNRECORDED = 16 };
typedef struct {
    _Atomic uint32_t count;
    struct {
        int32_t pid;
        int32_t error; /* errno, or 0 where it lacks the preloaded library */
        char name[32];
    } first[MOST_UNRECORDED];
} Unrecorded;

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

typedef enum {
    LOG_ROW,        /* a WatchRow */
    LOG_STACK,      /* a SiteStack, up to the end of its script */
    LOG_CHECKPOINT, /* a Checkpoint */
    LOG_LEVELS,     /* a SiteLevel for each site that has changed, before a checkpoint */
    LOG_LOSSES,     /* a SiteLoss for each site that has lost blocks */
    LOG_PHASE,      /* the name of the next one; the first is number 1 */
} LogKind;

typedef struct {
    LogKind kind;
    uint32_t size;
} LogHeader;

/* Live bytes, by whether they were allocated inside the driver. */
typedef struct {
    int64_t application;
    int64_t driver;
    int64_t tables; /* the resident memory that the recorder adds to the process */
} HeapParts;

/* A watched process just before a call, or as clleak sees it from outside. */
typedef struct {
    SeriesId series;
    uint64_t iteration; /* how often that call has been made before */
    int64_t time_ns;
    int64_t value[METRIC_ROWS];
    int64_t references[OBJECT_TYPES];
    int64_t allocator_keeps; /* resident bytes that are free, as last measured */
} WatchRow;

static inline WatchRow unsampled_row(uint64_t iteration, int64_t time_ns)
{
    WatchRow row = {.iteration = iteration, .time_ns = time_ns};
    for (int id = 0; id < METRIC_ROWS; id++)
        row.value[id] = NOT_SAMPLED;
    for (int type = 0; type < OBJECT_TYPES; type++)
        row.references[type] = NOT_SAMPLED;
    return row;
}

static inline void row_set_heap(WatchRow *row, HeapParts heap)
{
    row->value[METRIC_HEAP] = heap.application + heap.driver;
    row->value[METRIC_HEAP_APPLICATION] = heap.application;
    row->value[METRIC_HEAP_DRIVER] = heap.driver;
}

typedef struct {
    uint32_t site;
    uintptr_t receiver; /* the frame of the trace that holds the caller's cl_event, or 0 */
    Trace trace;
    /* An interpreter's frames, innermost first: file, function and line, each ended by a newline.
     */
    char script[SCRIPT_TEXT];
} SiteStack;

typedef struct {
    bool is_exiting; /* its main thread has returned from main or called exit() */
    bool exited;     /* and the exit handlers have run */
    int status;
    int signal; /* the first that a fault or abort() raised */
    CallId place;
    SiteStack stack;
    int64_t heap;
} ProcessEnd;

/* So many checkpoints in a row are searched for two with the same holdings. */
enum { NEIGHBOURS = 6 };

typedef struct {
    bool at_exit;
    uint32_t phase; /* in which the program was since the checkpoint before; 0 for none */
    int64_t time_ns;
    uint64_t work, rounds; /* as in the Record */
    int64_t holdings[HOLDINGS];
    /* A hash of those, and of the sites that its objects come from. It is 0 where another thread
     * was in a call, since the driver may then be ahead of the account. */
    uint64_t holdings_key;
} Checkpoint;

enum { MAKER_TEXT = 16 };
#define THREAD_MAKER "pthread_create"

typedef struct {
    uint32_t site;
    CallId place;     /* of a block, as is the next */
    uintptr_t caller; /* of malloc */
    uint64_t calls;
    Amount held;
    /* The function that makes its descriptors or threads, each of which counts as a block of one
     * byte. It is empty for a site on the heap. */
    char maker[MAKER_TEXT];
} SiteLevel;

typedef struct {
    uint32_t site;
    Amount unreachable;
    int64_t roots, lost_late, owned_bytes; /* as in a Site */
} SiteLoss;

/* A stack that takes references of one type, releases the last of one, or misuses one. */
typedef struct {
    CallId call;
    ObjectType type;
    uint64_t calls;
    Amount held;
    Amount released;         /* since the work below */
    uint64_t released_after; /* the record's `work` at the latest release */
    uint64_t last_round;     /* in which it took one */
    uint64_t longest_life; /* in rounds, of a reference that was released before it took another */
    uintptr_t last_user;   /* the return address of the latest call that was given one */
    uint64_t misuses;
    MisuseKind misuse;    /* of the first, as is the next */
    uint32_t released_at; /* the site of the handle's last release */
} ObjectSite;

/* An entry of the table of references. Indexes start at 1, and 0 stands for none. */
typedef struct {
    uint32_t object; /* the index of the object's first reference */
    uint32_t next;   /* the reference before it; for a first one, the next object in its bucket */
    uint32_t site;
    uint64_t taken; /* the round */
    /* The record's `work` at its release, or 0. An entry stays as it was until it is used again. */
    uint64_t released_after;

    /* The rest describes the object, in its first reference. */
    uint64_t number;  /* its own, since a driver gives the same address out again */
    uint64_t used;    /* the last round in which a command used it */
    uint64_t used_by; /* a bit for each call that has, or for several */
    uint64_t asked;   /* likewise for any other call, which may be part of the clean-up */
    uintptr_t handle;
    uintptr_t parent_handle; /* of what it was made from, which it may keep alive */
    uint64_t parent_number;
    uint64_t bytes;
    uintptr_t view;    /* the latest sub-buffer or image that was made from it */
    uint64_t commands; /* of a queue or a command buffer; of an event, its place in its queue */
    uint64_t ended;    /* how many of a queue's commands are known to have */
    uint32_t newest;   /* its latest further reference */
    uint32_t links;    /* the first of what a kernel or a command buffer uses */
    uint32_t callbacks;
    /* The oldest retain that a release has undone: one more than its site, and the return address
     * of that release. */
    uint32_t retained_at;
    uintptr_t released_by;
    uint16_t release_site;  /* of the call that gives up its last reference */
    bool is_being_released; /* by a call that has not returned, and may fail */
    bool is_lent; /* a query or a callback gave it to the program, which may use it unowned */
    bool was_built;
    bool out_of_order;      /* a queue, or an event whose end says nothing of earlier commands */
    bool is_unset, awaited; /* a user event */
} Reference;

typedef struct {
    _Atomic uint64_t count;
    uint64_t first, last; /* the record's `ticks` at its first and its latest call */
} SeriesCount;

typedef struct {
    int64_t pid;
    int32_t ancestors[4];      /* the parent first; 0 where unknown */
    char command[RECORD_PATH]; /* as in /proc/PID/cmdline */
    char program[RECORD_PATH]; /* its executable */
    char rank[RECORD_TEXT];    /* in an MPI job; otherwise empty */
    Identity identity;
    char heap_problem[RECORD_TEXT];
    char device_problem[RECORD_TEXT];
    char iteration_name[RECORD_TEXT]; /* what its first mark gave */
    bool uses_opencl;                 /* otherwise it has a record since its heap is large */
    bool sees_heap;
    bool searched;     /* for lost blocks */
    int log_error;     /* errno, where the log is cut short */
    bool log_has_gaps; /* since the process had no descriptor free */

    int64_t began_ns;
    HeapParts first_heap; /* before the first call */
    HeapParts heap;       /* lately */
    int64_t device;       /* likewise, or NOT_SAMPLED */
    ProcessEnd ending;

    SeriesCount calls[SERIES];
    _Atomic uint64_t ticks; /* the calls that may mark a loop */
    /* Work is a mark, or a call that creates an object or enqueues a command other than an unmap or
     * a free. What is released after the last work is the program's clean-up. */
    _Atomic uint64_t work;
    _Atomic uint64_t rounds; /* commands and marks */
    _Atomic uint64_t launches;

    /* Of the application's successful calls. A driver's calls to itself are left out. */
    uint64_t changes[OBJECT_TYPES][CHANGES];
    int64_t holdings[HOLDINGS];
    bool gaps[GAPS];
    char uncounted_extension[RECORD_TEXT];

    uint32_t site_count;
    uint32_t reference_count;
    ObjectSite sites[OBJECT_SITES];
    Reference references[]; /* the file grows with them, up to MOST_REFERENCES */
} Record;

static inline int64_t record_references(const Record *record, ObjectType type)
{
    const uint64_t *changes = record->changes[type];
    return (int64_t)(changes[CHANGE_CREATED] + changes[CHANGE_RETAINED] - changes[CHANGE_RELEASED]);
}

#endif
