/* The usual ways to call a leak. Each is spared the first tenth of the curve, as a warm-up. */
#ifndef ACCURACY_RIVALS_H
#define ACCURACY_RIVALS_H

#include "analysis/fit/fit.h"

typedef struct {
    const char *name;
    bool (*calls_leak)(Series series);
} Rival;

enum { RIVALS = 3 };

extern const Rival rivals[RIVALS];

#endif
