/* Tells clleak that this process calls OpenCL and leaves no record. */
#ifndef COMMON_UNRECORDED_H
#define COMMON_UNRECORDED_H

/* Does nothing outside a watch. `error` is as in Unrecorded. */
void unrecorded_report(int error);

#endif
