#include "target/worker/worker.h"

#include "target/probe/probe.h"

#include <dlfcn.h>
#include <limits.h>

typedef __typeof__(clGetPlatformIDs) *GetPlatforms;

static void *extension_function(void *library, const char *name)
{
    void *(*look_up)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    return look_up ? look_up(name) : NULL;
}

static GetPlatforms icd_entry(void *library)
{
    return (GetPlatforms)extension_function(library, "clIcdGetPlatformIDsKHR");
}

/* The library may be a loader, which must not go on to load itself as the chosen driver. */
static bool is_loader(void *library)
{
    const char *chosen = getenv("OCL_ICD_VENDORS");
    setenv("OCL_ICD_VENDORS", "/dev/null/", 1);
    const bool answers = extension_function(library, "clGetICDLoaderInfoOCLICD") != NULL;
    if (chosen)
        setenv("OCL_ICD_VENDORS", chosen, 1);
    return answers;
}

bool driver_is_direct(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        refuse("%s", dlerror());
    if (is_loader(handle))
        refuse("%s is an ICD loader, not a driver; name the driver's .icd file", library);
    if (icd_entry(handle))
        return false;
    if (!dlsym(handle, "clGetPlatformIDs"))
        refuse("%s is not an OpenCL driver", library);
    return true;
}

/* Were it not for NODELETE, the dynamic linker would allocate at the scenario's first call, to
 * note that the module now depends on this library. */
static void *open_for_scenario(const char *library)
{
    return dlopen(library, RTLD_LAZY | RTLD_GLOBAL | RTLD_NODELETE);
}

void *loader_open(void)
{
    return open_for_scenario(LOADER_LIBRARY);
}

static void *required(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        refuse("%s", dlerror());
    return function;
}

static size_t list_platforms(GetPlatforms get, cl_platform_id *platforms)
{
    cl_uint count = 0;
    if (!get || get(0, NULL, &count) != CL_SUCCESS || count == 0)
        return 0;
    count = count < MOST_PLATFORMS ? count : MOST_PLATFORMS;
    return get(count, platforms, NULL) == CL_SUCCESS ? count : 0;
}

/* A loader may have been told of other drivers in ways that clleak does not know. */
static void check_platforms(const LoadedDriver *driver, const char *library,
                            const cl_platform_id *platforms, size_t count)
{
    cl_platform_id own[MOST_PLATFORMS];
    const size_t own_count = driver->library ? list_platforms(icd_entry(driver->library), own) : 0;
    for (size_t i = 0; i < count; i++) {
        bool found = false;
        for (size_t k = 0; k < own_count; k++)
            found = found || own[k] == platforms[i];
        if (found)
            continue;
        char name[256] = "";
        driver->platform_info(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        refuse("the loader offers the platform \"%s\", which does not come from %s", name, library);
    }
}

static void add_devices(LoadedDriver *driver, cl_platform_id platform)
{
    const cl_uint room = (cl_uint)(MOST_DEVICES - driver->device_count);
    cl_uint count = 0;
    if (room == 0 || driver->get_devices(platform, CL_DEVICE_TYPE_ALL, room,
                                         driver->devices + driver->device_count, &count) != 0)
        return;
    for (cl_uint i = 0; i < count && i < room; i++)
        driver->platform_of[driver->device_count++] = platform;
}

void driver_load(LoadedDriver *driver, const char *library, bool direct)
{
    void *api = direct ? open_for_scenario(library) : loader_open();
    if (!api)
        refuse("%s%s", direct ? "" : "no OpenCL loader, such as ocl-icd: ", dlerror());
    driver->get_platforms = required(api, "clGetPlatformIDs");
    driver->platform_info = required(api, "clGetPlatformInfo");
    driver->get_devices = required(api, "clGetDeviceIDs");
    driver->device_info = required(api, "clGetDeviceInfo");

    cl_platform_id platforms[MOST_PLATFORMS];
    const size_t count = list_platforms(driver->get_platforms, platforms);
    if (count == 0)
        refuse("%s loads, but offers no platform", library);
    driver->loader = direct ? NULL : api;
    driver->library = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!direct)
        check_platforms(driver, library, platforms, count);
    for (size_t i = 0; i < count; i++)
        add_devices(driver, platforms[i]);
    driver->platform = driver->device_count ? driver->platform_of[0] : platforms[0];
}

