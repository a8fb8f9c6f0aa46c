/* Measures an unmodified application: the whole of `clleak watch` but for its output. */
#ifndef COLLECT_WATCH_WATCH_H
#define COLLECT_WATCH_WATCH_H

#include "model/run.h"
#include "protocol/calls.h"
#include "util/util.h"

typedef struct {
    char **command;
    const Options *options;
    CallId per;         /* IN_APPLICATION leaves the choice to clleak */
    const char *output; /* as store_create takes it */
    bool stdout_to_stderr;
    /* Called many times a second, and with NULL at the end. */
    void (*show_status)(const WatchStatus *status);
} WatchOrder;

/* Runs the command, once for each driver that the options choose, and stores a result for each of
 * its processes that calls OpenCL. Fails where none does. The caller stores the finished run, which
 * is not complete where a driver had no turn or samples could not be written. */
Run *watch(const WatchOrder *order, GError **error);

/* Samples a running process from outside, until it ends, the time is up or a signal comes. Takes
 * only the order's options, output and show_status. */
Run *watch_process(const WatchOrder *order, int pid, GError **error);

#endif
