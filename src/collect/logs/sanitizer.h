/* Reads the reports of LeakSanitizer and AddressSanitizer, as gcc's and clang's write them. */
#ifndef COLLECT_LOGS_SANITIZER_H
#define COLLECT_LOGS_SANITIZER_H

#include "base/error.h"
#include "model/leak_log.h"

bool sanitizer_wrote(const char *text, size_t size);

/* A direct leak is definitely lost, and an indirect one indirectly lost. */
LeakLog *sanitizer_parse(const char *text, size_t size, GError **error);

#endif
