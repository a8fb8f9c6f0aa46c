#include "protocol/calls.h"

#include <string.h>

const char *const call_names[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = #name,
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
};

const Signature signatures[CALL_IDS] = {
#define CALL(name, Type, report, row, ...)                                                         \
    [CALL_##name] = {.fails_by = FAILS_BY_##report, ROW_SIGNATURE row},
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
};

CallId call_by_name(const char *name)
{
    for (CallId id = (CallId)FIRST_CALL; id < CALL_IDS; id++)
        if (strcmp(call_names[id], name) == 0)
            return id;
    return IN_APPLICATION;
}

int call_dispatch_index(CallId call)
{
    /* Each is one more than the index, so that a call that is not listed has -1. */
    static const uint8_t numbers[CALL_IDS] = {
        [CALL_clGetKernelSuggestedLocalWorkSize] = DISPATCH_ENTRIES,
#define CALL(name, ...) [CALL_##name] = offsetof(cl_icd_dispatch, name) / sizeof(void *) + 1,
#include "protocol/calls.def"
#undef CALL
    };
    return numbers[call] - 1;
}

size_t parameter_count(CallId call)
{
    return (size_t)parameter_index(call, PARAM_END);
}

int parameter_index(CallId call, ParameterKind kind)
{
    for (int i = 0;; i++) {
        const ParameterKind found = signatures[call].parameters[i].kind;
        if (found == kind || found == PARAM_END)
            return found == kind ? i : -1;
    }
}

CallId call_that_counts(const char *type, Effect effect)
{
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
        for (const Parameter *given = signatures[call].parameters; given->kind; given++)
            if (given->effect == effect &&
                strcmp(object_type_names[object_counted_as(given->type)], type) == 0)
                return call;
    return IN_APPLICATION;
}

int call_size_index(CallId call)
{
    for (int i = 0; signatures[call].parameters[i].kind; i++)
        if (signatures[call].parameters[i].is_size)
            return i;
    return -1;
}

const char *const extension_names[EXTENSIONS] = {
    [EXTENSION_UNIFIED_MEMORY] = "cl_intel_unified_shared_memory",
    [EXTENSION_COMMAND_BUFFER] = "cl_khr_command_buffer",
};

CallId call_core(CallId function)
{
    static const CallId cores[CALL_IDS] = {
        [CALL_clMemFreeINTEL] = CALL_clSVMFree,
        [CALL_clMemBlockingFreeINTEL] = CALL_clSVMFree,
        [CALL_clSetKernelArgMemPointerINTEL] = CALL_clSetKernelArgSVMPointer,
        [CALL_clEnqueueMemFillINTEL] = CALL_clEnqueueSVMMemFill,
        [CALL_clEnqueueMemcpyINTEL] = CALL_clEnqueueSVMMemcpy,
        [CALL_clCommandNDRangeKernelKHR] = CALL_clEnqueueNDRangeKernel,
        [CALL_clCommandBarrierWithWaitListKHR] = CALL_clEnqueueBarrierWithWaitList,
        [CALL_clCommandCopyBufferKHR] = CALL_clEnqueueCopyBuffer,
        [CALL_clCommandCopyBufferRectKHR] = CALL_clEnqueueCopyBufferRect,
        [CALL_clCommandCopyBufferToImageKHR] = CALL_clEnqueueCopyBufferToImage,
        [CALL_clCommandCopyImageKHR] = CALL_clEnqueueCopyImage,
        [CALL_clCommandCopyImageToBufferKHR] = CALL_clEnqueueCopyImageToBuffer,
        [CALL_clCommandFillBufferKHR] = CALL_clEnqueueFillBuffer,
        [CALL_clCommandFillImageKHR] = CALL_clEnqueueFillImage,
        [CALL_clCommandSVMMemcpyKHR] = CALL_clEnqueueSVMMemcpy,
        [CALL_clCommandSVMMemFillKHR] = CALL_clEnqueueSVMMemFill,
    };
    return cores[function] ? cores[function] : function;
}

/* A queue follows the command buffer, and then the properties. No recorded command blocks. */
int call_position(CallId function, size_t index, bool has_properties)
{
    if (!call_records_command(function) || index == 0)
        return (int)index;
    const CallId core = call_core(function);
    const int blocking = parameter_index(core, PARAM_BLOCKING);
    const int added = 1 + (has_properties || call_is_launch(core)) - (blocking >= 0);
    return (int)index == blocking ? -1 : (int)index + added;
}

bool commands_have_properties(__typeof__(clGetDeviceInfo) *device_info, cl_device_id device)
{
    cl_name_version all[256];
    size_t size = 0;
    device_info(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof all, all, &size);
    for (size_t i = 0; i < size / sizeof *all && size <= sizeof all; i++)
        if (strcmp(all[i].name, extension_names[EXTENSION_COMMAND_BUFFER]) == 0)
            return all[i].version >= CL_MAKE_VERSION(0, 9, 5);
    return false;
}

bool path_is_loader(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    /* libOpenCL.so.0.1 is clvk, which is a driver. */
    return strncmp(name, "libOpenCL", strlen("libOpenCL")) == 0 && !strstr(name, ".so.0.");
}

const char *const object_type_names[OBJECT_TYPES] = {
    [OBJECT_CONTEXT] = "cl_context",   [OBJECT_QUEUE] = "cl_command_queue",
    [OBJECT_MEM] = "cl_mem",           [OBJECT_SAMPLER] = "cl_sampler",
    [OBJECT_PROGRAM] = "cl_program",   [OBJECT_KERNEL] = "cl_kernel",
    [OBJECT_EVENT] = "cl_event",       [OBJECT_DEVICE] = "cl_device_id",
    [OBJECT_SVM] = "cl_svm_pointer",   [OBJECT_COMMAND_BUFFER] = "cl_command_buffer_khr",
    [OBJECT_REGION] = "mapped_region",
};

const HandleInfo handle_table[HANDLE_TYPES] = {
    [OBJECT_PLATFORM] = {"cl_platform_id", "platform", IN_APPLICATION},
    [OBJECT_DEVICE] = {"cl_device_id", "device", CALL_clReleaseDevice},
    [OBJECT_CONTEXT] = {"cl_context", "context", CALL_clReleaseContext},
    [OBJECT_QUEUE] = {"cl_command_queue", "queue", CALL_clReleaseCommandQueue},
    [OBJECT_BUFFER] = {"cl_mem", "buffer", CALL_clReleaseMemObject},
    [OBJECT_IMAGE] = {"cl_mem", "image", CALL_clReleaseMemObject},
    [OBJECT_PIPE] = {"cl_mem", "fifo", CALL_clReleaseMemObject},
    [OBJECT_SAMPLER] = {"cl_sampler", "sampler", CALL_clReleaseSampler},
    [OBJECT_PROGRAM] = {"cl_program", "program", CALL_clReleaseProgram},
    [OBJECT_KERNEL] = {"cl_kernel", "kernel", CALL_clReleaseKernel},
    [OBJECT_EVENT] = {"cl_event", "event", CALL_clReleaseEvent},
    [OBJECT_SVM] = {"void *", "svm", IN_APPLICATION},
    [OBJECT_COMMAND_BUFFER] = {"void *", "commands", CALL_clReleaseCommandBufferKHR},
    [OBJECT_REGION] = {"void *", "mapped", IN_APPLICATION},
};

ObjectType object_counted_as(ObjectType type)
{
    return type >= OBJECT_BUFFER && type <= OBJECT_PIPE ? OBJECT_MEM : type;
}

bool handle_fits(ObjectType type, ObjectType parameter)
{
    return type == parameter || object_counted_as(type) == parameter;
}
