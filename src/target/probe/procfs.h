/* Counts that the kernel keeps. None of these allocates; each gives NOT_SAMPLED where it fails. */
#ifndef TARGET_PROBE_PROCFS_H
#define TARGET_PROBE_PROCFS_H

#include <stdint.h>

int64_t procfs_descriptors(void);
int64_t procfs_threads(void);
int64_t procfs_mappings(void);

/* The bytes in the files below a directory. */
int64_t tree_size(const char *dir);

#endif
