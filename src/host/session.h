/* A worker under supervision: where it has got to, and how it ended. */
#ifndef HOST_SESSION_H
#define HOST_SESSION_H

#include "host/symbols.h"
#include "host/worker.h"
#include "model/run.h"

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
    int64_t max_memory, first_rss;
} Session;

/* Fills in the job's disk_dir. The sandbox must outlive the session. */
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

#endif
