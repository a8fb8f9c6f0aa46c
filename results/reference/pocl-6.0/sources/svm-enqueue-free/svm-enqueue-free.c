#include <clleak/scenario.h>

enum { BYTES = 4096 };

static void setup(struct clleak *t)
{
    cl_device_svm_capabilities svm;
    if (CLLEAK_OK(t,
                  clGetDeviceInfo(t->device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL)) &&
        clleak_require(t, svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                       "the device has no shared virtual memory"))
        clleak_open(t);
}

static void iterate(struct clleak *t)
{
    void *shared = clSVMAlloc(t->context, CL_MEM_READ_WRITE, BYTES, 0);
    if (!clleak_expect(t, shared != NULL, "clSVMAlloc returned NULL"))
        return;
    const cl_uint pattern = (cl_uint)t->iteration;
    const bool handed_over =
        CLLEAK_OK(t, clEnqueueSVMMemFill(t->queue, shared, &pattern, sizeof pattern, BYTES, 0, NULL,
                                         NULL)) &&
        CLLEAK_OK(t, clEnqueueSVMFree(t->queue, 1, &shared, NULL, NULL, 0, NULL, NULL));
    CLLEAK_OK(t, clFinish(t->queue));
    if (!handed_over)
        clSVMFree(t->context, shared);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "allocate shared virtual memory, fill it and free it with clEnqueueSVMFree",
    .per = "allocation",
    .opencl = 200,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clSVMAlloc clEnqueueSVMMemFill clEnqueueSVMFree",
};
