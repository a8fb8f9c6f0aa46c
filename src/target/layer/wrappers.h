/* A wrapper for each call of the tables. */
#ifndef TARGET_LAYER_WRAPPERS_H
#define TARGET_LAYER_WRAPPERS_H

#include "target/layer/trampoline.h"

/* The calls that the wrappers go on to. To be filled before any of them runs. */
extern cl_icd_dispatch beneath;

extern const cl_icd_dispatch wrappers;

/* NULL for a call that is not in the dispatch table. */
Function wrapper_of(CallId id);

#endif
