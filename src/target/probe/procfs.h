/* Counts that the kernel keeps. None of these allocates; each gives NOT_SAMPLED where it fails. */
#ifndef TARGET_PROBE_PROCFS_H
#define TARGET_PROBE_PROCFS_H

#include <stdbool.h>
#include <stdint.h>

int64_t procfs_descriptors(void);
int64_t procfs_threads(void);
int64_t procfs_mappings(void);

/* The bytes in open files that have no name and lie in memory, and in the System V segments that
 * the process made. */
int64_t procfs_unnamed(void);

typedef struct {
    int64_t count; /* zombies too */
    int64_t rss;
} ChildProcesses;

ChildProcesses procfs_children(void);

/* Each line comes without its newline. False where the file cannot be opened. */
bool procfs_each_line(const char *path, void (*take)(const char *line, void *data), void *data);
/* Where the field with this index begins, in a line that spaces divide. */
const char *procfs_field(const char *line, unsigned index);

/* The bytes in the files below a directory. */
int64_t tree_size(const char *dir);

#endif
