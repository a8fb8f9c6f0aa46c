#include "protocol/metric.h"

#include <string.h>

enum { KIB = 1024 };

const MetricInfo metric_table[METRIC_ROWS] = {
    [METRIC_HEAP] = {"heap", "live heap", UNIT_BYTES, .fitted = true, .capped = true,
                     .always_drawn = true, .rank = 5},
    [METRIC_RSS] = {"rss", "resident memory", UNIT_BYTES, .fitted = true, .capped = true,
                    .cost_repeats_heap = true, .always_drawn = true, .rank = 9,
                    .largest_page = 64 * KIB},
    [METRIC_MAPPED] = {"mapped", "address space outside the heap", UNIT_BYTES, .fitted = true,
                       .cost_repeats_heap = true, .rank = 7, .largest_page = 64 * KIB},
    [METRIC_FDS] = {"fds", "open file descriptors", UNIT_COUNT, .fitted = true, .rank = 3,
                    .usual_limit = 1024},
    [METRIC_THREADS] = {"threads", "threads", UNIT_COUNT, .fitted = true, .rank = 1},
    [METRIC_MAPPINGS] = {"mappings", "memory mappings", UNIT_COUNT, .fitted = true, .rank = 8,
                         .usual_limit = 65530},
    [METRIC_DISK] = {"disk", "cache and temporary files", UNIT_BYTES, .fitted = true,
                     .informational = true},
    [METRIC_DEVICE] = {"device", "device memory", UNIT_BYTES, .fitted = true, .capped = true,
                       .rank = 4, .largest_page = 2048 * KIB},
    [METRIC_TIME] = {"time_ns", "the iteration's time", .unit = UNIT_NANOSECONDS},
    [METRIC_JEMALLOC_ACTIVE] = {"jemalloc_active", "stats.active", .unit = UNIT_BYTES},
    [METRIC_JEMALLOC_RESIDENT] = {"jemalloc_resident", "stats.resident", .unit = UNIT_BYTES},
    [METRIC_JEMALLOC_MAPPED] = {"jemalloc_mapped", "stats.mapped", .unit = UNIT_BYTES},
    [METRIC_JEMALLOC_RETAINED] = {"jemalloc_retained", "stats.retained", .unit = UNIT_BYTES},
    [METRIC_UNNAMED] = {"unnamed", "shared memory and unnamed files", UNIT_BYTES, .fitted = true,
                        .capped = true, .rank = 6, .largest_page = 64 * KIB},
    [METRIC_CHILDREN] = {"children", "child processes", UNIT_COUNT, .fitted = true, .rank = 2},
    [METRIC_CHILD_RSS] = {"child_rss", "children's resident memory", UNIT_BYTES, .fitted = true,
                          .capped = true, .rank = 10, .largest_page = 64 * KIB},
    [METRIC_HEAP_APPLICATION] = {"heap_application", "the application's heap", UNIT_BYTES,
                                 .fitted = true},
    [METRIC_HEAP_DRIVER] = {"heap_driver", "the driver's heap", UNIT_BYTES, .fitted = true},
    [METRIC_REGIONS] = {"mapped_region", "mapped regions", UNIT_COUNT, .fitted = true,
                        .informational = true},
    [METRIC_WRITABLE] = {"writable", "writable address space", UNIT_BYTES, .fitted = true,
                         .informational = true, .largest_page = 64 * KIB},
};

const MetricInfo *metric_info(const char *name)
{
    for (size_t id = 0; id < METRIC_ROWS; id++)
        if (strcmp(metric_table[id].name, name) == 0)
            return &metric_table[id];
    return NULL;
}
