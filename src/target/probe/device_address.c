/* Apart from device.c, since a reproducer does not ask for addresses. */
#include "target/probe/probe.h"

#include <stdio.h>

/* From cl_khr_pci_bus_info and from AMD's and NVIDIA's extensions, which older headers lack. */
enum { KHR_PCI_BUS_INFO = 0x410F, AMD_TOPOLOGY = 0x4037, AMD_TOPOLOGY_PCIE = 1 };
enum { NV_PCI_BUS_ID = 0x4008, NV_PCI_SLOT_ID = 0x4009, NV_PCI_DOMAIN_ID = 0x400A };
typedef struct {
    cl_uint domain, bus, device, function;
} BusInfo;
typedef struct {
    cl_uint type;
    cl_uchar unused[17], bus, device, function;
} Topology;

static bool ask_nvidia(__typeof__(clGetDeviceInfo) *query, cl_device_id device, BusInfo *pci)
{
    cl_uint slot = 0;
    const bool known =
        query(device, NV_PCI_DOMAIN_ID, sizeof pci->domain, &pci->domain, NULL) == CL_SUCCESS &&
        query(device, NV_PCI_BUS_ID, sizeof pci->bus, &pci->bus, NULL) == CL_SUCCESS &&
        query(device, NV_PCI_SLOT_ID, sizeof slot, &slot, NULL) == CL_SUCCESS;
    pci->device = slot >> 3;
    pci->function = slot & 7;
    return known;
}

void device_pci_address(__typeof__(clGetDeviceInfo) *query, cl_device_id device,
                        char address[PCI_ADDRESS_TEXT])
{
    BusInfo pci;
    Topology amd;
    address[0] = '\0';
    if (query(device, KHR_PCI_BUS_INFO, sizeof pci, &pci, NULL) == CL_SUCCESS ||
        ask_nvidia(query, device, &pci))
        snprintf(address, PCI_ADDRESS_TEXT, "%04x:%02x:%02x.%x", pci.domain, pci.bus, pci.device,
                 pci.function);
    else if (query(device, AMD_TOPOLOGY, sizeof amd, &amd, NULL) == CL_SUCCESS &&
             amd.type == AMD_TOPOLOGY_PCIE)
        snprintf(address, PCI_ADDRESS_TEXT, ":%02x:%02x.%x", amd.bus, amd.device, amd.function);
}

void device_memory_choose(__typeof__(clGetDeviceInfo) *query, cl_device_id device)
{
    cl_device_type type = 0;
    query(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_CPU)
        return;
    char address[PCI_ADDRESS_TEXT];
    device_pci_address(query, device, address);
    drm_memory_choose(address);
}
