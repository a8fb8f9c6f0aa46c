/* A table of samples in memory: a row per iteration, a column per metric. */
#ifndef MODEL_SAMPLES_H
#define MODEL_SAMPLES_H

#include "model/fit.h"
#include "protocol/metric.h"
#include "util/util.h"

enum { MOST_ITERATIONS = 10 * 1000 * 1000 };

typedef struct {
    char *name;
    Unit unit;
    GArray *values;     /* double, one for each row; NAN where not sampled */
    bool informational; /* it is shown, but has no say in the verdict */
} Column;

typedef struct {
    GArray *iterations; /* double, strictly increasing */
    GPtrArray *columns; /* Column */
} Samples;

Samples *samples_new(void);
void samples_free(Samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Samples, samples_free)

/* Columns are added before the first row. */
void samples_add_column(Samples *samples, const char *name, Unit unit);
/* Adds a whole column, and a reference to its values. */
Column *samples_share_column(Samples *samples, const char *name, Unit unit, GArray *values);
/* `values` has one entry for each column. */
void samples_add_row(Samples *samples, double iteration, const double *values);
/* NULL where there is none of that name. */
const Column *samples_column(const Samples *samples, const char *name);

/* The rows of one column that were sampled. It may point into the table. */
typedef struct {
    Series series;
    double *owned;
} Sampled;

Sampled samples_series(const Samples *samples, const Column *column);
void sampled_clear(Sampled *sampled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampled, sampled_clear)

#endif
