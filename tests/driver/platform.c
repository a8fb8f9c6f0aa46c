/* The platform and its devices, as the settings describe them. */
#include "driver/driver.h"

enum { MOST_DEVICES = 2 };

static struct _cl_platform_id the_platform = {&dispatch};
static struct _cl_device_id the_devices[MOST_DEVICES] = {{&dispatch, NULL}, {&dispatch, NULL}};
static const char *platform_name, *driver_version;
static cl_uint device_count, vendor_id;
static cl_device_type type;
static bool has_compiler;
bool full_driver;

__attribute__((constructor)) static void read_settings(void)
{
    platform_name = setting("CLLEAK_TEST_PLATFORM", "Test Platform");
    driver_version = setting("CLLEAK_TEST_VERSION", "1.0");
    the_devices[0].name = setting("CLLEAK_TEST_DEVICE", "Test Device");
    the_devices[1].name = setting("CLLEAK_TEST_DEVICE2", "Second Device");
    const unsigned long count = strtoul(setting("CLLEAK_TEST_DEVICES", "1"), NULL, 10);
    device_count = count < MOST_DEVICES ? (cl_uint)count : MOST_DEVICES;
    vendor_id = (cl_uint)strtoul(setting("CLLEAK_TEST_VENDOR_ID", "0"), NULL, 0);
    has_compiler = strcmp(setting("CLLEAK_TEST_COMPILER", "1"), "0") != 0;
    full_driver = strcmp(setting("CLLEAK_TEST_FULL", "0"), "0") != 0;
    const char *word = setting("CLLEAK_TEST_TYPE", "cpu");
    type = strcmp(word, "gpu") == 0           ? CL_DEVICE_TYPE_GPU
           : strcmp(word, "accelerator") == 0 ? CL_DEVICE_TYPE_ACCELERATOR
                                              : CL_DEVICE_TYPE_CPU;
}

cl_int do_clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (platforms && num_entries > 0)
        platforms[0] = &the_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int do_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                            void *value, size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    switch (name) {
    case CL_PLATFORM_NAME:
        return answer_text(query, platform_name);
    case CL_PLATFORM_VENDOR:
        return answer_text(query, "clleak");
    case CL_PLATFORM_VERSION:
        return answer_text(query, "OpenCL 1.2 test");
    case CL_PLATFORM_PROFILE:
        return answer_text(query, "FULL_PROFILE");
#ifdef DIRECT
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(query, "");
#else
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(query, "cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(query, "TEST");
#endif
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int do_clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                         cl_device_id *devices, cl_uint *num_devices)
{
    const cl_uint count = device_type & (type | CL_DEVICE_TYPE_DEFAULT) ? device_count : 0;
    for (cl_uint i = 0; devices && i < count && i < num_entries; i++)
        devices[i] = &the_devices[i];
    if (num_devices)
        *num_devices = count;
    return count > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int answer_capability(Query query, cl_device_info name)
{
    switch (name) {
    case CL_DEVICE_AVAILABLE:
        return ANSWER(query, cl_bool, CL_TRUE);
    case CL_DEVICE_COMPILER_AVAILABLE:
        return ANSWER(query, cl_bool, has_compiler);
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_LINKER_AVAILABLE:
        return ANSWER(query, cl_bool, CL_FALSE);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(query, cl_ulong, 1 << 30);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(query, cl_uint, 1);
    case CL_DEVICE_ADDRESS_BITS:
        return ANSWER(query, cl_uint, 8 * sizeof(void *));
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ANSWER(query, cl_uint, 64);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(query, size_t, 256);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer(query, (size_t[]){256, 1, 1}, 3 * sizeof(size_t));
    case CL_DEVICE_SVM_CAPABILITIES:
        return full_driver ? ANSWER(query, cl_bitfield, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)
                           : CL_INVALID_VALUE;
    case CL_DEVICE_QUEUE_PROPERTIES:
        return ANSWER(query, cl_command_queue_properties, 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return ANSWER(query, cl_device_partition_property, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int do_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    switch (name) {
    case CL_DEVICE_NAME:
        return answer_text(query, device->name);
    case CL_DEVICE_VENDOR:
        return answer_text(query, "clleak");
    case CL_DEVICE_VERSION:
        return answer_text(query, "OpenCL 1.2 test");
    case CL_DRIVER_VERSION:
        return answer_text(query, driver_version);
    case CL_DEVICE_EXTENSIONS:
        return answer_text(query, "");
    case CL_DEVICE_TYPE:
        return ANSWER(query, cl_device_type, type);
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(query, cl_uint, vendor_id);
    case CL_DEVICE_PLATFORM:
        return ANSWER(query, cl_platform_id, &the_platform);
    case CL_DEVICE_PARENT_DEVICE:
        return ANSWER(query, cl_device_id, NULL);
    default:
        return answer_capability(query, name);
    }
}

cl_int do_clRetainDevice(cl_device_id device)
{
    return CL_SUCCESS;
}

cl_int do_clReleaseDevice(cl_device_id device)
{
    return CL_SUCCESS;
}
