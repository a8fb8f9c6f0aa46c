/* What is known about each vendor's driver. clleak also measures one that is not listed. */
#ifndef MODEL_VENDORS_H
#define MODEL_VENDORS_H

#include <stdbool.h>

typedef struct {
    const char *name;           /* NULL ends the table */
    const char *module;         /* a pattern for its library's file name */
    const char *cache_variable; /* moves its kernel cache; optional */
    const char *variables;      /* a pattern for those that steer it; optional */
} Vendor;

extern const Vendor vendors[];

/* "PoCL" for "libpocl.so.2". NULL where the module is not known as a driver's, and for NULL. */
const char *vendor_of_module(const char *module);

/* Whether a NAME=VALUE steers a loader, the dynamic linker or one of the drivers, and its name does
 * not suggest a secret. */
bool setting_steers_opencl(const char *setting);

#endif
