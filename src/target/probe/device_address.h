/* Tells the measured GPUs from others that the process has open. */
#ifndef TARGET_PROBE_DEVICE_ADDRESS_H
#define TARGET_PROBE_DEVICE_ADDRESS_H

#include "protocol/calls.h"

/* From now on DRM memory counts only on the devices given here. One that has no PCI address stands
 * for every GPU. */
void device_memory_choose(__typeof__(clGetDeviceInfo) *query, cl_device_id device);

#endif
