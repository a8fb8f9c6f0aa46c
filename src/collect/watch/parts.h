/* What the files of this folder share. */
#ifndef COLLECT_WATCH_PARTS_H
#define COLLECT_WATCH_PARTS_H

#include "collect/account/account.h"
#include "collect/watch/watch.h"
#include "host/process.h"
#include "model/samples.h"

/* child.c: runs the command, passes signals on to it, and ends it when the watch is over. */

typedef struct {
    int status;           /* the command's wait status; -1 while it runs */
    GHashTable *statuses; /* that of each process that it has left behind, by pid */
    bool has_processes;   /* the command, or one that it has started, still runs */
    /* STOP_EXITED, unless a limit or a signal has ended the watch. Any thread may read it. */
    _Atomic StopReason stop_reason;

    pid_t pid, clleak, keeper;
    int reports; /* from the keeper: one Started, and then an Ended for each of its children */
    const WatchOrder *order;
    sigset_t handled, former_mask;
    gint64 deadline; /* for next_signal; 0 for none */
    int next_signal;
} Child;

/* From here to child_free, signals to clleak are the command's. No other thread may be running. */
Child *child_start(const WatchOrder *order, const Sandbox *sandbox, GError **error);
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

/* Waits a moment for something to happen, and deals with it. Once no process is left, SIGINT and
 * SIGTERM are clleak's own again, and set interrupted(). */
void child_attend(Child *child);
/* Begins to end the command and all that it has started. */
void child_stop(Child *child, StopReason reason);
/* The pid_t of each of those. */
GArray *child_list_processes(const Child *child);

/* environment.c: the user's own environment, with the preloaded library and the layer added. */

/* The sandbox's caches are not used. Without a driver, the command sees those that it would see
 * anyway. */
Sandbox *environment_prepare(const WatchOrder *order, const FoundDriver *driver, GError **error);

/* outside.c: what /proc tells about another process. A timeline is an array of WatchRow. */

/* Sets the time, and resident and writable memory. False where the process has ended. */
bool outside_read(pid_t pid, WatchRow *row);
/* Adds descriptors, threads and mappings, as far as they may be read. */
void outside_read_counts(pid_t pid, WatchRow *row);
/* Rows lie further apart the longer a timeline is. */
bool timeline_is_due(const GArray *timeline, int64_t now_ns);

/* naming.c: what a result is called, and which of the run's drivers it belongs to. */

/* Adds the driver to the run where it is new. `chosen` is the one that the program was given, or
 * NULL. Without that, a process that made no context has none. */
const Driver *name_driver(const Identity *identity, const FoundDriver *chosen, Run *run);
/* Gives the result its driver and its device, which the run gets too where they are new. */
void name_device(Result *result, const Identity *identity, const FoundDriver *chosen, Run *run);
/* Gives the result a name that is free in the run, and the path of its samples. */
void name_result(Result *result, const Run *run);

/* curves.c: a process's rows as a table of samples. */

#define NO_LOOP IN_APPLICATION

/* Row N is the state before the call that follows N calls of `marker`. Without a loop, the whole
 * process is one iteration. References count from 0 in row 0, so that set-up shows as one-time. */
Samples *curves_of_loop(const Process *process, SeriesId marker);
/* The rows from that time on, by the seconds since. */
Samples *curves_of_timeline(const GArray *timeline, int64_t from_ns);
/* Replaces the result's file at once, since `report` may be reading it. */
bool curves_write(const Samples *samples, const Run *run, const Result *result, GError **error);

/* result.c: from what a process has left to its result. */

/* It has no name yet. `arguments` are those of the process. */
Result *watched_result(char **command, char **arguments, pid_t pid);

/* Each fills and judges such a result, and returns its samples. `per` is the call that the user
 * named, or NO_LOOP. */
Samples *assess_calls(Result *result, const Process *process, CallId per);
/* For a process that never called OpenCL. */
Samples *assess_parent(Result *result, const Process *process);
/* What /proc showed after the last call, apart from the heap. NULL where that time was short. */
Samples *assess_idle_time(Result *result, const Process *process);
/* Judges the samples of a timeline that is so many seconds long. */
void assess_from_outside(Result *result, const Samples *samples, double seconds);

/* Notes what the process itself recorded: its exit status, or a crash. */
void ending_from_record(Result *result, const Process *process);
/* Adds what only a parent learns, once the command has ended. `is_last` is whether no process of
 * the command's ended later. */
void ending_from_command(Result *result, const Child *child, bool is_last);

/* One run of the command. watch.c follows it while gatherer.c, on a thread of its own, turns its
 * records into results: each process as it ends, and now and then those that still run. */
typedef struct {
    const WatchOrder *order;
    const FoundDriver *driver; /* or NULL */
    Run *run;                  /* the gatherer's until it has gathered */
    const char *records;       /* their directory */
    Child *child;

    GMutex lock;
    GHashTable *timelines; /* by stem, under that lock */
    GAsyncQueue *ending;   /* an item tells the gatherer to take all that is there, and end */
    atomic_bool has_seen_calls, has_gathered;
    bool was_interrupted;
    bool lost_samples; /* they could not be stored */

    Result *last_ended;    /* the gatherer's own, as are the next two */
    GHashTable *parents;   /* the pids of those that have started a process with a result */
    GHashTable *snapshots; /* by stem: a GPtrArray that borrows the results of a running process */
} Watch;

/* The function of the gatherer's thread, whose data is the Watch. */
gpointer gather_until_end(gpointer data);
/* Once that has ended, completes the results from `first` on with how the command ended. */
void gather_endings(const Watch *watch, guint first);

#endif
