#include <clleak/scenario.h>

extern const char stamp_cl[];

/* The extension is provisional: headers hide it or disagree about it, so the calls are declared
 * here. Others have changed their signatures, but these five are the same in 0.9 and 1.0. */
typedef struct _cl_command_buffer_khr *command_buffer;
enum { DEVICE_REQUIRED_QUEUE_PROPERTIES = 0x12AA };

static struct {
    command_buffer(CL_API_CALL *clCreateCommandBufferKHR)(cl_uint, const cl_command_queue *,
                                                          const cl_properties *, cl_int *);
    cl_int(CL_API_CALL *clCommandNDRangeKernelKHR)(command_buffer, cl_command_queue,
                                                   const cl_properties *, cl_kernel, cl_uint,
                                                   const size_t *, const size_t *, const size_t *,
                                                   cl_uint, const cl_uint *, cl_uint *, void *);
    cl_int(CL_API_CALL *clFinalizeCommandBufferKHR)(command_buffer);
    cl_int(CL_API_CALL *clEnqueueCommandBufferKHR)(cl_uint, cl_command_queue *, command_buffer,
                                                   cl_uint, const cl_event *, cl_event *);
    cl_int(CL_API_CALL *clReleaseCommandBufferKHR)(command_buffer);
} khr;

static bool check_version(struct clleak *t)
{
    static cl_name_version extensions[1024];
    size_t size;
    if (!CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_EXTENSIONS_WITH_VERSION,
                                      sizeof extensions, extensions, &size)))
        return false;
    cl_version version = 0;
    for (size_t i = 0; i < size / sizeof *extensions; i++)
        if (strcmp(extensions[i].name, "cl_khr_command_buffer") == 0)
            version = extensions[i].version;
    char why[128];
    snprintf(why, sizeof why, "cl_khr_command_buffer is version %u.%u, not 0.9 or 1.0",
             CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
    return clleak_require(
        t, version >= CL_MAKE_VERSION(0, 9, 0) && version < CL_MAKE_VERSION(1, 1, 0), why);
}

static void *find(struct clleak *t, const char *call)
{
    void *address = clGetExtensionFunctionAddressForPlatform(t->platform, call);
    clleak_expect(t, address != NULL, "the driver lacks a call of cl_khr_command_buffer");
    return address;
}

static void setup(struct clleak *t)
{
    cl_command_queue_properties required;
    if (!check_version(t) ||
        !CLLEAK_OK(t, clGetDeviceInfo(t->device, DEVICE_REQUIRED_QUEUE_PROPERTIES, sizeof required,
                                      &required, NULL)) ||
        !clleak_open_kernel(t, stamp_cl, "stamp"))
        return;
    cl_int error;
    CLLEAK_OK(t, clReleaseCommandQueue(t->queue));
    t->queue = clCreateCommandQueue(t->context, t->device, required, &error);
    clleak_ok(t, "clCreateCommandQueue", error);
    khr.clCreateCommandBufferKHR = find(t, "clCreateCommandBufferKHR");
    khr.clCommandNDRangeKernelKHR = find(t, "clCommandNDRangeKernelKHR");
    khr.clFinalizeCommandBufferKHR = find(t, "clFinalizeCommandBufferKHR");
    khr.clEnqueueCommandBufferKHR = find(t, "clEnqueueCommandBufferKHR");
    khr.clReleaseCommandBufferKHR = find(t, "clReleaseCommandBufferKHR");
}

static void iterate(struct clleak *t)
{
    cl_int error;
    command_buffer commands = khr.clCreateCommandBufferKHR(1, &t->queue, NULL, &error);
    if (!clleak_ok(t, "clCreateCommandBufferKHR", error))
        return;
    const cl_uint seed = (cl_uint)t->iteration;
    const size_t items = CLLEAK_ITEMS;
    if (CLLEAK_OK(t, clSetKernelArg(t->kernel, 1, sizeof seed, &seed)) &&
        CLLEAK_OK(t, khr.clCommandNDRangeKernelKHR(commands, NULL, NULL, t->kernel, 1, NULL, &items,
                                                   NULL, 0, NULL, NULL, NULL)) &&
        CLLEAK_OK(t, khr.clFinalizeCommandBufferKHR(commands)) &&
        CLLEAK_OK(t, khr.clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
    CLLEAK_OK(t, khr.clReleaseCommandBufferKHR(commands));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "record a launch in a command buffer, run the buffer and release it",
    .per = "command buffer",
    .opencl = 300,
    .extension = "cl_khr_command_buffer",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateCommandBufferKHR clEnqueueCommandBufferKHR clReleaseCommandBufferKHR",
};
