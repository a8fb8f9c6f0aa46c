/* What a reproducer looks for, and for how long. docs/tickets.md states the rules. */
#ifndef PRESENT_TICKET_SETTINGS_H
#define PRESENT_TICKET_SETTINGS_H

#include "model/run.h"

typedef struct {
    const MetricInfo *metric; /* NULL where it looks for a crash, hang or error */
    double least_rate;        /* the slowest growth that counts, per iteration */
    int error_code;           /* what the failed OpenCL call returned, or 0 */
    guint64 iterations;
    unsigned timeout; /* seconds */
    bool fresh_context;
} Settings;

Settings settings_for(const Run *run, const Result *result);

#endif
