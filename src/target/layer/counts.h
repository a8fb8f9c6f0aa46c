/* For a process that has the counting layer loaded. Name LAYER_LIBRARY last in OPENCL_LAYERS, so
 * that it lies next to the caller. Then dlopen the same path, and dlsym LAYER_COUNTS_SYMBOL. */
#ifndef TARGET_LAYER_COUNTS_H
#define TARGET_LAYER_COUNTS_H

#include "common/calls.h"

#include <stdbool.h>
#include <stdint.h>

#define LAYER_LIBRARY "lib/clleak/libclleak-layer.so"
#define LAYER_COUNTS_SYMBOL "clleak_layer_counts"

/* Successful calls since the process began. A driver's calls to itself are left out. */
typedef struct {
    uint64_t created;
    uint64_t retained;
    uint64_t released;
} Counts;

/* Returns whether a loader has taken the layer into use. If none has, the zeros prove nothing. */
typedef bool LayerCounts(Counts counts[OBJECT_TYPES]);
LayerCounts clleak_layer_counts;

#endif
