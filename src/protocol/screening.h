/* What clleak and a worker say to each other for JOB_SCREEN. The worker sends the device's
 * Capabilities. It then answers each ScreenOrder with any sites that grow, and a Screening. */
#ifndef PROTOCOL_SCREENING_H
#define PROTOCOL_SCREENING_H

#include "protocol/account.h"
#include "protocol/metric.h"
#include "protocol/sequence.h"

/* In place of a scenario's module, a worker also takes a file with this ending. It holds a
 * ScreenOrder and its sequence, whose stages are the scenario's. */
#define SEQUENCE_MODULE ".sequence"

/* The sequence's bytes, items and steps follow it. */
typedef struct {
    /* Iterations of warm-up, and of the first window. Later windows follow while something grows.
     * With 0 there is one iteration, and nothing is measured. */
    uint32_t window;
    bool all_metrics; /* also those that are slow to read */
    bool traced;      /* blocks are followed to their stacks, and of the metrics only descriptors */
    bool patient;     /* each reading waits until a backlog of commands would have drained */
    size_t step_count, item_count, byte_count;
} ScreenOrder;

static inline size_t screen_order_data_size(const ScreenOrder *order)
{
    return order->byte_count + order->item_count * sizeof(Value) +
           order->step_count * sizeof(CallStep);
}

/* A place whose blocks grew in every window of a traced sequence. */
typedef struct {
    CallId place;
    Trace trace;
} GrowingSite;

/* It points into the data that followed the order. */
static inline Sequence screen_order_sequence(const ScreenOrder *order, char *data)
{
    Value *items = (Value *)(data + order->byte_count);
    return (Sequence){false,
                      order->step_count,
                      order->item_count,
                      order->byte_count,
                      (CallStep *)(items + order->item_count),
                      items,
                      data};
}

typedef struct {
    bool failed; /* a step that should not have, which ended the screening */
    uint32_t failed_step;
    bool grew[METRICS]; /* in every window */
    bool called[CALL_IDS];
    bool succeeded[CALL_IDS];
} Screening;

#endif
