/* What a GPU vendor's form asks about a machine. Each is one line. */
#ifndef HOST_HARDWARE_H
#define HOST_HARDWARE_H

/* "card0, renderD128", or "none". */
char *hardware_dri_devices(void);

/* "0000:00:02.0 class 030000 [8086:9a49] i915", for each display controller and accelerator. */
char *hardware_pci_devices(void);

/* Without the values that may identify a disk, a network or a person. */
char *hardware_boot_parameters(void);

#endif
