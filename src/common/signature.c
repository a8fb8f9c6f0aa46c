#include "common/signature.h"

const HandleInfo handle_table[HANDLE_TYPES] = {
    [HANDLE_PLATFORM] = {"cl_platform_id", "platform", IN_APPLICATION},
    [HANDLE_DEVICE] = {"cl_device_id", "device", CALL_clReleaseDevice},
    [HANDLE_CONTEXT] = {"cl_context", "context", CALL_clReleaseContext},
    [HANDLE_QUEUE] = {"cl_command_queue", "queue", CALL_clReleaseCommandQueue},
    [HANDLE_BUFFER] = {"cl_mem", "buffer", CALL_clReleaseMemObject},
    [HANDLE_IMAGE] = {"cl_mem", "image", CALL_clReleaseMemObject},
    [HANDLE_PIPE] = {"cl_mem", "fifo", CALL_clReleaseMemObject},
    [HANDLE_SAMPLER] = {"cl_sampler", "sampler", CALL_clReleaseSampler},
    [HANDLE_PROGRAM] = {"cl_program", "program", CALL_clReleaseProgram},
    [HANDLE_KERNEL] = {"cl_kernel", "kernel", CALL_clReleaseKernel},
    [HANDLE_EVENT] = {"cl_event", "event", CALL_clReleaseEvent},
    [HANDLE_SVM] = {"void *", "svm", IN_APPLICATION},
    [HANDLE_REGION] = {"void *", "mapped", IN_APPLICATION},
};

bool handle_fits(HandleType type, HandleType parameter)
{
    return type == parameter ||
           (parameter == HANDLE_MEM && type >= HANDLE_BUFFER && type <= HANDLE_PIPE);
}

/* clang-format off */
#define PLAIN(what) {.kind = PARAM_##what}
#define NUMBER PLAIN(NUMBER)
#define BLOCKING {PARAM_BLOCKING, .set = SET_BOOL}
#define SIZES PLAIN(SIZES)
#define TEXT PLAIN(TEXT)
#define ERRCODE PLAIN(ERRCODE)
#define HOST_PTR PLAIN(MEMORY)
#define PITCHES NUMBER, NUMBER
#define CALLBACK PLAIN(CALLBACK), PLAIN(USER_DATA)
#define CONSTANT(name) {PARAM_CONSTANT, .set = SET_##name}
#define FLAGS(name) {PARAM_FLAGS, .set = SET_##name}
#define OUT(name) {PARAM_OUT, .c_type = #name}
#define PROPERTIES(name) {PARAM_PROPERTIES, .c_type = #name}
#define DATA(size) {PARAM_DATA, .extent = (size)}
#define ONE(name) {PARAM_HANDLE, .type = HANDLE_##name}
#define SEVERAL(name) PLAIN(COUNT), {PARAM_HANDLES, .type = HANDLE_##name}
#define NEW(name) PLAIN(COUNT), {PARAM_NEW_HANDLES, .type = HANDLE_##name}
#define WAITS PLAIN(COUNT), {PARAM_WAITS, .type = HANDLE_EVENT}
#define COMMAND WAITS, PLAIN(NEW_EVENT)
#define WHERE(how, at, size, pitches) \
    .access = ACCESS_##how, .origin = (at), .extent = (size), .pitch = (pitches)
#define PART(name, ...) {PARAM_HANDLE, .type = HANDLE_##name, WHERE(__VA_ARGS__)}
#define WHOLE(name) PLAIN(COUNT), {PARAM_HANDLES, .type = HANDLE_##name, .access = ACCESS_WRITE}
#define MEMORY(how, ...) {PARAM_MEMORY, WHERE(how, __VA_ARGS__)}
#define ANSWER(size) NUMBER, {PARAM_MEMORY, .extent = (size)}, OUT(size_t)

