/* What a watched process leaves for clleak, in the directory that WATCH_DIR_VARIABLE names:
 *
 *     STEM.record  a Record, mapped, so that it is up to date however the process ends. The mapping
 *                  holds a lock on the file, by which clleak knows that the process still runs.
 *     STEM.log     the entries of record_log.h.
 *     STEM.maps    a recent copy of its /proc/PID/maps.
 */
#ifndef COMMON_RECORD_H
#define COMMON_RECORD_H

#include "common/record_log.h"

#include <signal.h>

#define PRELOAD_LIBRARY "lib/clleak/libclleak-preload.so"
#define LAYER_LIBRARY "lib/clleak/libclleak-layer.so"

#define WATCH_DIR_VARIABLE "CLLEAK_WATCH_DIR"
#define PER_VARIABLE "CLLEAK_WATCH_PER"         /* the only call to sample at */
#define DEVICES_VARIABLE "CLLEAK_WATCH_DEVICES" /* in hexadecimal, a bit for each to show */
#define NO_STACKS_VARIABLE "CLLEAK_WATCH_NO_STACKS"

#define RECORD_SUFFIX ".record"
#define LOG_SUFFIX ".log"
#define MAPS_SUFFIX ".maps"
/* Left by a process that had a loader, and ended without a call. */
#define IDLE_LOADER_FILE "idle-loader"
/* An Unrecorded, which clleak makes beforehand, so that writing to it needs no room on the disk. */
#define UNRECORDED_FILE "unrecorded"

#define FAULT_SIGNALS SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS

enum { MOST_DEVICES = 64, OBJECT_SITES = 16384, PHASE_STOCKS = 4096, RECORD_PATH = 4096 };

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

typedef struct {
    bool exited; /* by exit() or from main */
    int status;
    int signal; /* the first that a fault or abort() raised */
    CallId place;
    Trace trace;
    int64_t heap;
} ProcessEnd;

typedef struct {
    int64_t count;
    int64_t bytes;
    int64_t in_use; /* those that have been used since their site last took one */
} Stock;

/* Work is a call that creates an object, or enqueues a command other than an unmap or a free. What
 * is released after the last work is the program's clean-up. */
typedef struct {
    Stock now;
    Stock released;          /* since the work below */
    uint64_t released_after; /* the record's `work` at the latest release */
} StockAccount;

static inline Stock stock_at_last_work(const StockAccount *account, uint64_t work)
{
    const Stock now = account->now, since = account->released;
    if (account->released_after != work)
        return now;
    return (Stock){now.count + since.count, now.bytes + since.bytes, now.in_use + since.in_use};
}

/* A stack that takes references of one type. The age of one is how many more the site has taken
 * since. model/origin.h says what each count means. */
typedef struct {
    CallId call;
    ObjectType type;
    StockAccount stock;
    uint64_t calls, rounds, revisited, longest_reach, longest_life, shared, distinct;
    uint64_t last_work;  /* the record's `work` at its latest call */
    uint64_t last_use;   /* and at the latest use of one of them */
    uint64_t progress;   /* the launches and marks that there had been at its latest call */
    uintptr_t last_user; /* the return address of the latest call that was given one of them */
} ObjectSite;

/* What a site took in one of the phases that the program names. */
typedef struct {
    uint32_t site;
    uint32_t phase;
    StockAccount stock;
} PhaseStock;

typedef struct {
    int64_t pid;
    int32_t ancestors[4];      /* the parent first; 0 where unknown */
    char command[RECORD_PATH]; /* as in /proc/PID/cmdline */
    char program[RECORD_PATH]; /* its executable */
    Identity identity;
    char heap_problem[RECORD_TEXT];
    char device_problem[RECORD_TEXT];
    char iteration_name[RECORD_TEXT]; /* what its first mark gave */
    bool no_stacks;
    bool uses_opencl; /* otherwise it has a record since its heap is large */
    int log_error;    /* errno, where the log is cut short */

    int64_t began_ns;
    WatchRow start; /* before the first call */
    HeapParts heap; /* lately */
    int64_t device; /* likewise, or NOT_SAMPLED */
    ProcessEnd ending;

    _Atomic uint64_t calls[SERIES];
    _Atomic uint64_t work;
    _Atomic uint64_t launches;
    _Atomic uint64_t new_code; /* launches and builds of a kind that had not been made before */
    CallCounts counts;

    uint32_t site_count;
    uint32_t phase_stock_count;
    ObjectSite sites[OBJECT_SITES];
    PhaseStock phase_stocks[PHASE_STOCKS];
} Record;

#endif
