/* Each error path needs a setup of its own, and PoCL takes tens of milliseconds over a source even
 * when its cache holds the result. A binary takes one. */
#ifndef SCENARIOS_PREBUILT_H
#define SCENARIOS_PREBUILT_H

#include "protocol/calls.h"

/* Changes the table so that a source which has yielded a kernel is replaced by its binary. */
void use_prebuilt_programs(cl_icd_dispatch *calls);

#endif
