/* Seeded synthetic curves whose truth is known. */
#ifndef ACCURACY_FAMILIES_H
#define ACCURACY_FAMILIES_H

#include "analysis/fit/fit.h"
#include "parts.h"

typedef enum { TRUTH_HARMLESS, TRUTH_STEADY_LEAK, TRUTH_OTHER_LEAK } Truth;

typedef struct {
    const char *name;
    Truth truth;
    Part *parts[5];
} Family;

/* Ended by a family without a name. */
extern const Family families[];
/* Those that only a log has. */
extern const Family log_families[];

typedef struct {
    double *x;
    double *y;
    Series series;
    double rate; /* the true one; NAN where the curve has none */
} Synthetic;

/* A curve of `count` samples, shaped as if it had `length`. Half of them get a huge first step. */
Synthetic synthetic_draw(const Family *family, size_t length, size_t count, guint32 seed,
                         guint32 index);
void synthetic_clear(Synthetic *curve);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Synthetic, synthetic_clear)

#endif
