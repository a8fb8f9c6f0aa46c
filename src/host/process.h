/* Starts and supervises the processes that are measured. */
#ifndef HOST_PROCESS_H
#define HOST_PROCESS_H

#include "host/drivers.h"
#include "protocol/messages.h"
#include "protocol/metric.h"

#include <sys/types.h>

/* sandbox.c: the surroundings of one measured process: one driver, an empty kernel cache, and a
 * temporary directory of its own. */

typedef struct {
    char *dir;           /* private; removed by sandbox_free */
    char *disk_dir;      /* holds the caches and temporary files: the disk metric */
    char **env;          /* the whole environment for the process */
    char **command;      /* NULL, or the program that the worker is preloaded into */
    char *directory;     /* where that starts */
    GArray *descriptors; /* int, of preloaded libraries */
} Sandbox;

/* `settings` are the user's NAME=VALUE, or NULL. With `found` NULL no driver is chosen. */
Sandbox *sandbox_new(const FoundDriver *found, char *const *settings, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* LD_PRELOAD and its like cannot quote a space or a colon, so such a path goes by a descriptor. */
char *sandbox_listable_path(Sandbox *sandbox, const char *library);
/* Puts these libraries, ended by NULL, and then a space before the user's LD_PRELOAD. */
void sandbox_preload(Sandbox *sandbox, const char *const *libraries);

/* This process's environment with the user's NAME=VALUE applied. */
char **environment_with(char *const *settings);

/* worker.c: a worker's process and its pipes. It dies with the thread that started it. */

typedef struct {
    pid_t pid;
    GQuark device;
    bool exited;
    int status; /* as from waitpid, once it has exited */
    int messages;
    int orders;
    int log;
    bool streaming; /* the last message was a sample */
    size_t start, end;
    char buffer[64 * 1024];
} Worker;

/* Starts it on the job. Its output is added to the file `log`, or dropped where that is NULL. */
Worker *worker_start(const Job *job, const Sandbox *sandbox, const char *log, GError **error);
void worker_free(Worker *worker);

typedef enum { HEARD_MESSAGE, HEARD_NOTHING, HEARD_EXIT } Heard;

/* Waits a tenth of a second at most. The exit is heard after every message. */
Heard worker_listen(Worker *worker, Message *message);

/* Makes each thread send a backtrace, the main one first. Returns how many were asked. */
unsigned worker_ask_backtraces(const Worker *worker);

void worker_send(const Worker *worker, const void *data, size_t size);

/* Whether a worker that could not be killed is still there on the job's device. */
bool worker_is_stuck(const Job *job);

/* session.c: a worker under supervision: where it has got to, and how it ended. */

typedef enum {
    ENDING_NONE, /* still running */
    ENDING_NORMAL,
    ENDING_MEMORY, /* killed for outgrowing its limit in the middle of a step */
    ENDING_INTERRUPTED,
    ENDING_REFUSED,     /* see `reason` */
    ENDING_UNSUPPORTED, /* see `reason` */
    ENDING_FAILED,      /* see `verdict` and `failure` */
} Ending;

typedef struct {
    Ending ending;
    char *reason;
    Verdict verdict;
    Failure *failure;
    bool exhausted[METRICS]; /* what it could get no more of when it failed */

    Phase phase;
    int64_t heap_entering[PHASE_EXIT + 1]; /* NOT_SAMPLED for a phase that it did not reach */
    uint64_t iteration;                    /* the last one sampled */
    const GPtrArray *entry_points; /* EntryPoint, to name the call in a backtrace; optional */

    Worker *worker; /* NULL once it has ended */
    JobKind kind;
    Message message;
    gint64 timeout_us;
    gint64 sleep_timeout_us; /* a shorter one for a worker that uses no processor time, or 0 */
    int64_t max_memory, first_rss;
} Session;

/* Fills in the job's disk_dir. The sandbox must outlive the session. What the worker prints is
 * appended to `log`; NULL discards it. */
Session *session_start(Job *job, const Sandbox *sandbox, const Options *options, const char *log,
                       GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* The next message, valid until the one after it; NULL when the worker has ended. */
const Message *session_next(Session *session);

/* For what the running worker has loaded now. */
Symbols *session_symbols(const Session *session);

/* Records a failure at the current phase and iteration, unless there has been one before. Takes
 * the cause. Returns the failure where it is the first. */
Failure *session_fail(Session *session, Verdict verdict, char *cause);

/* Fails where the worker failed, and the machine's limits or its TMPDIR may be why. */
bool session_check_machine(const Session *session, const Sandbox *sandbox, GError **error);

/* Why it did not end normally, as a clause; NULL where it did. */
const char *session_problem(const Session *session);

/* interrupt.c: SIGINT, SIGTERM and SIGHUP as a flag, so that a measurement ends in good order. */

/* After this, such a signal sets the flag. */
void interrupt_catch(void);

/* Whether the flag is set, or the time is up. */
bool interrupted(void);

/* The time is up from this monotonic time on, in microseconds. 0 takes the limit away. */
void interrupt_at(gint64 time);
bool time_is_up(void);

/* Sets the flag, which stops every worker. */
void interrupt_now(void);

/* Clears the flag, so that work can follow which another signal may stop. */
void interrupt_forget(void);

/* leftovers.c: what a worker leaves on the machine: processes that left its group, and System V
 * segments. */

/* From now on a worker's descendants become children of the main thread when their parents end. */
void leftovers_adopt(void);

/* For the main thread, while it has started no child itself. The first reaps those that have ended,
 * and returns whether any is left. The second also kills the rest, says so, and adopts no more. */
bool leftovers_reap(void);
void leftovers_kill(void);

/* Before the worker is reaped, while its pid is still its own. */
void leftovers_remove_segments(pid_t worker);

/* limits.c: the machine's limits, and those of a measurement where the user gives none. */

/* The lowest memory limit from the groups in a /proc/PID/cgroup up to the root, or G_MAXUINT64. */
guint64 cgroup_limit(const char *membership, const char *mount);

/* The machine's memory in bytes, or less where this process's control group has a limit. */
guint64 usable_memory(void);

/* Fills in the time, the timeout, the memory limit and the number of jobs where they are 0. */
void limits_apply(Options *options);

#define PROCESS_LIMIT                                                                              \
    "the limit on processes or address space has been reached (see ulimit -u, ulimit -v and the "  \
    "cgroup's pids.max)"

/* Fails as STATUS_UNABLE where this folder in TMPDIR is full, or no code can be loaded from it. */
bool trouble_check_temp_dir(const char *dir, GError **error);

#endif
