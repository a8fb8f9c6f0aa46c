/* What the files of this folder share. */
#ifndef COLLECT_WATCH_PARTS_H
#define COLLECT_WATCH_PARTS_H

#include "collect/account/account.h"
#include "collect/watch/watch.h"
#include "host/drivers.h"
#include "host/process.h"
#include "model/samples.h"

#include <sys/types.h>

/* outside.c: what /proc and a GPU's driver tell about another process. */

typedef struct {
    int64_t time_ns;
    int64_t value[METRIC_ROWS];
} OutsideRow;

/* Reads resident and writable memory. False where the process has ended. */
bool outside_read(pid_t pid, OutsideRow *row);

/* Adds descriptors, threads and mappings, as far as they may be read. */
void outside_read_counts(pid_t pid, OutsideRow *row);

/* Adds device memory. Returns NULL, or why there is none. */
const char *outside_read_device(pid_t pid, OutsideRow *row);

/* Whether a timeline of OutsideRow is due another. They lie further apart the longer it is. */
bool outside_row_is_due(const GArray *timeline, int64_t now_ns);

/* child.c: runs the watched command, passes signals on to it, and ends it when the watch is over.
 */

typedef struct Child Child;

typedef struct {
    char **command;
    char **env;
    double seconds; /* 0 for no limit */
    bool stdout_to_stderr;
    const char *temp_dir; /* removed if clleak is killed */
} ChildOptions;

/* From here to child_free, signals to clleak are the command's. No other thread may be running. */
Child *child_start(const ChildOptions *options, GError **error);
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

/* Waits a moment for something to happen, and deals with it. Once no process is left, SIGINT and
 * SIGTERM are clleak's own again, and set interrupted(). */
void child_attend(Child *child);

/* Begins to end the command and all that it has started. */
void child_stop(Child *child, StopReason reason);

bool child_is_running(const Child *child);
/* Whether any process that it started is, or the command itself. */
bool child_has_processes(const Child *child);

/* The pid_t of each of those. */
GArray *child_list_processes(const Child *child);

/* STOP_EXITED, unless the time ran out or a signal ended the watch. Any thread may ask. */
StopReason child_stop_reason(const Child *child);

/* The wait status of the command, or of a process that was left behind. -1 for any other. */
int child_status_of(const Child *child, int64_t pid);
int child_status(const Child *child);

/* child_env.c: the environment of a watched command: the user's own, with the preload and the layer
 * added. */

typedef struct {
    Sandbox *sandbox; /* its caches are not used */
    char *records;    /* the directory that takes them */
    char **env;
    GArray *descriptors; /* int */
} ChildEnv;

/* Without a driver, the command sees those that it would see anyway. */
ChildEnv *child_env_new(const FoundDriver *driver, const Options *options, CallId per,
                        GError **error);
void child_env_free(ChildEnv *child_env);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChildEnv, child_env_free)

/* Why no process left a record. */
const char *child_env_explain_silence(const ChildEnv *child_env);

/* monitor.c: samples the running processes of a watch by the clock, from outside. Thread-safe. */

typedef struct Monitor Monitor;

Monitor *monitor_new(const char *records);
void monitor_free(Monitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

/* Reads each process, and sums them up. One thread at a time. */
WatchStatus monitor_sample(Monitor *monitor);

/* The OutsideRow of a process. */
GArray *monitor_copy_timeline(Monitor *monitor, const char *stem);
void monitor_forget(Monitor *monitor, const char *stem);

/* naming.c: what a watched process's result is called, and which of the run's drivers it belongs
 * to. */

/* Adds the driver to the run where it is new. NULL for a process that made no context, unless it
 * was given a driver. */
const Driver *name_driver(const Identity *identity, const FoundDriver *chosen, Run *run);

/* A result with only its names and its samples' path. Adds its driver and device to the run where
 * they are new. `chosen` is the driver that the program was given, or NULL, as `variant` may be. */
Result *name_result(const Process *process, const char *variant, const FoundDriver *chosen,
                    Run *run);

/* Gives a result a name that is free in the run, and its samples' path. */
void name_by_arguments(Result *result, char *const *arguments, const Run *run);

/* curves.c: a watched process's samples, as a table and as a file. */

#define NO_LOOP IN_APPLICATION

/* Row N is the state before the call that follows N calls of `marker`. Without a loop, the
 * whole process is one iteration. References count from 0 in row 0, so that set-up shows as
 * one-time. */
Samples *curves_of_loop(const Process *process, SeriesId marker);

/* The OutsideRow from that time on, by the seconds since. */
Samples *curves_of_timeline(const GArray *timeline, int64_t from_ns);

/* Replaces the result's file at once, since `report` may be reading it. */
bool curves_write(const Samples *samples, const Run *run, const Result *result, GError **error);

/* assess.c: from what a process left to its result. */

/* Each fills and judges a result that has its names and its Watched, and returns its samples. */

/* `per` is the call that the user named, or NO_LOOP. */
Samples *assess_calls(Result *result, const Process *process, CallId per);

/* For a process that never called OpenCL. */
Samples *assess_parent(Result *result, const Process *process);

/* What /proc showed after the last call, apart from the heap. NULL where that time was short. */
Samples *assess_idle_time(Result *result, const Process *process);

/* ending.c: how a watched process ended. */

/* Notes what the process itself recorded: its exit status, or a crash. */
void ending_from_record(Result *result, const Process *process);

/* Adds what only a parent learns, once the command has ended. `is_last`
 * is whether no process of the command's ended later. */
void ending_from_command(Result *result, const Child *child, bool is_last);

/* "exited with status 3", "was ended by SIGTERM". */
char *ending_describe(int wait_status);

/* gatherer.c: turns the records of one run of the command into results, on a thread of its own:
 * each process as it ends, and now and then those that still run. */

typedef struct Gatherer Gatherer;

typedef struct {
    const WatchOrder *order;
    const FoundDriver *driver; /* or NULL */
    Run *run;                  /* the gatherer's until it is done */
    const char *records;
    Monitor *monitor;
    const Child *child;
} GatherPlan;

Gatherer *gatherer_start(GatherPlan plan);

/* Whether a process has called OpenCL, and whether one that has is still running. */
bool gatherer_has_seen_calls(const Gatherer *gatherer);
bool gatherer_awaits_process(const Gatherer *gatherer);

/* Lets it end once it has taken all that is there. */
void gatherer_wind_up(Gatherer *gatherer);
bool gatherer_is_done(const Gatherer *gatherer);

/* Waits for it, completes the results with how the command ended, and frees it. Returns whether
 * all samples could be stored. */
bool gatherer_finish(Gatherer *gatherer);

#endif
