/* An installable driver that hands out the test driver's platform as its own. */
#include <dlfcn.h>
#include <stddef.h>

void *clGetExtensionFunctionAddress(const char *name);

void *clGetExtensionFunctionAddress(const char *name)
{
    void *beneath = dlopen(BENEATH, RTLD_NOW);
    __typeof__(clGetExtensionFunctionAddress) *forward = beneath ? dlsym(beneath, __func__) : NULL;
    return forward ? forward(name) : NULL;
}
