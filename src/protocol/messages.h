/* What clleak and a worker say to each other, over two pipes. Both come from one build.
 *
 * The worker reads a Job. For JOB_MEASURE it loads and sets up, sends row 0 and pauses; each Order
 * then takes it to the next pause, until one tells it to finish. */
#ifndef PROTOCOL_MESSAGES_H
#define PROTOCOL_MESSAGES_H

#include "protocol/account.h"
#include "protocol/metric.h"
#include "protocol/phase.h"
#include "protocol/screening.h"

#include <limits.h>
#include <signal.h>
#include <stddef.h>

#define PROGRAM_LIBRARY "lib/clleak/libclleak-program.so"

enum { MESSAGES_FD = 3, ORDERS_FD = 4 };

/* Asks a thread for its backtrace. */
#define BACKTRACE_SIGNAL (SIGRTMAX - 1)

typedef enum {
    JOB_SURVEY,   /* what is this driver? */
    JOB_DESCRIBE, /* what is this scenario? */
    JOB_MEASURE,
    JOB_SCREEN, /* see screening.h */
} JobKind;

typedef struct {
    JobKind kind;
    bool direct; /* the library is a vendor's own libOpenCL.so */
    bool fresh_context;
    bool bind_now; /* for JOB_DESCRIBE: refuse a module with undefined symbols */
    uint32_t device;
    bool listed_by_nvml; /* a worker was, while it held a context */
    bool traces_blocks;  /* the account covers the heap too */
    int64_t max_memory;
    char library[PATH_MAX];
    char module[PATH_MAX];
    char disk_dir[PATH_MAX];
    char front[PATH_MAX];   /* FRONT_LIBRARY, for a worker whose calls are followed */
    char records[PATH_MAX]; /* the directory for its account, where it keeps one */
    char input[64];         /* the standard input of each round of a program */
} Job;

typedef enum { ORDER_ITERATE, ORDER_FINISH } OrderKind;

typedef struct {
    OrderKind kind;
    uint64_t until;      /* the last iteration to run */
    int64_t deadline_ns; /* on CLOCK_MONOTONIC, after which none starts; 0 for never */
} Order;

typedef enum { PAUSE_DONE, PAUSE_DEADLINE, PAUSE_MEMORY } Pause;

/* Each has a text and a number. */
typedef enum {
    /* Of the driver. */
    FACT_FAMILY,
    FACT_VENDOR,
    FACT_PLATFORM_VERSION,
    FACT_LIBRARY,
    FACT_LOADER, /* not sent for a vendor's own libOpenCL.so */
    FACT_JEMALLOC,
    FACT_ENTRY_POINT, /* "CALL MODULE", offset */
    FACT_LISTED_BY_NVML,
    FACT_DEVICE, /* name; the facts that follow are this device's */
    FACT_DEVICE_VENDOR,
    FACT_DEVICE_TYPE,
    FACT_DEVICE_VERSION,
    FACT_DRIVER_VERSION,
    FACT_PCI_ADDRESS,
    /* Of the scenario. */
    FACT_SUMMARY,
    FACT_PER,
    FACT_CALLS,
    FACT_CASES,
    FACT_CASE_BEGUN,
    FACT_CASE_ENDED, /* what was done to freed memory; empty for nothing */
    /* Of a program. The first three are of one round. */
    FACT_EXIT_STATUS,
    FACT_CALL_COUNT,
    FACT_HEAP_LEFT,  /* bytes */
    FACT_UNRELEASED, /* an object type, and the references to it in all rounds so far */
    /* Of the measurement. */
    FACT_NO_DEVICE_MEMORY, /* why */
    FACT_EXHAUSTED,        /* the MetricId of what the process can get no more of */
    FACT_REFUSED,          /* why nothing can be measured */
    FACT_UNSUPPORTED,
    FACT_FAILED, /* the call or the broken expectation, OpenCL's error code or 0 */
} Fact;

typedef enum {
    MESSAGE_PHASE,
    MESSAGE_SAMPLE,
    MESSAGE_PAUSED,
    MESSAGE_FACT,
    MESSAGE_BACKTRACE,
    MESSAGE_SITE,
    MESSAGE_CAPABILITIES,
    MESSAGE_SCREENING,
} MessageType;

enum { LONGEST_FACT = 3072 };

/* Only the first `size` bytes are sent, in one write, so threads cannot interleave. */
typedef struct {
    MessageType type;
    uint32_t size;
    union {
        struct {
            Phase phase;  /* the one that begins */
            int64_t heap; /* less what measuring has allocated */
        } phase;
        Sample sample;
        Pause pause;
        GrowingSite site;
        Capabilities capabilities;
        Screening screening;
        struct {
            Fact fact;
            int64_t number;
            char text[LONGEST_FACT];
        } fact;
        struct {
            int signal;     /* 0 for a call of exit */
            int32_t status; /* of that call */
            CallId place;   /* of the thread, where calls are followed */
            uint32_t depth;
            uint64_t addresses[DEEPEST_BACKTRACE]; /* each inside its instruction */
        } backtrace;
    };
} Message;

_Static_assert(sizeof(Message) <= PIPE_BUF, "a message must be written atomically");

#endif
