#include "target/layer/front.h"

#include "common/calls.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

static const cl_icd_dispatch *layer;

void clleak_front_open(void *loader)
{
    cl_icd_dispatch target = {0};
#define CALL(name, ...) target.name = (__typeof__(target.name))dlsym(loader, #name);
#include "common/calls.def"
#undef CALL
    cl_uint entries;
    clInitLayer(sizeof target / sizeof(void *), &target, &entries, &layer);
}

/* It counts nothing, and is the symbol by which a scenario finds the real loader. */
__attribute__((visibility("hidden"))) __typeof__(clGetPlatformIDs) clGetPlatformIDs;

#define CALL(name, Type, report, effect, parameters, arguments)                                    \
    Type CL_API_CALL name parameters;                                                              \
    Type CL_API_CALL name parameters                                                               \
    {                                                                                              \
        return layer->name arguments;                                                              \
    }
#include "common/calls.def"
