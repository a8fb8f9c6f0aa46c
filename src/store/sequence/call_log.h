/* Reads the file of common/call_log.h. */
#ifndef STORE_SEQUENCE_CALL_LOG_H
#define STORE_SEQUENCE_CALL_LOG_H

#include "base/error.h"
#include "model/sequence/recording.h"

/* A file that ends within a record is read up to there. */
Recording *call_log_read(const char *path, GError **error);

#endif
