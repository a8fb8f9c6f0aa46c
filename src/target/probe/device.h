/* The device memory that this process holds. */
#ifndef TARGET_PROBE_DEVICE_H
#define TARGET_PROBE_DEVICE_H

#include <stdint.h>

/* Prepares the source that suits a device of this CL_DEVICE_VENDOR_ID: NVML or DRM fdinfo.
 * Returns NULL, or why there is none. May allocate, so it comes before the first sample. */
const char *device_memory_open(uint32_t vendor_id);

/* Bytes, or NOT_SAMPLED while the source has no figure for this process. */
int64_t device_memory_read(void);

/* Why device_memory_read last gave NOT_SAMPLED. */
const char *device_memory_problem(void);

#endif
