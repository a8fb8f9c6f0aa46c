#ifndef HOST_CL_ERRORS_H
#define HOST_CL_ERRORS_H

/* "CL_OUT_OF_RESOURCES" for -5; NULL for a code that the specification does not name. */
const char *cl_error_name(int code);

#endif
