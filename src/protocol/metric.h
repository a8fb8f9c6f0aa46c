/* The table of metrics, and the record that carries one reading of them. */
#ifndef PROTOCOL_METRIC_H
#define PROTOCOL_METRIC_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    METRIC_HEAP,
    METRIC_RSS,
    METRIC_MAPPED,
    METRIC_FDS,
    METRIC_THREADS,
    METRIC_MAPPINGS,
    METRIC_DISK,
    METRIC_DEVICE,
    /* Stored for reference, not fitted. */
    METRIC_TIME,
    METRIC_JEMALLOC_ACTIVE,
    METRIC_JEMALLOC_RESIDENT,
    METRIC_JEMALLOC_MAPPED,
    METRIC_JEMALLOC_RETAINED,
    /* Fitted. A new one goes just before METRIC_HEAP_APPLICATION, so that no column of a scenario's
       CSV moves. */
    METRIC_UNNAMED,
    METRIC_CHILDREN,
    METRIC_CHILD_RSS,
    /* The two parts of a watched program's heap, by where a block was allocated. */
    METRIC_HEAP_APPLICATION,
    METRIC_HEAP_DRIVER,
    METRIC_REGIONS,  /* OBJECT_REGION's count; a driver need not keep anything for one */
    METRIC_WRITABLE, /* of a process that is seen from outside */
} MetricId;

enum {
    METRICS = METRIC_HEAP_APPLICATION, /* those of a Sample */
    METRIC_ROWS = METRIC_WRITABLE + 1,
};

typedef enum { UNIT_BYTES, UNIT_COUNT, UNIT_NANOSECONDS, UNIT_UNKNOWN } Unit;

typedef struct {
    const char *name; /* the CSV column and the JSON key */
    const char *noun; /* "open file descriptors" */
    Unit unit;
    bool fitted;
    bool informational;     /* reported, but never the result's verdict */
    bool capped;            /* --max-memory applies to it */
    bool cost_repeats_heap; /* a comparison shows the heap's one-time cost in place of its own */
    bool always_drawn;      /* plots show it even where it does not leak */
    /* Of several leaks, the lowest rank names the result. A forgotten thread or descriptor drags
     * memory with it, and a forgotten OpenCL object, which has no row, comes before them all. */
    unsigned rank;
    double largest_page; /* where it moves by whole pages */
    double usual_limit;  /* for a count: what Linux allows a process by default */
} MetricInfo;

extern const MetricInfo metric_table[METRIC_ROWS];

/* NULL for a name that is not in the table. */
const MetricInfo *metric_info(const char *name);

#define NOT_SAMPLED INT64_MIN

typedef struct {
    uint64_t iteration;
    int64_t value[METRICS];
} Sample;

#endif
