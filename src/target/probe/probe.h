/* Reads the metrics of a process. Reading never allocates, and gives NOT_SAMPLED where it fails. */
#ifndef TARGET_PROBE_PROBE_H
#define TARGET_PROBE_PROBE_H

#include "protocol/calls.h"
#include "protocol/metric.h"
#include "target/probe/device_sources.h"

#include <sys/types.h>

/* probe.c: the samples of a worker, which runs on jemalloc. One thread at a time. */

/* Without a thread cache a step of 8 B repeats exactly. Without decay, RSS changes only when the
 * probe purges. One arena halves the cost of a reading. */
#define PROBE_MALLOC_CONF "tcache:false,dirty_decay_ms:-1,muzzy_decay_ms:0,narenas:1"

/* Returns NULL, or why the process cannot be measured. `disk_dir` is the tree whose size is the
 * disk metric, or NULL. */
const char *probe_open(const char *disk_dir);

/* Sets heap, rss, mapped and jemalloc's other statistics, and every other value to NOT_SAMPLED. */
void probe_read(Sample *sample);

/* Adds the other fitted metrics; device only once device_memory_open has succeeded. */
void probe_read_costly(Sample *sample);

/* Whether the costly metrics are due: at each of the first 128 iterations, then 32 times while
 * the count doubles, and whenever 50 ms have passed without them. */
bool probe_costly_due(uint64_t iteration);

/* What the calling thread has allocated less what it has freed, whatever other threads do. */
int64_t probe_thread_heap(void);

/* procfs.c: what the kernel tells. Each `pid` may be this: */
enum { THIS_PROCESS = 0 };

int64_t probe_now_ns(void);

typedef struct {
    char text[64];
} ProcPath;

ProcPath procfs_path(pid_t pid, const char *name);
int procfs_open(pid_t pid, const char *name);

/* The start of a file in /proc/PID, ended by a NUL. It is empty where the file cannot be read. */
void procfs_read(pid_t pid, const char *name, char *text, size_t room);
/* The number after a key of its status file, such as "\nPPid:", or 0. */
int64_t procfs_status(pid_t pid, const char *key);

/* In bytes. All are 0 where the process has ended. */
typedef struct {
    int64_t address_space, resident, writable;
} MemorySizes;
MemorySizes procfs_memory(pid_t pid);

int64_t procfs_descriptors(pid_t pid);
int64_t procfs_threads(pid_t pid);
int64_t procfs_mappings(pid_t pid);

/* The bytes in open files that have no name and lie in memory, and in the System V segments that
 * this process made. */
int64_t procfs_unnamed(void);
/* Sets the count of this process's children, zombies too, and their resident memory. */
void procfs_children(Sample *sample);
/* The bytes in the files below a directory. */
int64_t tree_size(const char *dir);

typedef struct {
    uintptr_t start, end;
    bool is_shared;
    const char *path; /* empty where it has none */
} Mapping;
/* Passes on each writable mapping of this process. False where they cannot be listed. */
bool procfs_each_mapping(void (*take)(Mapping mapping, void *data), void *data);

/* device.c: the device memory that this process holds. */

/* Prepares the source that suits a device of this CL_DEVICE_VENDOR_ID: NVML or DRM fdinfo.
 * Returns NULL, or why there is none. It may allocate, so it comes before the first sample. */
const char *device_memory_open(uint32_t vendor_id);
int64_t device_memory_read(void);
/* Why that last gave NOT_SAMPLED. */
const char *device_memory_problem(void);

/* device_address.c: tells the measured GPUs from others that the process has open. */

enum { PCI_ADDRESS_TEXT = 48 };
/* "0000:03:00.0", or its end from the first colon where the domain is unknown, or "". */
void device_pci_address(__typeof__(clGetDeviceInfo) *query, cl_device_id device,
                        char address[PCI_ADDRESS_TEXT]);
/* From now on DRM memory counts only on the devices given here. One that has no PCI address stands
 * for every GPU. */
void device_memory_choose(__typeof__(clGetDeviceInfo) *query, cl_device_id device);

#endif
