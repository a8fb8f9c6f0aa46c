/* Hides the devices that --device did not choose, and the platforms that are left without one. */
#ifndef TARGET_PRELOAD_DEVICES_H
#define TARGET_PRELOAD_DEVICES_H

#include "common/record.h"

/* Where DEVICES_VARIABLE is set, puts a filter in the table. */
void devices_filter(cl_icd_dispatch *cl);

#endif
