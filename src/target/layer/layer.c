/* What a loader calls to take the layer into use. */
#include "target/layer/layer.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

static void keep_loaded(const void *address)
{
    Dl_info module;
    if (dladdr(address, &module))
        dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* A wrapper cannot tell which loader called it, so the layer belongs to the first, and keeps that
 * one from being unloaded. Any other gets an empty table, which leaves its calls as they are. */
EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static const Dispatch empty;
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    *num_entries_ret = num_entries < DISPATCH_ENTRIES ? num_entries : DISPATCH_ENTRIES;
    if (atomic_flag_test_and_set(&taken)) {
        layer_gap(GAP_LOADER, NULL);
        *layer_dispatch_ret = &empty.named;
        return CL_SUCCESS;
    }
    keep_loaded(__builtin_return_address(0));
    Dispatch target = {0};
    memcpy(&target, target_dispatch, *num_entries_ret * sizeof(void *));
    *layer_dispatch_ret = &layer_start(&target)->named;
    return CL_SUCCESS;
}

/* The Khronos loader takes only this form from 2026 on. Older headers do not declare it. */
EXPORTED cl_int CL_API_CALL
init_layer_with_properties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                           cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret,
                           const cl_ulong *properties) __asm__("clInitLayerWithProperties");

cl_int CL_API_CALL init_layer_with_properties(cl_uint num_entries,
                                              const cl_icd_dispatch *target_dispatch,
                                              cl_uint *num_entries_ret,
                                              const cl_icd_dispatch **layer_dispatch_ret,
                                              __attribute__((unused)) const cl_ulong *properties)
{
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
