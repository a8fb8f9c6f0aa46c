/* Runs the watched command, passes signals on to it, and ends it when the watch is over. */
#ifndef COLLECT_WATCH_CHILD_H
#define COLLECT_WATCH_CHILD_H

#include "base/error.h"
#include "model/result.h"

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

#endif
