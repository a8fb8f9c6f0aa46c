/* Reads valgrind's or a sanitizer's report, whichever it is. */
#ifndef COLLECT_LOGS_LEAK_REPORT_H
#define COLLECT_LOGS_LEAK_REPORT_H

#include "base/error.h"
#include "model/leak_log.h"

bool leak_report_has_records(GBytes *log);
/* Takes any bytes. Fails, as bad input, only where none of them are either tool's. */
LeakLog *leak_report_parse(const char *text, size_t size, GError **error);
/* `path` may be "-". */
LeakLog *leak_report_read(const char *path, GError **error);

#endif
