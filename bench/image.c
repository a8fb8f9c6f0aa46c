#include <clleak/scenario.h>

enum { SIDE = 128 };

static void setup(struct clleak *t)
{
    cl_bool images;
    if (CLLEAK_OK(
            t, clGetDeviceInfo(t->device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL)) &&
        clleak_require(t, images, "the device has no images"))
        clleak_open(t);
}

static void iterate(struct clleak *t)
{
    static cl_uchar in[SIDE * SIDE * 4], out[sizeof in];
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_int error;
    cl_mem image = clCreateImage(t->context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error);
    if (!clleak_ok(t, "clCreateImage", error))
        return;
    const size_t origin[] = {0, 0, 0}, region[] = {SIDE, SIDE, 1};
    memset(in, (cl_uchar)t->iteration, sizeof in);
    if (CLLEAK_OK(t, clEnqueueWriteImage(t->queue, image, CL_TRUE, origin, region, 0, 0, in, 0,
                                         NULL, NULL)) &&
        CLLEAK_OK(t, clEnqueueReadImage(t->queue, image, CL_TRUE, origin, region, 0, 0, out, 0,
                                        NULL, NULL)))
        clleak_expect(t, memcmp(in, out, sizeof in) == 0, "the image lacks what was written to it");
    CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, clReleaseMemObject(image));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a 2D image, write to it, read it and release it",
    .per = "image",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateImage clEnqueueWriteImage clEnqueueReadImage",
};
