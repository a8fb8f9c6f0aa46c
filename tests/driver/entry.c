/* The entry points: each lets its faults strike, then does the call. */
#include "driver/driver.h"

#define EXPORT __attribute__((visibility("default")))
#ifdef DIRECT
#define ENTRY(name) name
#define LINKAGE EXPORT
#else
#define ENTRY(name) icd_##name
#define LINKAGE static
#endif

#define RESULT_STATUS(error, call) return (error) ? (error) : (call)
#define RESULT_ERRCODE(error, call) return (error) ? no_object(error, errcode_ret) : (call)
#define RESULT_POINTER(error, call) return (error) ? NULL : (call)
#define RESULT_NOTHING(error, call) (error) ? (void)0 : (call)

static cl_int begin(const char *call, bool implemented)
{
    const cl_int error = faults_strike(call);
    return error || implemented ? error : CL_INVALID_OPERATION;
}

#define CALL(name, type, failure, effect, parameters, arguments)                                   \
    LINKAGE type CL_API_CALL ENTRY(name) parameters;                                               \
    type CL_API_CALL ENTRY(name) parameters                                                        \
    {                                                                                              \
        const cl_int struck = begin(#name, do_##name != NULL);                                     \
        RESULT_##failure(struck, do_##name arguments);                                             \
    }
#include "protocol/calls.def"
#undef CALL

const cl_icd_dispatch dispatch = {
#define CALL(name, ...) .name = ENTRY(name),
#include "protocol/calls.def"
#undef CALL
};

#ifndef DIRECT
/* The one symbol that a loader looks up in an ICD. */
EXPORT void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)icd_clGetPlatformIDs;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)icd_clGetPlatformInfo : NULL;
}
#endif
