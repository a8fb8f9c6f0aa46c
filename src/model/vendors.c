#include "model/vendors.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

const Vendor vendors[] = {
    {"PoCL", "libpocl*", "POCL_CACHE_DIR", "POCL_*"},
    {"Mesa rusticl", "libRusticlOpenCL*", "MESA_SHADER_CACHE_DIR",
     "@(RUSTICL_*|MESA_*|GALLIUM_*|LP_*)"},
    {"Mesa Clover", "libMesaOpenCL*", NULL, "CLOVER_*"},
    {"NVIDIA", "libnvidia-opencl*", "CUDA_CACHE_PATH",
     "@(CUDA_VISIBLE_DEVICES|CUDA_CACHE_*|CUDA_MODULE_*)"},
    {"AMD", "libamdocl*", "AMD_COMGR_CACHE_DIR",
     "@(GPU_*|HSA_*|ROC_*|ROCR_*|AMD_OCL_*|AMD_DIRECT_DISPATCH|AMD_OPT_FLUSH)"},
    {"Intel GPU", "libigdrcl*", "NEO_CACHE_DIR",
     "@(NEO_*|NEOReadDebugKeys|IGC_*|ZE_*|ZEX_*|EnableLEO*)"},
    {"Intel CPU", "libintelocl*", NULL, "CL_*"},
    {"Beignet", "libcl.so*", NULL, NULL},
    {"Arm Mali", "lib*[mM]ali[.-]*", NULL, "MALI_*"},
    {"PowerVR", "libPVROCL*", NULL, NULL},
    {"Oclgrind", "liboclgrind*", NULL, "OCLGRIND_*"},
    {"clvk", "@(libclvk*|libOpenCL.so.0.*)", NULL, "CLVK_*"},
    {0},
};

static const char loader_variables[] = "@(OCL_*|OPENCL_*|LD_PRELOAD|LD_LIBRARY_PATH)";

const char *vendor_of_module(const char *module)
{
    for (const Vendor *vendor = vendors; module && vendor->name; vendor++)
        if (fnmatch(vendor->module, module, FNM_EXTMATCH) == 0)
            return vendor->name;
    return NULL;
}

bool setting_steers_opencl(const char *setting)
{
    g_autofree char *name = g_strndup(setting, strcspn(setting, "="));
    if (g_regex_match_simple("TOKEN|SECRET|PASS|KEY|CREDENTIAL", name, G_REGEX_RAW, 0))
        return false;
    for (const Vendor *vendor = vendors; vendor->name; vendor++)
        if (vendor->variables && fnmatch(vendor->variables, name, FNM_EXTMATCH) == 0)
            return true;
    return fnmatch(loader_variables, name, FNM_EXTMATCH) == 0;
}
