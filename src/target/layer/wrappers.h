/* A wrapper for each call of the tables. */
#ifndef TARGET_LAYER_WRAPPERS_H
#define TARGET_LAYER_WRAPPERS_H

#include "common/calls.h"

/* The calls that the wrappers go on to. To be filled before any of them runs. */
extern cl_icd_dispatch beneath;

extern const cl_icd_dispatch wrappers;

#endif
