#include "scenarios/faults.h"

#include "protocol/calls.h"
#include "scenarios/prebuilt.h"

#include <CL/cl_layer.h>
#include <stdbool.h>
#include <string.h>

Faults clleak_faults;

static cl_icd_dispatch beneath;
static void *extensions_beneath[CALL_IDS];

static bool gives_back(CallId id)
{
    bool found = false;
    for (const Parameter *parameter = signatures[id].parameters; parameter->kind; parameter++)
        found |= parameter->kind == PARAM_HANDLE &&
                 (parameter->effect == EFFECT_RELEASES || parameter->effect == EFFECT_UNMAPS);
    return found;
}

static void *function_beneath(CallId id)
{
    void *function = extensions_beneath[id];
    if (!function)
        memcpy(&function, (void **)&beneath + call_dispatch_index(id), sizeof function);
    return function;
}

static bool fails(CallId id)
{
    if (gives_back(id) || ++clleak_faults.calls != clleak_faults.failing)
        return false;
    clleak_faults.failed = id;
    return true;
}

/* By how a call reports failure: its value then. */
#define FAILURE_STATUS CL_OUT_OF_HOST_MEMORY
#define FAILURE_ERRCODE (errcode_ret ? *errcode_ret = CL_OUT_OF_HOST_MEMORY : 0, NULL)
#define FAILURE_POINTER NULL
#define FAILURE_NOTHING (void)0

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CALL(name, Type, report, row, parameters, arguments)                                       \
    static Type CL_API_CALL wrap_##name parameters                                                 \
    {                                                                                              \
        clleak_faults.made[CALL_##name] = true;                                                    \
        return fails(CALL_##name)                                                                  \
                   ? FAILURE_##report                                                              \
                   : ((__typeof__(&wrap_##name))function_beneath(CALL_##name))arguments;           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL

static void *CL_API_CALL look_up(cl_platform_id platform, const char *name)
{
    static void *const wrappers[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = (void *)wrap_##name,
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
    };
    void *function = wrap_clGetExtensionFunctionAddressForPlatform(platform, name);
    const CallId id = call_by_name(name);
    if (!function || !wrappers[id])
        return function;
    extensions_beneath[id] = function;
    return wrappers[id];
}

/* A real failure of clFinish leaves no command running, so this one waits too. */
static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    beneath.clFinish(queue);
    return wrap_clFinish(queue);
}

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || param_value_size != sizeof version)
        return CL_INVALID_VALUE;
    (void)param_value_size_ret;
    memcpy(param_value, &version, sizeof version);
    return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch wrappers = {
#define CALL(name, ...) .name = wrap_##name,
#include "protocol/calls.def"
#undef CALL
    };
    wrappers.clGetExtensionFunctionAddressForPlatform = look_up;
    wrappers.clFinish = finish;
    const cl_uint known = sizeof beneath / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&beneath, target_dispatch, *num_entries_ret * sizeof(void *));
    use_prebuilt_programs(&beneath);
    *layer_dispatch_ret = &wrappers;
    return CL_SUCCESS;
}
