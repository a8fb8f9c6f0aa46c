#include "analysis/explain/api.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

static const char *const calls[] = {
#define CALL(name, ...) #name,
#include "common/calls.def"
#undef CALL
};

typedef struct {
    const char *call; /* a pattern; the first that matches counts */
    const char *scenario;
    const char *related;
    bool sibling; /* the scenario makes a call much like this one, not the call itself */
} CallScenario;

static const CallScenario scenarios[] = {
    {"clGetPlatformIDs", "platform", NULL, false},
    {"clGetPlatformInfo", "platform", NULL, false},
    {"clGetDeviceIDs", "platform", NULL, false},
    {"clGetDeviceInfo", "platform", NULL, false},
    {"clCreateSubDevices", "sub-device", NULL, false},
    {"clCreateContextFromType", "context-from-type", NULL, false},
    {"clCreateContext", "context", NULL, false},
    {"clReleaseContext", "context", NULL, false},
    {"clCreateCommandQueueWithProperties", "queue", "out-of-order profiling", true},
    {"clCreateCommandQueue", "queue", NULL, false},
    {"clReleaseCommandQueue", "queue", NULL, false},
    {"clCreateProgramWithSource", "build", NULL, false},
    {"clBuildProgram", "build", "build-unique build-fail rebuild binary", false},
    {"clReleaseProgram", "build", NULL, false},
    {"clCreateProgramWithBinary", "binary", NULL, false},
    {"clGetProgramInfo", "binary", NULL, false},
    {"clGetProgramBuildInfo", "build-fail", NULL, false},
    {"clCreateProgramWithIL", "spirv", NULL, false},
    {"clCompileProgram", "compile-link", NULL, false},
    {"clLinkProgram", "compile-link", NULL, false},
    {"clCreateKernel", "kernel", NULL, false},
    {"clCreateKernelsInProgram", "kernel", NULL, true},
    {"clReleaseKernel", "kernel", NULL, false},
    {"clCloneKernel", "kernel-clone", NULL, false},
    {"clCreateBuffer", "buffer", "buffer-host-ptr image-from-buffer", false},
    {"clCreateBufferWithProperties", "buffer", NULL, true},
    {"clReleaseMemObject", "buffer", NULL, false},
    {"clEnqueueReadBuffer", "buffer", NULL, false},
    {"clEnqueueWriteBuffer", "buffer", NULL, false},
    {"clCreateSubBuffer", "sub-buffer", NULL, false},
    {"clEnqueueMapBuffer", "buffer-map", NULL, false},
    {"clEnqueueUnmapMemObject", "buffer-map", NULL, false},
    {"clEnqueueFillBuffer", "buffer-fill-copy", NULL, false},
    {"clEnqueueCopyBuffer", "buffer-fill-copy", NULL, false},
    {"clCreateImage", "image", "image-from-buffer", false},
    {"clEnqueueReadImage", "image", NULL, false},
    {"clEnqueueWriteImage", "image", NULL, false},
    {"clCreateImage*", "image", NULL, true},
    {"clEnqueue*Image*", "image", NULL, true},
    {"clCreateSampler", "sampler", NULL, false},
    {"clCreateSamplerWithProperties", "sampler", NULL, true},
    {"clSVM*", "svm", "svm-enqueue-free", false},
    {"clEnqueueSVM*[Mm]ap", "svm", NULL, false},
    {"clEnqueueSVMFree", "svm-enqueue-free", NULL, false},
    {"clEnqueueSVM*", "svm", NULL, true},
    {"clEnqueueNDRangeKernel", "enqueue", "event event-chain work-sizes threads", false},
    {"clEnqueueTask", "enqueue", NULL, true},
    {"clSetKernelArg", "enqueue", NULL, false},
    {"clFinish", "enqueue", NULL, false},
    {"clFlush", "enqueue", NULL, true},
    {"clWaitForEvents", "event", NULL, false},
    {"clReleaseEvent", "event", NULL, false},
    {"clSetEventCallback", "event-callback", NULL, false},
    {"cl*UserEvent*", "user-event", NULL, false},
    {"clEnqueue*WithWaitList", "marker-barrier", NULL, false},
    {"clEnqueueMarker", "marker-barrier", NULL, true},
    {"clEnqueueBarrier", "marker-barrier", NULL, true},
    {"clGetEventProfilingInfo", "profiling", NULL, false},
};