const Signature signatures[CALL_IDS] = {
    [CALL_clGetPlatformIDs] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {NUMBER, OUT(cl_platform_id), OUT(cl_uint)}},
    [CALL_clGetPlatformInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(PLATFORM), CONSTANT(PLATFORM_INFO), ANSWER(2)}},
    [CALL_clGetDeviceIDs] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(PLATFORM), CONSTANT(DEVICE_TYPE), NUMBER, OUT(cl_device_id), OUT(cl_uint)}},
    [CALL_clGetDeviceInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(DEVICE), CONSTANT(DEVICE_INFO), ANSWER(2)}},
    [CALL_clCreateSubDevices] = {120, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(DEVICE), PROPERTIES(cl_device_partition_property), NEW(DEVICE), OUT(cl_uint)}},
    [CALL_clRetainDevice] = {120, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(DEVICE)}},
    [CALL_clReleaseDevice] = {120, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(DEVICE)}},
    [CALL_clGetDeviceAndHostTimer] = {210, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(DEVICE), OUT(cl_ulong), OUT(cl_ulong)}},
    [CALL_clGetHostTimer] = {210, 0, ACTION_QUERY, HANDLE_NONE, {ONE(DEVICE), OUT(cl_ulong)}},
    [CALL_clGetExtensionFunctionAddress] = {100, 110, ACTION_QUERY, HANDLE_NONE, {TEXT}},
    [CALL_clGetExtensionFunctionAddressForPlatform] = {120, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(PLATFORM), TEXT}},

    [CALL_clCreateContext] = {100, 0, ACTION_OTHER, HANDLE_CONTEXT,
        {PROPERTIES(cl_context_properties), SEVERAL(DEVICE), CALLBACK, ERRCODE}},
    [CALL_clCreateContextFromType] = {100, 0, ACTION_OTHER, HANDLE_CONTEXT,
        {PROPERTIES(cl_context_properties), CONSTANT(DEVICE_TYPE), CALLBACK, ERRCODE}},
    [CALL_clRetainContext] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(CONTEXT)}},
    [CALL_clReleaseContext] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(CONTEXT)}},
    [CALL_clGetContextInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(CONTEXT), CONSTANT(CONTEXT_INFO), ANSWER(2)}},
    [CALL_clSetContextDestructorCallback] = {300, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(CONTEXT), CALLBACK}},

    [CALL_clCreateCommandQueue] = {100, 0, ACTION_OTHER, HANDLE_QUEUE,
        {ONE(CONTEXT), ONE(DEVICE), FLAGS(QUEUE_FLAGS), ERRCODE}},
    [CALL_clCreateCommandQueueWithProperties] = {200, 0, ACTION_OTHER, HANDLE_QUEUE,
        {ONE(CONTEXT), ONE(DEVICE), PROPERTIES(cl_queue_properties), ERRCODE}},
    [CALL_clRetainCommandQueue] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(QUEUE)}},
    [CALL_clReleaseCommandQueue] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(QUEUE)}},
    [CALL_clGetCommandQueueInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(QUEUE), CONSTANT(QUEUE_INFO), ANSWER(2)}},
    [CALL_clSetDefaultDeviceCommandQueue] = {210, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(CONTEXT), ONE(DEVICE), ONE(QUEUE)}},
    [CALL_clFlush] = {100, 0, ACTION_OTHER, HANDLE_NONE, {ONE(QUEUE)}},
    [CALL_clFinish] = {100, 0, ACTION_OTHER, HANDLE_NONE, {ONE(QUEUE)}},

    [CALL_clCreateBuffer] = {100, 0, ACTION_OTHER, HANDLE_BUFFER,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), NUMBER, HOST_PTR, ERRCODE}},
    [CALL_clCreateBufferWithProperties] = {300, 0, ACTION_OTHER, HANDLE_BUFFER,
        {ONE(CONTEXT), PROPERTIES(cl_mem_properties), FLAGS(MEM_FLAGS), NUMBER, HOST_PTR, ERRCODE}},
    [CALL_clCreateSubBuffer] = {110, 0, ACTION_OTHER, HANDLE_BUFFER,
        {ONE(BUFFER), FLAGS(MEM_FLAGS), CONSTANT(BUFFER_CREATE_TYPE), PLAIN(BUFFER_REGION),
         ERRCODE}},
    [CALL_clCreateImage] = {120, 0, ACTION_OTHER, HANDLE_IMAGE,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), PLAIN(FORMAT), PLAIN(IMAGE_DESC), HOST_PTR, ERRCODE}},
    [CALL_clCreateImageWithProperties] = {300, 0, ACTION_OTHER, HANDLE_IMAGE,
        {ONE(CONTEXT), PROPERTIES(cl_mem_properties), FLAGS(MEM_FLAGS), PLAIN(FORMAT),
         PLAIN(IMAGE_DESC), HOST_PTR, ERRCODE}},
    [CALL_clCreateImage2D] = {100, 110, ACTION_OTHER, HANDLE_IMAGE,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), PLAIN(FORMAT), NUMBER, NUMBER, NUMBER, HOST_PTR, ERRCODE}},
    [CALL_clCreateImage3D] = {100, 110, ACTION_OTHER, HANDLE_IMAGE,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), PLAIN(FORMAT), NUMBER, NUMBER, NUMBER, NUMBER, NUMBER,
         HOST_PTR, ERRCODE}},
    [CALL_clCreatePipe] = {200, 0, ACTION_OTHER, HANDLE_PIPE,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), NUMBER, NUMBER, PLAIN(NULL), ERRCODE}},
    [CALL_clRetainMemObject] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(MEM)}},
    [CALL_clReleaseMemObject] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(MEM)}},
    [CALL_clGetMemObjectInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(MEM), CONSTANT(MEM_INFO), ANSWER(2)}},
    [CALL_clGetImageInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(IMAGE), CONSTANT(IMAGE_INFO), ANSWER(2)}},
    [CALL_clGetPipeInfo] = {200, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(PIPE), CONSTANT(PIPE_INFO), ANSWER(2)}},
    [CALL_clGetSupportedImageFormats] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), CONSTANT(IMAGE_TYPE), NUMBER, OUT(cl_image_format),
         OUT(cl_uint)}},
    [CALL_clSetMemObjectDestructorCallback] = {110, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(MEM), CALLBACK}},
    [CALL_clSVMAlloc] = {200, 0, ACTION_OTHER, HANDLE_SVM,
        {ONE(CONTEXT), FLAGS(MEM_FLAGS), NUMBER, NUMBER}},
    [CALL_clSVMFree] = {200, 0, ACTION_OTHER, HANDLE_NONE, {ONE(CONTEXT), ONE(SVM)}},

    [CALL_clCreateSampler] = {100, 0, ACTION_OTHER, HANDLE_SAMPLER,
        {ONE(CONTEXT), CONSTANT(BOOL), CONSTANT(ADDRESSING), CONSTANT(FILTER), ERRCODE}},
    [CALL_clCreateSamplerWithProperties] = {200, 0, ACTION_OTHER, HANDLE_SAMPLER,
        {ONE(CONTEXT), PROPERTIES(cl_sampler_properties), ERRCODE}},
    [CALL_clRetainSampler] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(SAMPLER)}},
    [CALL_clReleaseSampler] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(SAMPLER)}},
    [CALL_clGetSamplerInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(SAMPLER), CONSTANT(SAMPLER_INFO), ANSWER(2)}},

    [CALL_clCreateProgramWithSource] = {100, 0, ACTION_OTHER, HANDLE_PROGRAM,
        {ONE(CONTEXT), PLAIN(COUNT), PLAIN(TEXTS), SIZES, ERRCODE}},
    [CALL_clCreateProgramWithBinary] = {100, 0, ACTION_OTHER, HANDLE_PROGRAM,
        {ONE(CONTEXT), SEVERAL(DEVICE), PLAIN(BINARY_SIZES), PLAIN(BINARIES), OUT(cl_int),
         ERRCODE}},
    [CALL_clCreateProgramWithBuiltInKernels] = {120, 0, ACTION_OTHER, HANDLE_PROGRAM,
        {ONE(CONTEXT), SEVERAL(DEVICE), TEXT, ERRCODE}},
    [CALL_clCreateProgramWithIL] = {210, 0, ACTION_OTHER, HANDLE_PROGRAM,
        {ONE(CONTEXT), DATA(2), NUMBER, ERRCODE}},
    [CALL_clRetainProgram] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(PROGRAM)}},
    [CALL_clReleaseProgram] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(PROGRAM)}},
    [CALL_clBuildProgram] = {100, 0, ACTION_BUILD, HANDLE_NONE,
        {ONE(PROGRAM), SEVERAL(DEVICE), TEXT, CALLBACK}},
    [CALL_clCompileProgram] = {120, 0, ACTION_BUILD, HANDLE_NONE,
        {ONE(PROGRAM), SEVERAL(DEVICE), TEXT, SEVERAL(PROGRAM), PLAIN(TEXTS), CALLBACK}},
    [CALL_clLinkProgram] = {120, 0, ACTION_BUILD, HANDLE_PROGRAM,
        {ONE(CONTEXT), SEVERAL(DEVICE), TEXT, SEVERAL(PROGRAM), CALLBACK, ERRCODE}},
    [CALL_clSetProgramReleaseCallback] = {220, 220, ACTION_OTHER, HANDLE_NONE,
        {ONE(PROGRAM), CALLBACK}},
    [CALL_clSetProgramSpecializationConstant] = {220, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(PROGRAM), NUMBER, NUMBER, DATA(2)}},
    [CALL_clUnloadCompiler] = {100, 110, ACTION_OTHER, HANDLE_NONE, {PLAIN(END)}},
    [CALL_clUnloadPlatformCompiler] = {120, 0, ACTION_OTHER, HANDLE_NONE, {ONE(PLATFORM)}},
    [CALL_clGetProgramInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(PROGRAM), CONSTANT(PROGRAM_INFO), ANSWER(2)}},
    [CALL_clGetProgramBuildInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(PROGRAM), ONE(DEVICE), CONSTANT(BUILD_INFO), ANSWER(3)}},

    [CALL_clCreateKernel] = {100, 0, ACTION_OTHER, HANDLE_KERNEL, {ONE(PROGRAM), TEXT, ERRCODE}},
    [CALL_clCreateKernelsInProgram] = {100, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(PROGRAM), NEW(KERNEL), OUT(cl_uint)}},
    [CALL_clCloneKernel] = {210, 0, ACTION_OTHER, HANDLE_KERNEL, {ONE(KERNEL), ERRCODE}},
    [CALL_clRetainKernel] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(KERNEL)}},
    [CALL_clReleaseKernel] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(KERNEL)}},
    [CALL_clSetKernelArg] = {100, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(KERNEL), NUMBER, NUMBER, DATA(2)}},
    [CALL_clSetKernelArgSVMPointer] = {200, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(KERNEL), NUMBER, ONE(SVM)}},
    [CALL_clSetKernelExecInfo] = {200, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(KERNEL), CONSTANT(EXEC_INFO), NUMBER, DATA(2)}},
    [CALL_clGetKernelInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(KERNEL), CONSTANT(KERNEL_INFO), ANSWER(2)}},
    [CALL_clGetKernelArgInfo] = {120, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(KERNEL), NUMBER, CONSTANT(ARG_INFO), ANSWER(3)}},
    [CALL_clGetKernelWorkGroupInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(KERNEL), ONE(DEVICE), CONSTANT(WORK_GROUP_INFO), ANSWER(3)}},
    [CALL_clGetKernelSubGroupInfo] = {210, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(KERNEL), ONE(DEVICE), CONSTANT(SUB_GROUP_INFO), NUMBER, DATA(3), ANSWER(5)}},

    [CALL_clCreateUserEvent] = {110, 0, ACTION_OTHER, HANDLE_EVENT, {ONE(CONTEXT), ERRCODE}},
    [CALL_clSetUserEventStatus] = {110, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(EVENT), CONSTANT(STATUS)}},
    [CALL_clSetEventCallback] = {110, 0, ACTION_OTHER, HANDLE_NONE,
        {ONE(EVENT), CONSTANT(STATUS), CALLBACK}},
    [CALL_clWaitForEvents] = {100, 0, ACTION_OTHER, HANDLE_NONE, {WAITS}},
    [CALL_clRetainEvent] = {100, 0, ACTION_RETAIN, HANDLE_NONE, {ONE(EVENT)}},
    [CALL_clReleaseEvent] = {100, 0, ACTION_RELEASE, HANDLE_NONE, {ONE(EVENT)}},
    [CALL_clGetEventInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(EVENT), CONSTANT(EVENT_INFO), ANSWER(2)}},
    [CALL_clGetEventProfilingInfo] = {100, 0, ACTION_QUERY, HANDLE_NONE,
        {ONE(EVENT), CONSTANT(PROFILING_INFO), ANSWER(2)}},

    [CALL_clEnqueueReadBuffer] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, READ, 3, 4, 0), BLOCKING, NUMBER, NUMBER, MEMORY(WRITE, 0, 4, 0),
         COMMAND}},
    [CALL_clEnqueueWriteBuffer] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, WRITE, 3, 4, 0), BLOCKING, NUMBER, NUMBER, MEMORY(READ, 0, 4, 0),
         COMMAND}},
    [CALL_clEnqueueReadBufferRect] = {110, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, READ, 3, 5, 6), BLOCKING, SIZES, SIZES, SIZES, PITCHES, PITCHES,
         MEMORY(WRITE, 4, 5, 8), COMMAND}},
    [CALL_clEnqueueWriteBufferRect] = {110, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, WRITE, 3, 5, 6), BLOCKING, SIZES, SIZES, SIZES, PITCHES, PITCHES,
         MEMORY(READ, 4, 5, 8), COMMAND}},
    [CALL_clEnqueueFillBuffer] = {120, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, WRITE, 4, 5, 0), DATA(3), NUMBER, NUMBER, NUMBER, COMMAND}},
    [CALL_clEnqueueCopyBuffer] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, READ, 3, 5, 0), PART(BUFFER, WRITE, 4, 5, 0), NUMBER, NUMBER,
         NUMBER, COMMAND}},
    [CALL_clEnqueueCopyBufferRect] = {110, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, READ, 3, 5, 6), PART(BUFFER, WRITE, 4, 5, 8), SIZES, SIZES, SIZES,
         PITCHES, PITCHES, COMMAND}},
    [CALL_clEnqueueReadImage] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(IMAGE, READ, 3, 4, 0), BLOCKING, SIZES, SIZES, PITCHES,
         MEMORY(WRITE, 0, 4, 5), COMMAND}},
    [CALL_clEnqueueWriteImage] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(IMAGE, WRITE, 3, 4, 0), BLOCKING, SIZES, SIZES, PITCHES,
         MEMORY(READ, 0, 4, 5), COMMAND}},
    [CALL_clEnqueueFillImage] = {120, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(IMAGE, WRITE, 3, 4, 0), DATA(0), SIZES, SIZES, COMMAND}},
    [CALL_clEnqueueCopyImage] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(IMAGE, READ, 3, 5, 0), PART(IMAGE, WRITE, 4, 5, 0), SIZES, SIZES, SIZES,
         COMMAND}},
    [CALL_clEnqueueCopyImageToBuffer] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(IMAGE, READ, 3, 4, 0), PART(BUFFER, WRITE, 5, 4, 0), SIZES, SIZES, NUMBER,
         COMMAND}},
    [CALL_clEnqueueCopyBufferToImage] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(BUFFER, READ, 3, 5, 0), PART(IMAGE, WRITE, 4, 5, 0), NUMBER, SIZES, SIZES,
         COMMAND}},
    [CALL_clEnqueueMapBuffer] = {100, 0, ACTION_ENQUEUE, HANDLE_REGION,
        {ONE(QUEUE), PART(BUFFER, READ, 4, 5, 0), BLOCKING, FLAGS(MAP_FLAGS), NUMBER, NUMBER,
         COMMAND, ERRCODE}},
    [CALL_clEnqueueMapImage] = {100, 0, ACTION_ENQUEUE, HANDLE_REGION,
        {ONE(QUEUE), PART(IMAGE, READ, 4, 5, 0), BLOCKING, FLAGS(MAP_FLAGS), SIZES, SIZES,
         OUT(size_t), OUT(size_t), COMMAND, ERRCODE}},
    [CALL_clEnqueueUnmapMemObject] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(MEM, WRITE, 0, 0, 0), ONE(REGION), COMMAND}},
    [CALL_clEnqueueMigrateMemObjects] = {120, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), WHOLE(MEM), FLAGS(MIGRATION_FLAGS), COMMAND}},
    [CALL_clEnqueueNDRangeKernel] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), ONE(KERNEL), NUMBER, SIZES, SIZES, SIZES, COMMAND}},
    [CALL_clEnqueueTask] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), ONE(KERNEL), COMMAND}},
    [CALL_clEnqueueNativeKernel] = {100, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PLAIN(CALLBACK), DATA(3), NUMBER, NUMBER, PLAIN(NULL), PLAIN(NULL), COMMAND}},
    [CALL_clEnqueueMarkerWithWaitList] = {120, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), COMMAND}},
    [CALL_clEnqueueBarrierWithWaitList] = {120, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), COMMAND}},
    [CALL_clEnqueueMarker] = {100, 110, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PLAIN(NEW_EVENT)}},
    [CALL_clEnqueueWaitForEvents] = {100, 110, ACTION_ENQUEUE, HANDLE_NONE, {ONE(QUEUE), WAITS}},
    [CALL_clEnqueueBarrier] = {100, 110, ACTION_ENQUEUE, HANDLE_NONE, {ONE(QUEUE)}},
    [CALL_clEnqueueSVMFree] = {200, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), WHOLE(SVM), CALLBACK, COMMAND}},
    [CALL_clEnqueueSVMMemcpy] = {200, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), BLOCKING, MEMORY(WRITE, 0, 4, 0), MEMORY(READ, 0, 4, 0), NUMBER, COMMAND}},
    [CALL_clEnqueueSVMMemFill] = {200, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(SVM, WRITE, 0, 4, 0), DATA(3), NUMBER, NUMBER, COMMAND}},
    [CALL_clEnqueueSVMMap] = {200, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), BLOCKING, FLAGS(MAP_FLAGS), PART(SVM, READ, 0, 4, 0), NUMBER, COMMAND}},
    [CALL_clEnqueueSVMUnmap] = {200, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), PART(SVM, WRITE, 0, 0, 0), COMMAND}},
    [CALL_clEnqueueSVMMigrateMem] = {210, 0, ACTION_ENQUEUE, HANDLE_NONE,
        {ONE(QUEUE), WHOLE(SVM), SIZES, FLAGS(MIGRATION_FLAGS), COMMAND}},
};
/* clang-format on */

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

bool call_returns_status(CallId call)
{
    enum { BY_STATUS = 1, BY_ERRCODE, BY_POINTER, BY_NOTHING };
    static const uint8_t reports[CALL_IDS] = {
#define CALL(name, type, failure, ...) [CALL_##name] = BY_##failure,
#include "common/calls.def"
#undef CALL
    };
    return reports[call] == BY_STATUS;
}
