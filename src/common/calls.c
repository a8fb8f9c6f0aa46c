#include "common/calls.h"

#include <string.h>

const char *const call_names[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = #name,
#include "common/calls.def"
#include "common/extension_calls.def"
#undef CALL
};

CallId call_by_name(const char *name)
{
    for (CallId id = (CallId)FIRST_CALL; id < CALL_IDS; id++)
        if (strcmp(call_names[id], name) == 0)
            return id;
    return IN_APPLICATION;
}

bool call_is_minor(CallId call)
{
    const char *name = call_names[call];
    return strstr(name, "Info") || strstr(name, "SetKernel") || strstr(name, "clRetain") ||
           strstr(name, "clRelease");
}

bool path_is_loader(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    /* libOpenCL.so.0.1 is clvk, which is a driver. */
    return strncmp(name, "libOpenCL", strlen("libOpenCL")) == 0 && !strstr(name, ".so.0.");
}

bool call_is_launch(CallId call)
{
    return call == CALL_clEnqueueNDRangeKernel || call == CALL_clEnqueueTask ||
           call == CALL_clEnqueueNativeKernel || call == CALL_clEnqueueCommandBufferKHR;
}

bool call_sets_argument(CallId call)
{
    return call == CALL_clSetKernelArg || call == CALL_clSetKernelArgSVMPointer;
}

const char *const object_type_names[OBJECT_TYPES] = {
    [OBJECT_CONTEXT] = "cl_context",   [OBJECT_QUEUE] = "cl_command_queue",
    [OBJECT_MEM] = "cl_mem",           [OBJECT_SAMPLER] = "cl_sampler",
    [OBJECT_PROGRAM] = "cl_program",   [OBJECT_KERNEL] = "cl_kernel",
    [OBJECT_EVENT] = "cl_event",       [OBJECT_DEVICE] = "cl_device_id",
    [OBJECT_SVM] = "cl_svm_pointer",   [OBJECT_COMMAND_BUFFER] = "cl_command_buffer_khr",
    [OBJECT_REGION] = "mapped_region",
};
