/* What the mock NVML answers. */
#ifndef DRIVER_MOCK_NVML_H
#define DRIVER_MOCK_NVML_H

#include <stdbool.h>

typedef struct {
    unsigned gpu;
    bool graphics; /* which of the GPU's two lists it is in */
    unsigned pid;  /* 0 for no entry */
    unsigned long long bytes;
} MockProcess;

typedef struct {
    int init_status;
    int list_status[2]; /* compute, graphics */
    unsigned gpus;
    unsigned forbidden_gpus; /* so many of the first cannot be opened */
    int mig_instances;       /* GPU 0 refuses, and has GPUs 10, 11, ...; -1 where none opens */
    MockProcess processes[8];
} MockNvml;

extern __attribute__((visibility("default"))) MockNvml mock_nvml;

#endif
