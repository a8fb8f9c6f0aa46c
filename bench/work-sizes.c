#include <clleak/scenario.h>

extern const char stamp_group_cl[];

static size_t most_items;
static size_t most_along[16]; /* a device has three dimensions or more */

/* Outlives teardown, so that the size is new in a fresh context too. */
static size_t local[3] = {0, 1, 1};

static void setup(struct clleak *t)
{
    const cl_uint count = CLLEAK_ITEMS;
    if (clleak_open_kernel(t, stamp_group_cl, "stamp_group") &&
        CLLEAK_OK(t, clSetKernelArg(t->kernel, 2, sizeof count, &count)) &&
        CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof most_along,
                                     most_along, NULL)))
        CLLEAK_OK(t, clGetKernelWorkGroupInfo(t->kernel, t->device, CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof most_items, &most_items, NULL));
}

/* Counts like an odometer through every shape that the device allows, and then starts again.
 * Groups of up to 256 items have some 5,000 shapes. */
static void next_size(void)
{
    for (size_t i = 0; i < 3; i++) {
        local[i]++;
        if (local[i] <= most_along[i] && local[0] * local[1] * local[2] <= most_items)
            return;
        local[i] = 1;
    }
}

static void iterate(struct clleak *t)
{
    const cl_uint seed = (cl_uint)t->iteration;
    next_size();
    if (CLLEAK_OK(t, clSetKernelArg(t->kernel, 1, sizeof seed, &seed)) &&
        CLLEAK_OK(
            t, clEnqueueNDRangeKernel(t->queue, t->kernel, 3, NULL, local, local, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel with a local size that it has not had before",
    .per = "launch",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clEnqueueNDRangeKernel",
};
