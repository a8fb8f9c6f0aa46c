#include "analysis/explain/explain.h"

#include "model/source.h"
#include "protocol/calls.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    const char *pattern; /* the first that matches counts */
    const char *call;
} CallPattern;

/* For a call that no scenario declares: one much like it. */
static const CallPattern similar_calls[] = {
    {"clCreateCommandQueue*", "clCreateCommandQueue"},
    {"clCreateKernelsInProgram", "clCreateKernel"},
    {"clCreateBuffer*", "clCreateBuffer"},
    {"clCreateSampler*", "clCreateSampler"},
    {"cl[CE]*Image*", "clCreateImage"},
    {"clEnqueueSVM*", "clSVMAlloc"},
    {"clEnqueueTask", "clEnqueueNDRangeKernel"},
    {"clEnqueueMarker", "clEnqueueMarkerWithWaitList"},
    {"clEnqueueBarrier", "clEnqueueBarrierWithWaitList"},
    {"clGetProgramInfo", "clCreateProgramWithBinary"},
    {"clFlush", "clFinish"},
    {0},
};

/* The methods whose call is not simply "clCreate" and their class, or "cl" and their name. */
static const CallPattern wrappers[] = {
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
    {0},
};

static const char *look_up(const CallPattern *table, const char *text)
{
    while (table->pattern && fnmatch(table->pattern, text, 0) != 0)
        table++;
    return table->call;
}

static size_t name_length(const char *text)
{
    return strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS);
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
    g_autofree char *call = g_strndup(name, (size_t)(suffix - name));
    return same ? call_names[call_by_name(call)] : NULL;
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
    const char *call = look_up(wrappers, function);
    if (call)
        return api_call_named(call);
    return g_str_has_prefix(function, "cl::") ? call_of_method(function + strlen("cl::")) : NULL;
}

const char *api_scenario_declaring(const GPtrArray *catalogue, const char *call, guint skip)
{
    for (guint i = 0; call && i < catalogue->len; i++) {
        const Scenario *scenario = catalogue->pdata[i];
        if (g_strv_contains((const char *const *)scenario->calls, call) && skip-- == 0)
            return scenario->name;
    }
    return NULL;
}

const char *api_scenario(const GPtrArray *catalogue, const char *call)
{
    const char *scenario = api_scenario_declaring(catalogue, call, 0);
    if (scenario || !call)
        return scenario;
    return api_scenario_declaring(catalogue, look_up(similar_calls, call), 0);
}

bool api_creates(const char *call)
{
    const CallId id = call_by_name(call);
    return signatures[id].makes || signatures[id].action == ACTION_ENQUEUE ||
           parameter_index(id, PARAM_NEW_HANDLES) >= 0;
}

bool api_discovers(const char *call)
{
    static const char *const calls[] = {"clGetPlatformIDs", "clGetPlatformInfo", "clGetDeviceIDs",
                                        "clGetDeviceInfo", NULL};
    return call && g_strv_contains(calls, call);
}
