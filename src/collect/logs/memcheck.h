/* Reads a memcheck log, which may have been through an e-mail, a CI page or an issue tracker. */
#ifndef COLLECT_LOGS_MEMCHECK_H
#define COLLECT_LOGS_MEMCHECK_H

#include "base/error.h"
#include "model/leak_log.h"

/* Takes any bytes. Fails, as bad input, only where none of them are memcheck's. */
LeakLog *memcheck_parse(const char *text, size_t size, GError **error);

#endif
