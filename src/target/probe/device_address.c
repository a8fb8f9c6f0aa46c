/* Apart from device.c, since a reproducer does not ask for addresses. */
#include "target/probe/device_address.h"

#include "target/probe/device_sources.h"

#include <stdio.h>

/* From cl_khr_pci_bus_info and cl_amd_device_attribute_query, which older headers lack. */
enum { KHR_PCI_BUS_INFO = 0x410F, AMD_TOPOLOGY = 0x4037, AMD_TOPOLOGY_PCIE = 1 };
typedef struct {
    cl_uint domain, bus, device, function;
} BusInfo;
typedef struct {
    cl_uint type;
    cl_uchar unused[17], bus, device, function;
} Topology;

void device_memory_choose(__typeof__(clGetDeviceInfo) *query, cl_device_id device)
{
    cl_device_type type = 0;
    query(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_CPU)
        return;
    BusInfo pci;
    Topology amd;
    char address[48] = "";
    if (query(device, KHR_PCI_BUS_INFO, sizeof pci, &pci, NULL) == CL_SUCCESS)
        snprintf(address, sizeof address, "%04x:%02x:%02x.%x", pci.domain, pci.bus, pci.device,
                 pci.function);
    else if (query(device, AMD_TOPOLOGY, sizeof amd, &amd, NULL) == CL_SUCCESS &&
             amd.type == AMD_TOPOLOGY_PCIE)
        snprintf(address, sizeof address, ":%02x:%02x.%x", amd.bus, amd.device, amd.function);
    drm_memory_choose(address);
}
