/* What a watched process leaves for clleak, in the directory that WATCH_DIR_VARIABLE names:
 *
 *     STEM.record  a Record, mapped, so that it is up to date however the process ends. The mapping
 *                  holds a lock on the file, by which clleak knows that the process still runs.
 *     STEM.rows    a WatchRow for each sample.
 *     STEM.maps    a recent copy of its /proc/PID/maps.
 */
#ifndef COMMON_RECORD_H
#define COMMON_RECORD_H

#include "common/account.h"
#include "common/metric.h"

#include <signal.h>

#define PRELOAD_LIBRARY "lib/clleak/libclleak-preload.so"
#define LAYER_LIBRARY "lib/clleak/libclleak-layer.so"

#define WATCH_DIR_VARIABLE "CLLEAK_WATCH_DIR"
#define PER_VARIABLE "CLLEAK_WATCH_PER"         /* the only call to sample at */
#define DEVICES_VARIABLE "CLLEAK_WATCH_DEVICES" /* in hexadecimal, a bit for each to show */
#define NO_STACKS_VARIABLE "CLLEAK_WATCH_NO_STACKS"

#define RECORD_SUFFIX ".record"
#define ROWS_SUFFIX ".rows"
#define MAPS_SUFFIX ".maps"
/* A link to the loader of a process that ended without a call through the layer. */
#define IDLE_LOADER_FILE "idle-loader"
/* Left by the layer in a process that lacks the preloaded library. */
#define UNOBSERVED_FILE "unobserved"

#define FAULT_SIGNALS SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS

enum { MOST_DEVICES = 64, SITES = 4096, RECORD_PATH = 4096 };

/* The state just before a call. */
typedef struct {
    CallId call;
    uint32_t stack; /* a hash of the one that makes the call */
    Sample sample;  /* its iteration is how often that call has been made before */
    int64_t time_ns;
    int64_t driver_heap; /* the part of the heap that was allocated inside the driver */
    int64_t held[OBJECT_TYPES];
    bool backlog;
} WatchRow;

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
    int64_t pid;
    char command[RECORD_PATH]; /* as in /proc/PID/cmdline */
    Identity identity;
    char heap_problem[RECORD_TEXT];
    char device_problem[RECORD_TEXT];
    bool no_stacks;

    WatchRow start; /* before the first call */
    int64_t drained_ns;
    ProcessEnd ending;

    _Atomic uint64_t calls[CALL_IDS];
    CallCounts counts;

    uint64_t calls_at[CHECKPOINTS][CALL_IDS];
    Site references[SITES];
    Site blocks[SITES];
} Record;

#endif
