#include "target/preload/preload.h"

#include "target/probe/device_address.h"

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
    const char *loader = trace_loader();
    Dl_info module;
    if (!loader && dladdr((void *)beneath->clGetPlatformIDs, &module))
        loader = module.dli_fname;
    snprintf(known.loader, sizeof known.loader, "%s", loader ? loader : "");
}

void identity_open(Identity *identity)
{
    pthread_mutex_init(&lock, NULL);
    *identity = known;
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

static bool is_installable(const cl_icd_dispatch *cl, cl_platform_id platform)
{
    size_t size = 0;
    return cl->clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, 0, NULL, &size) ==
           CL_SUCCESS;
}

/* Every object of an installable driver starts with a pointer to its dispatch table. Any other
 * driver is its own loader. */
static void find_library(Identity *identity, const cl_icd_dispatch *cl, cl_platform_id platform)
{
    memcpy(identity->library, identity->loader, sizeof identity->library);
    if (!is_installable(cl, platform))
        return;
    const cl_icd_dispatch *dispatch = *(const cl_icd_dispatch *const *)platform;
    Dl_info module;
    if (dladdr(dispatch, &module) || dladdr((void *)dispatch->clGetDeviceInfo, &module))
        snprintf(identity->library, sizeof identity->library, "%s", module.dli_fname);
}

static void describe(Identity *identity, const cl_icd_dispatch *cl, cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_NAME, RECORD_TEXT, identity->device, NULL);
    cl->clGetDeviceInfo(device, CL_DRIVER_VERSION, RECORD_TEXT, identity->driver_version, NULL);
    cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, RECORD_TEXT, identity->family, NULL);
    identity->cpu = type & CL_DEVICE_TYPE_CPU;
    find_library(identity, cl, platform);
}

static bool is_described(const Identity *identity, const cl_icd_dispatch *cl, cl_device_id device)
{
    char name[RECORD_TEXT] = "";
    cl->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    return strcmp(name, identity->device) == 0;
}

cl_uint identity_learn(Identity *identity, const cl_icd_dispatch *cl, ObjectType type, void *object)
{
    cl_device_id device = device_of(cl, type, object);
    if (!device)
        return 0;
    cl_uint vendor_id = 0;
    pthread_mutex_lock(&lock);
    device_memory_choose(cl->clGetDeviceInfo, device);
    if (type == OBJECT_QUEUE && has_queue) {
        identity->others = identity->others || !is_described(identity, cl, device);
    } else if (type == OBJECT_QUEUE || !identity->device[0]) {
        describe(&known, cl, device);
        *identity = known;
        has_queue = type == OBJECT_QUEUE;
        cl->clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor_id, &vendor_id, NULL);
    }
    pthread_mutex_unlock(&lock);
    return vendor_id;
}
