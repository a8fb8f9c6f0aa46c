/* Reads the report of valgrind's memcheck, LeakSanitizer or AddressSanitizer, which may have been
 * through an e-mail, a CI page or an issue tracker. */
#ifndef STORE_LEAK_REPORT_H
#define STORE_LEAK_REPORT_H

#include "model/leak_report.h"
#include "util/util.h"

bool leak_report_has_records(GBytes *bytes);
/* Takes any bytes. Fails, as bad input, only where none of them are either tool's. */
LeakReport *leak_report_parse(const char *text, size_t size, GError **error);
/* `path` may be "-". */
LeakReport *leak_report_read(const char *path, GError **error);

#endif
