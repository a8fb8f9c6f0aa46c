/* Every run under a directory. */
#ifndef STORE_RUN_INDEX_H
#define STORE_RUN_INDEX_H

#include "model/run.h"

typedef struct {
    char *path;
    char *job;     /* the nightly directory that holds it, relative to the root, or NULL */
    Run *run;      /* without its stacks; NULL where it is skipped */
    char *problem; /* why it is skipped */
    double started;
} Shelved;

/* A Shelved for each run at any depth: the skipped ones, then the others from the oldest on. Links
 * are followed, and no directory is read twice. */
GPtrArray *shelf_load(const char *root);

/* Seconds since 1970, or NAN where the run does not say. */
double run_start_time(const Run *run);

#endif
