#include <clleak/scenario.h>

extern const char stamp_cl[];

enum { BYTES = CLLEAK_ITEMS * sizeof(cl_uint) };

static void setup(struct clleak *t)
{
    cl_device_svm_capabilities svm;
    if (CLLEAK_OK(t,
                  clGetDeviceInfo(t->device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL)) &&
        clleak_require(t, svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                       "the device has no shared virtual memory"))
        clleak_open_kernel(t, stamp_cl, "stamp");
}

static void check_output(struct clleak *t, cl_uint *shared)
{
    if (!CLLEAK_OK(t,
                   clEnqueueSVMMap(t->queue, CL_TRUE, CL_MAP_READ, shared, BYTES, 0, NULL, NULL)))
        return;
    for (cl_uint i = 0; i < CLLEAK_ITEMS; i++)
        clleak_expect(t, shared[i] == (cl_uint)t->iteration + i, "the kernel's output is wrong");
    CLLEAK_OK(t, clEnqueueSVMUnmap(t->queue, shared, 0, NULL, NULL));
}

static void iterate(struct clleak *t)
{
    cl_uint *shared = clSVMAlloc(t->context, CL_MEM_READ_WRITE, BYTES, 0);
    if (!clleak_expect(t, shared != NULL, "clSVMAlloc returned NULL"))
        return;
    if (CLLEAK_OK(t, clSetKernelArgSVMPointer(t->kernel, 0, shared)) && clleak_launch(t, NULL))
        check_output(t, shared);
    /* clSVMFree does not wait for commands that use the memory. */
    CLLEAK_OK(t, clFinish(t->queue));
    clSVMFree(t->context, shared);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "allocate shared virtual memory, run a kernel on it, map it and free it",
    .per = "allocation",
    .opencl = 200,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clSVMAlloc clSetKernelArgSVMPointer clEnqueueSVMMap clEnqueueSVMUnmap clSVMFree",
};
