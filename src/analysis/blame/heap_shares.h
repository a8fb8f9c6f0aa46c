/* How a heap leak divides among the application, the driver, the loader and layers. */
#ifndef ANALYSIS_BLAME_HEAP_SHARES_H
#define ANALYSIS_BLAME_HEAP_SHARES_H

#include "analysis/blame/owner.h"
#include "model/run.h"

typedef struct {
    double rate;         /* bytes per iteration; 0 where this owner's part does not leak */
    const char *library; /* of its fastest stack, or NULL; it points into the result */
} HeapShare;

typedef struct {
    HeapShare of[ROLE_DRIVER + 1]; /* by owner; ROLE_OTHER has the stacks that do not tell */
} HeapShares;

/* `driver` is the file name of the driver's library, or NULL. */
HeapShares heap_shares(const Result *result, const char *driver);

#endif