/* The methods whose call is not simply "clCreate" and their class, or "cl" and their name. */
static const struct {
    const char *method;
    const char *call;
} wrappers[] = {
    {"cl::Platform::get(*", "clGetPlatformIDs"},
    {"cl::Platform::getDevices*", "clGetDeviceIDs"},
    {"cl::Context::Context(unsigned long*", "clCreateContextFromType"},
    {"cl::Program::Program(*cl::Device*", "clCreateProgramWithBinary"},
    {"cl::Program::Program(*", "clCreateProgramWithSource"},
    {"cl::Program::build*", "clBuildProgram"},
    {"cl::Program::compile*", "clCompileProgram"},
    {"cl::Program::createKernels*", "clCreateKernelsInProgram"},
    {"*cl::Kernel::setArg*", "clSetKernelArg"},
    {"cl::Event::wait*", "clWaitForEvents"},
    {"cl::detail::ReferenceHandler<_cl_context*>::release*", "clReleaseContext"},
    {"cl::detail::ReferenceHandler<_cl_command_queue*>::release*", "clReleaseCommandQueue"},
    {"cl::detail::ReferenceHandler<_cl_mem*>::release*", "clReleaseMemObject"},
    {"cl::detail::ReferenceHandler<_cl_program*>::release*", "clReleaseProgram"},
    {"cl::detail::ReferenceHandler<_cl_kernel*>::release*", "clReleaseKernel"},
    {"cl::detail::ReferenceHandler<_cl_event*>::release*", "clReleaseEvent"},
};

static size_t name_length(const char *text)
{
    return strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS);
}

static const char *find_call(const char *name, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (strncmp(calls[i], name, length) == 0 && calls[i][length] == '\0')
            return calls[i];
    return NULL;
}

const char *api_call_named(const char *function)
{
    if (!function)
        return NULL;
    const char *name = g_str_has_prefix(function, "PO") ? function + 2 : function;
    if (!g_str_has_prefix(name, "cl") || !g_ascii_isupper(name[2]))
        return NULL;
    const char *suffix = name + name_length(name);
    const bool same = !*suffix || strchr("@.(", *suffix) || strcmp(suffix, "_hid") == 0;
    return same ? find_call(name, (size_t)(suffix - name)) : NULL;
}

/* "cl::Buffer::Buffer(...)" makes clCreateBuffer, "cl::CommandQueue::finish()" clFinish. */
static const char *call_of_method(const char *class)
{
    const size_t length = name_length(class);
    if (!g_str_has_prefix(class + length, "::") || !g_ascii_isalpha(class[length + 2]))
        return NULL;
    const char *method = class + length + 2;
    g_autofree char *call =
        g_strdup_printf("cl%s%c%.*s", g_ascii_isupper(*method) ? "Create" : "",
                        g_ascii_toupper(*method), (int)name_length(method + 1), method + 1);
    return api_call_named(call);
}

const char *api_call_wrapped(const char *function)
{
    if (!function || !strstr(function, "cl::"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++)
        if (fnmatch(wrappers[i].method, function, 0) == 0)
            return api_call_named(wrappers[i].call);
    return g_str_has_prefix(function, "cl::") ? call_of_method(function + strlen("cl::")) : NULL;
}

static const CallScenario *row_of(const char *call)
{
    static const CallScenario none = {0};
    for (size_t i = 0; call && i < G_N_ELEMENTS(scenarios); i++)
        if (fnmatch(scenarios[i].call, call, 0) == 0)
            return &scenarios[i];
    return &none;
}

const char *api_scenario(const char *call)
{
    return row_of(call)->scenario;
}

bool api_is_repeated(const char *call)
{
    return row_of(call)->scenario && !row_of(call)->sibling;
}

const char *api_related_scenarios(const char *call)
{
    return row_of(call)->related;
}

bool api_creates(const char *call)
{
    return g_str_has_prefix(call, "clCreate") || g_str_has_prefix(call, "clEnqueue") ||
           strstr(call, "Alloc") || strstr(call, "Clone") || strstr(call, "Link");
}

bool api_discovers(const char *call)
{
    return g_strcmp0(api_scenario(call), "platform") == 0;
}
