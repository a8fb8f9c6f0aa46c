#include <clleak/scenario.h>

enum { WIDTH = 1024 };

static cl_uchar pixels[WIDTH * 4];

static void setup(struct clleak *t)
{
    cl_bool images;
    if (CLLEAK_OK(
            t, clGetDeviceInfo(t->device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL)) &&
        clleak_require(t, images, "the device has no images"))
        clleak_open(t);
}

static void read_as_image(struct clleak *t, cl_mem buffer)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH, .buffer = buffer};
    cl_int error;
    cl_mem image = clCreateImage(t->context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error);
    if (!clleak_ok(t, "clCreateImage", error))
        return;
    const size_t origin[] = {0, 0, 0}, region[] = {WIDTH, 1, 1};
    cl_uchar out[sizeof pixels];
    if (CLLEAK_OK(t, clEnqueueReadImage(t->queue, image, CL_TRUE, origin, region, 0, 0, out, 0,
                                        NULL, NULL)))
        clleak_expect(t, memcmp(out, pixels, sizeof out) == 0, "the image lacks its buffer's data");
    CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, clReleaseMemObject(image));
}

static void iterate(struct clleak *t)
{
    cl_int error;
    memset(pixels, (cl_uchar)t->iteration, sizeof pixels);
    cl_mem buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   sizeof pixels, pixels, &error);
    if (!clleak_ok(t, "clCreateBuffer", error))
        return;
    read_as_image(t, buffer);
    CLLEAK_OK(t, clReleaseMemObject(buffer));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a buffer and a 1D image on it, read the image and release both",
    .per = "image",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateBuffer clCreateImage",
};
