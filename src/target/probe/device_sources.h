/* The sources behind device.c. A reading is in bytes, or NOT_SAMPLED with `problem` set. These
 * files are also pasted into reproducers, so they stay plain libc, and valid as C++. */
#ifndef TARGET_PROBE_DEVICE_SOURCES_H
#define TARGET_PROBE_DEVICE_SOURCES_H

#include <stdbool.h>
#include <stdint.h>

enum { VENDOR_NVIDIA = 0x10de };

/* Returns NULL, or why NVML cannot be used. */
const char *nvml_memory_open(void);
/* NVML lists no process that lacks a context. After this, such a one holds 0 bytes. */
void nvml_memory_trust_absence(void);
int64_t nvml_memory_read(unsigned pid, const char **problem);

/* Adds a GPU, by its PCI address or the end of it, to those that count. Until then all do. */
void drm_memory_choose(const char *address);
/* Sums the DRM clients that a directory such as /proc/self/fdinfo describes. */
int64_t drm_memory_read(const char *fdinfo_dir, const char **problem);

typedef struct {
    char key[128]; /* the same for every descriptor of one client; empty for any other file */
    int64_t bytes; /* NOT_SAMPLED where the driver gives no figure */
} DrmClient;

/* Reads the text of one fdinfo file. */
DrmClient drm_parse_fdinfo(const char *text);

#endif
