/* One worker process, from clleak's side. It dies with the thread that started it. */
#ifndef HOST_WORKER_H
#define HOST_WORKER_H

#include "common/protocol.h"
#include "host/sandbox.h"

typedef struct Worker Worker;

/* What it prints is appended to `log`; NULL discards it. */
Worker *worker_start(const Job *job, const Sandbox *sandbox, const char *log, GError **error);

/* Kills it and its children. One that cannot be killed is left behind after a short wait. */
void worker_free(Worker *worker);

/* Whether a worker that was left behind on the job's device is still there. */
bool worker_is_stuck(const Job *job);

typedef enum { HEARD_MESSAGE, HEARD_NOTHING, HEARD_EXIT } Heard;

/* Waits a tenth of a second at most. The exit is heard after every message. */
Heard worker_listen(Worker *worker, Message *message);

/* As from waitpid, after HEARD_EXIT. */
int worker_status(const Worker *worker);

void worker_order(const Worker *worker, Order order);
void worker_send(const Worker *worker, const void *data, size_t size);

/* Makes each thread send a backtrace, the main one first. Returns how many were asked. */
unsigned worker_ask_backtraces(const Worker *worker);

/* Empty and 0 once it has gone. */
char *worker_maps(const Worker *worker);
int64_t worker_rss(const Worker *worker);

#endif
