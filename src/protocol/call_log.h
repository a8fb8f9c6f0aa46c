/* The file in which the layer records a process's calls with their arguments, for `reduce`. It is
 * DIR/PID, where CALL_LOG_VARIABLE names DIR. Each call has a record before it and one after it. */
#ifndef PROTOCOL_CALL_LOG_H
#define PROTOCOL_CALL_LOG_H

#include "protocol/sequence.h"

#define CALL_LOG_VARIABLE "CLLEAK_CALL_LOG"

enum { LARGEST_CALL_LOG = 64 << 20 }; /* later calls are left out */

/* Its items and then its bytes follow it, and its values count from their start. In place of a
 * Handle stands the object's address; so it does for any memory. */
typedef struct {
    CallId call;   /* its arguments are those of its core call */
    bool is_after; /* it then has only the arguments that the call has filled */
    bool failed;
    int32_t thread;
    uint32_t item_count, byte_count;
    uint64_t result;
    Value arguments[MOST_PARAMETERS];
} LoggedCall;

#endif
