/* One scenario on one device. */
#ifndef COLLECT_RUN_TASK_H
#define COLLECT_RUN_TASK_H

#include "collect/run/plan.h"
#include "host/session.h"

typedef enum { TASK_WAITING, TASK_MEASURING, TASK_TRACING, TASK_DONE } TaskState;

typedef struct {
    const Options *options;
    const FoundDriver *found;
    const Device *device;
    const Scenario *scenario;
    const char *run_dir;
    char *stem;          /* its files in the run directory, without an extension */
    Result *result;      /* the task's own until it is done; the run holds a copy */
    bool awaits_end;     /* an earlier measurement found a leak that may be a cache */
    double seconds_used; /* by that one */
    TaskState state;
    _Atomic guint iteration; /* for the progress line */
} Task;

/* One without a scenario. */
Job device_job(JobKind kind, const FoundDriver *found, const Device *device,
               const Options *options);

/* The job that measures it. */
Job task_job(const Task *task);

/* Puts the library that sees each OpenCL call in front of the loader. */
void job_follow_calls(Job *job);

/* Makes a worker's sandbox, and has a program start in it. */
Sandbox *task_sandbox(const Task *task, Job *job, GError **error);

/* programs.c, for a scenario that is a program. */

/* Concludes the result, and returns false, where the file is nothing to preload a worker into. */
bool program_check_file(const Task *task);
void program_prepare(const Task *task, Job *job, Sandbox *sandbox);
/* Makes the ending that of an unsupported scenario where the program skips or cannot be repeated.
 */
void program_check_ending(const Task *task, Session *session, const char *log);

/* Runs the first worker and judges its samples. False means that writing failed, or that the
 * machine made the worker fail. */
bool task_measure(Task *task, GError **error);

/* Whether a longer measurement, for which there is time, could show the leak to be a cache. */
bool task_may_be_cache(const Task *task);

/* Whether a second worker could add stacks or reference counts to the result. */
bool task_wants_evidence(const Task *task);

/* Gives the result the account that the worker has kept in `records` so far. */
void task_read_account(const Task *task, const Session *session, const char *records);

/* Runs the second worker. Whatever goes wrong there ends up in the result's stacks_note. */
void task_gather_evidence(Task *task);

#endif
