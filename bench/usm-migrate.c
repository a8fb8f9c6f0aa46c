#include <clleak/scenario.h>

enum { SIZE = 4096 };

/* Many releases of the headers lack these. */
static struct {
    void *(CL_API_CALL *clSharedMemAllocINTEL)(cl_context, cl_device_id, const cl_ulong *, size_t,
                                               cl_uint, cl_int *);
    cl_int(CL_API_CALL *clEnqueueMigrateMemINTEL)(cl_command_queue, const void *, size_t,
                                                  cl_mem_migration_flags, cl_uint, const cl_event *,
                                                  cl_event *);
    cl_int(CL_API_CALL *clMemFreeINTEL)(cl_context, void *);
} usm;

static void *find(struct clleak *t, const char *call)
{
    void *address = clGetExtensionFunctionAddressForPlatform(t->platform, call);
    clleak_expect(t, address != NULL, "the driver lacks a call of unified shared memory");
    return address;
}

static void setup(struct clleak *t)
{
    enum { DEVICE_SHARED_MEMORY_CAPABILITIES = 0x4192 };
    cl_bitfield shared = 0;
    const cl_int error =
        clGetDeviceInfo(t->device, DEVICE_SHARED_MEMORY_CAPABILITIES, sizeof shared, &shared, NULL);
    if ((error != CL_INVALID_VALUE && !clleak_ok(t, "clGetDeviceInfo", error)) ||
        !clleak_require(t, shared != 0, "the device has no shared allocations"))
        return;
    usm.clSharedMemAllocINTEL = find(t, "clSharedMemAllocINTEL");
    usm.clEnqueueMigrateMemINTEL = find(t, "clEnqueueMigrateMemINTEL");
    usm.clMemFreeINTEL = find(t, "clMemFreeINTEL");
    if (clleak_running(t))
        clleak_open(t);
}

static void iterate(struct clleak *t)
{
    cl_int error;
    void *memory = usm.clSharedMemAllocINTEL(t->context, t->device, NULL, SIZE, 0, &error);
    if (!clleak_ok(t, "clSharedMemAllocINTEL", error))
        return;
    CLLEAK_OK(t, usm.clEnqueueMigrateMemINTEL(t->queue, memory, SIZE, CL_MIGRATE_MEM_OBJECT_HOST, 0,
                                              NULL, NULL));
    CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, usm.clMemFreeINTEL(t->context, memory));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "allocate unified shared memory, migrate it to the host and free it",
    .per = "allocation",
    .extension = "cl_intel_unified_shared_memory",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clSharedMemAllocINTEL clEnqueueMigrateMemINTEL clMemFreeINTEL",
};
