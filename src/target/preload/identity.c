#include "target/preload/preload.h"

#include "target/probe/probe.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock;
static Identity known; /* a forked child inherits this, as it does the queues */
static bool has_queue;

/* Beneath the front lies the loader itself, and a layer is called by it. */
void identity_find_loader(const cl_icd_dispatch *beneath)
{
    const char *loader = stack_loader();
    Dl_info module;
    if (!loader && dladdr((void *)beneath->clGetPlatformIDs, &module))
        loader = module.dli_fname;
    snprintf(known.loader, sizeof known.loader, "%s", loader ? loader : "");
}

void identity_open(void)
{
    pthread_mutex_init(&lock, NULL);
    record->identity = known;
}

static cl_device_id device_of(const cl_icd_dispatch *cl, ObjectType type, void *object)
{
    cl_device_id devices[MOST_WATCHED_DEVICES] = {NULL};
    if (type == OBJECT_QUEUE)
        cl->clGetCommandQueueInfo(object, CL_QUEUE_DEVICE, sizeof(cl_device_id), devices, NULL);
    else
        cl->clGetContextInfo(object, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    return devices[0];
}

/* Every object of an installable driver starts with a pointer to its dispatch table. Any other
 * driver is its own loader. */
static const char *library_of(const cl_icd_dispatch *cl, cl_platform_id platform)
{
    size_t size = 0;
    if (cl->clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    const cl_icd_dispatch *dispatch = *(const cl_icd_dispatch *const *)platform;
    Dl_info module;
    const bool found =
        dladdr(dispatch, &module) || dladdr((void *)dispatch->clGetDeviceInfo, &module);
    return found ? module.dli_fname : NULL;
}

/* Returns the id of the device's vendor. */
static cl_uint describe(const cl_icd_dispatch *cl, cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_uint vendor_id = 0;
    cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor_id, &vendor_id, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_NAME, RECORD_TEXT, known.device, NULL);
    cl->clGetDeviceInfo(device, CL_DRIVER_VERSION, RECORD_TEXT, known.driver_version, NULL);
    cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, RECORD_TEXT, known.family, NULL);
    known.cpu = type & CL_DEVICE_TYPE_CPU;
    const char *library = library_of(cl, platform);
    memcpy(known.library, known.loader, sizeof known.library);
    if (library)
        snprintf(known.library, sizeof known.library, "%s", library);
    record->identity = known;
    return vendor_id;
}

void identity_learn(const cl_icd_dispatch *cl, ObjectType type, void *object)
{
    cl_device_id device = device_of(cl, type, object);
    if (!device)
        return;
    cl_uint vendor_id = 0;
    pthread_mutex_lock(&lock);
    device_memory_choose(cl->clGetDeviceInfo, device);
    if (type == OBJECT_QUEUE && has_queue) {
        char name[RECORD_TEXT] = "";
        cl->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
        record->identity.others |= strcmp(name, known.device) != 0;
    } else if (type == OBJECT_QUEUE || !known.device[0]) {
        vendor_id = describe(cl, device);
        has_queue = type == OBJECT_QUEUE;
    }
    pthread_mutex_unlock(&lock);
    if (vendor_id && !known.cpu)
        sampler_open_device(vendor_id);
}
