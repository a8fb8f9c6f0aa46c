/* Tells clleak that this process calls OpenCL and leaves no record. */
#ifndef PROTOCOL_UNRECORDED_H
#define PROTOCOL_UNRECORDED_H

/* Does nothing outside a watch. `error` is as in Unrecorded. */
void unrecorded_report(int error);

#endif
