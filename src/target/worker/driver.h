/* Loads exactly one driver. */
#ifndef TARGET_WORKER_DRIVER_H
#define TARGET_WORKER_DRIVER_H

#include "clleak/scenario.h"
#include "common/protocol.h"

#define LOADER_LIBRARY "libOpenCL.so.1"

enum { MOST_DEVICES = 256 };

/* The worker is not linked with a loader, so its own few calls go through pointers. */
typedef struct {
    __typeof__(clGetPlatformIDs) *get_platforms;
    __typeof__(clGetPlatformInfo) *platform_info;
    __typeof__(clGetDeviceIDs) *get_devices;
    __typeof__(clGetDeviceInfo) *device_info;

    void *library;           /* dlopen's handle */
    void *loader;            /* NULL for a vendor's own libOpenCL.so */
    cl_platform_id platform; /* the first with a device, else the first */
    size_t device_count;
    cl_device_id devices[MOST_DEVICES];
    cl_platform_id platform_of[MOST_DEVICES];
} LoadedDriver;

/* Opens the library by itself, which shows the errors that a loader hides. Returns whether it is a
 * vendor's own libOpenCL.so rather than an ICD. Refuses what is neither. */
bool driver_is_direct(const char *library);

/* Makes the cl* symbols global, for the scenario. Refuses unless every platform is `library`'s. */
void driver_load(LoadedDriver *driver, const char *library, bool direct);

/* The same for a job, whose device must be there. */
void driver_load_device(LoadedDriver *driver, const Job *job);

/* Returns NULL, or why the memory of the job's device cannot be read. */
const char *driver_open_device_memory(const LoadedDriver *driver, const Job *job);

/* "OpenCL 1.2 ..." is 120. */
unsigned long version_number(const char *version);

/* Makes the system loader's symbols global, which loads no driver yet. NULL where there is none. */
void *loader_open(void);

/* Empty where the query fails. Valid until the next call. */
const char *device_text(const LoadedDriver *driver, cl_device_id device, cl_device_info name);
/* 0 where the query fails. Also for a cl_bool. */
cl_uint device_uint(const LoadedDriver *driver, cl_device_id device, cl_device_info name);
cl_device_type device_type(const LoadedDriver *driver, cl_device_id device);
bool device_has_extension(const LoadedDriver *driver, cl_device_id device, const char *extension);

#endif
