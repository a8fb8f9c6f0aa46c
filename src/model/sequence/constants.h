/* OpenCL's named constants, by the parameter that takes them. */
#ifndef MODEL_SEQUENCE_CONSTANTS_H
#define MODEL_SEQUENCE_CONSTANTS_H

#include "common/calls.h"

typedef struct {
    const char *name;
    uint64_t value;
} Constant;

typedef struct {
    const Constant *members; /* the most ordinary first */
    size_t count;
} Constants;

extern const Constants constant_sets[CONSTANT_SETS];

/* NULL for a value that the set lacks. */
const char *constant_name(ConstantSet set, uint64_t value);

/* The set of the value that follows this key in a list of properties. */
ConstantSet property_set(uint64_t key);

/* In bytes. For a format outside the sets it is no less than the true size. */
size_t pixel_size(uint64_t order, uint64_t type);

#endif
