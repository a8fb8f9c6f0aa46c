#include "target/worker/worker.h"

#include "target/probe/probe.h"

#include <dlfcn.h>
#include <jemalloc/jemalloc.h>
#include <link.h>

static void send_library(Fact fact, void *handle)
{
    const struct link_map *map;
    if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0)
        send_fact(fact, map->l_name, 0);
}

static void send_platform_text(const LoadedDriver *driver, Fact fact, cl_platform_info name)
{
    char text[1024] = "";
    if (driver->platform_info(driver->platform, name, sizeof text - 1, text, NULL) == CL_SUCCESS)
        send_fact(fact, text, 0);
}

static const char *type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
}

static void send_device(const LoadedDriver *driver, cl_device_id device)
{
    send_fact(FACT_DEVICE, device_text(driver, device, CL_DEVICE_NAME), 0);
    send_fact(FACT_DEVICE_VENDOR, device_text(driver, device, CL_DEVICE_VENDOR), 0);
    send_fact(FACT_DEVICE_TYPE, type_name(device_type(driver, device)), 0);
    send_fact(FACT_DEVICE_VERSION, device_text(driver, device, CL_DEVICE_VERSION), 0);
    send_fact(FACT_DRIVER_VERSION, device_text(driver, device, CL_DRIVER_VERSION), 0);
    char address[PCI_ADDRESS_TEXT];
    device_pci_address(driver->device_info, device, address);
    if (address[0] && address[0] != ':')
        send_fact(FACT_PCI_ADDRESS, address, 0);
}

static void send_entry_point(const char *call, const void *function)
{
    Dl_info info;
    struct link_map *map;
    if (!function || !dladdr1(function, &info, (void **)&map, RTLD_DL_LINKMAP))
        return;
    char text[LONGEST_FACT];
    snprintf(text, sizeof text, "%s %s", call, map->l_name);
    send_fact(FACT_ENTRY_POINT, text, (int64_t)((uintptr_t)function - map->l_addr));
}

/* A driver's table ends with the calls of the OpenCL version that it was built for. */
static size_t dispatch_size(const LoadedDriver *driver)
{
    char version[256] = "";
    driver->platform_info(driver->platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 3.1") >= 0)
        return DISPATCH_ENTRIES * sizeof(void *);
    if (strcmp(version, "OpenCL 3") >= 0)
        return offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void *);
    if (strcmp(version, "OpenCL 2.1") >= 0)
        return offsetof(cl_icd_dispatch, clSetProgramReleaseCallback);
    return strcmp(version, "OpenCL 2") >= 0
               ? offsetof(cl_icd_dispatch, clCloneKernel)
               : offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties);
}

static void send_entry_points(const LoadedDriver *driver)
{
    /* Every object of an ICD begins with a pointer to its dispatch table. */
    const void *const *table = driver->loader ? *(const void *const **)driver->platform : NULL;
    const size_t size = dispatch_size(driver);
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++) {
        const int index = call_dispatch_index(call);
        if (index >= 0 && !table)
            send_entry_point(call_names[call], dlsym(driver->library, call_names[call]));
        else if (index >= 0 && (size_t)index * sizeof *table < size)
            send_entry_point(call_names[call], table[index]);
    }
}

/* Only where NVML lists a process that has a context does its silence mean that there is none. The
 * context goes with the process. */
static void send_nvml_listing(const LoadedDriver *driver)
{
    cl_device_id device = driver->devices[0];
    __typeof__(clCreateContext) *create =
        dlsym(driver->loader ? driver->loader : driver->library, "clCreateContext");
    if (driver->device_count > 0 && create &&
        device_uint(driver, device, CL_DEVICE_VENDOR_ID) == VENDOR_NVIDIA &&
        !device_memory_open(VENDOR_NVIDIA) && create(NULL, 1, &device, NULL, NULL, NULL) &&
        device_memory_read() > 0)
        send_fact(FACT_LISTED_BY_NVML, "", 0);
}

void survey(const char *library)
{
    const char *version;
    size_t size = sizeof version;
    if (mallctl("version", &version, &size, NULL, 0) == 0)
        send_fact(FACT_JEMALLOC, version, 0);

    static LoadedDriver driver;
    driver_load(&driver, library, driver_is_direct(library));
    send_library(FACT_LIBRARY, driver.library);
    send_library(FACT_LOADER, driver.loader);
    send_platform_text(&driver, FACT_FAMILY, CL_PLATFORM_NAME);
    send_platform_text(&driver, FACT_VENDOR, CL_PLATFORM_VENDOR);
    send_platform_text(&driver, FACT_PLATFORM_VERSION, CL_PLATFORM_VERSION);
    for (size_t i = 0; i < driver.device_count; i++)
        send_device(&driver, driver.devices[i]);
    send_entry_points(&driver);
    send_nvml_listing(&driver);
}
