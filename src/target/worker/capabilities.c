#include "target/worker/worker.h"

#include <limits.h>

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
    cl_bool images = CL_FALSE;
    cl_uint address_bits = 0;
    ASK(CL_DEVICE_MAX_COMPUTE_UNITS, found.compute_units);
    ASK(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, found.most_sub_devices);
    ASK(CL_DEVICE_MEM_BASE_ADDR_ALIGN, found.alignment);
    ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, found.largest_allocation);
    ASK(CL_DEVICE_QUEUE_PROPERTIES, found.queue_properties);
    ASK(CL_DEVICE_IMAGE_SUPPORT, images);
    ASK(CL_DEVICE_ADDRESS_BITS, address_bits);
    found.alignment /= CHAR_BIT;
    found.images = images;
    if (found.version >= 200)
        ASK(CL_DEVICE_SVM_CAPABILITIES, found.svm);
    found.spirv = found.version >= 210 && address_bits == 64 &&
                  strstr(device_text(driver, device, CL_DEVICE_IL_VERSION), "SPIR-V");
    for (Extension each = EXTENSION_UNIFIED_MEMORY; each <= EXTENSION_COMMAND_BUFFER; each++)
        found.extensions[each] = device_has_extension(driver, device, extension_names[each]);
    const char *names = device_text(driver, device, CL_DEVICE_BUILT_IN_KERNELS);
    if (strcspn(names, ";") < sizeof found.built_in_kernel)
        memcpy(found.built_in_kernel, names, strcspn(names, ";"));
    return found;
}
