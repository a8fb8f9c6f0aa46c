/* A log, and what it is judged by. */
#ifndef MODEL_EXPLANATION_H
#define MODEL_EXPLANATION_H

#include "model/leak_log.h"
#include "model/run.h"

/* It owns none of its parts. */
typedef struct {
    LeakLog *log;
    const GPtrArray *catalogue; /* Scenario: the built-in ones, with their calls */
    const Driver *driver;       /* the one to measure; NULL on a machine without any */
    const Run *measured;        /* NULL where nothing was measured */
} Explanation;

#endif