const char *device_text(const LoadedDriver *driver, cl_device_id device, cl_device_info name)
{
    static char text[32 * 1024];
    if (driver->device_info(device, name, sizeof text - 1, text, NULL) != CL_SUCCESS)
        text[0] = '\0';
    return text;
}

cl_uint device_uint(const LoadedDriver *driver, cl_device_id device, cl_device_info name)
{
    cl_uint value = 0;
    driver->device_info(device, name, sizeof value, &value, NULL);
    return value;
}

cl_device_type device_type(const LoadedDriver *driver, cl_device_id device)
{
    cl_device_type type = 0;
    driver->device_info(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type;
}

bool device_has_extension(const LoadedDriver *driver, cl_device_id device, const char *extension)
{
    const size_t length = strlen(extension);
    for (const char *at = device_text(driver, device, CL_DEVICE_EXTENSIONS); *at;) {
        const size_t word = strcspn(at, " ");
        if (word == length && strncmp(at, extension, length) == 0)
            return true;
        at += word + strspn(at + word, " ");
    }
    return false;
}

unsigned long version_number(const char *version)
{
    char *end;
    const unsigned long major = strtoul(version + strcspn(version, "0123456789"), &end, 10);
    return 100 * major + (*end == '.' ? 10 * strtoul(end + 1, NULL, 10) : 0);
}

void driver_load_device(LoadedDriver *driver, const Job *job)
{
    thread_place = IN_DRIVER;
    driver_load(driver, job->library, job->direct);
    thread_place = IN_APPLICATION;
    if (job->device >= driver->device_count)
        refuse("the driver no longer offers device %u", (unsigned)job->device);
}

const char *driver_open_device_memory(const LoadedDriver *driver, const Job *job)
{
    cl_device_id device = driver->devices[job->device];
    if (device_type(driver, device) & CL_DEVICE_TYPE_CPU)
        return "a CPU device";
    device_memory_choose(driver->device_info, device);
    const char *problem = device_memory_open(device_uint(driver, device, CL_DEVICE_VENDOR_ID));
    if (job->listed_by_nvml)
        nvml_memory_trust_absence();
    return problem;
}

#define ASK(name, variable) driver->device_info(device, name, sizeof(variable), &(variable), NULL)

Capabilities capabilities_of(const LoadedDriver *driver, size_t index)
{
    cl_device_id device = driver->devices[index];
    char platform_version[256] = "";
    driver->platform_info(driver->platform_of[index], CL_PLATFORM_VERSION,
                          sizeof platform_version - 1, platform_version, NULL);
    const unsigned long own = version_number(device_text(driver, device, CL_DEVICE_VERSION));
    const unsigned long platforms = version_number(platform_version);
    Capabilities found = {.version = (unsigned)(own < platforms ? own : platforms),
                          .type = device_type(driver, device)};
    for (size_t i = 0; i < driver->device_count; i++)
        if (i != index && driver->platform_of[i] == driver->platform_of[index])
            found.other_types |= device_type(driver, driver->devices[i]);
    ASK(CL_DEVICE_MAX_COMPUTE_UNITS, found.compute_units);
    ASK(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, found.most_sub_devices);
    ASK(CL_DEVICE_MEM_BASE_ADDR_ALIGN, found.alignment);
    ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, found.largest_allocation);
    ASK(CL_DEVICE_QUEUE_PROPERTIES, found.queue_properties);
    found.alignment /= CHAR_BIT;
    found.images = device_uint(driver, device, CL_DEVICE_IMAGE_SUPPORT);
    if (found.version >= 200)
        ASK(CL_DEVICE_SVM_CAPABILITIES, found.svm);
    found.spirv = found.version >= 210 &&
                  device_uint(driver, device, CL_DEVICE_ADDRESS_BITS) == 64 &&
                  strstr(device_text(driver, device, CL_DEVICE_IL_VERSION), "SPIR-V");
    for (Extension each = EXTENSION_UNIFIED_MEMORY; each <= EXTENSION_COMMAND_BUFFER; each++)
        found.extensions[each] = device_has_extension(driver, device, extension_names[each]);
    const char *names = device_text(driver, device, CL_DEVICE_BUILT_IN_KERNELS);
    if (strcspn(names, ";") < sizeof found.built_in_kernel)
        memcpy(found.built_in_kernel, names, strcspn(names, ";"));
    return found;
}
