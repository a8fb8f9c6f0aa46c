/* From a process's ledger of references to the lines of its code that hold them. */
#ifndef COLLECT_WATCH_HOLDERS_H
#define COLLECT_WATCH_HOLDERS_H

#include "collect/watch/process.h"
#include "model/result.h"

/* Fills the watched result's holders. Its metrics say which types leak. */
void holders_find(const Process *process, CallId marker, Result *result);

/* "app.c:42", or as much as is known of the frame. */
char *holder_line(const Frame *frame);

#endif
