#include <clleak/scenario.h>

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
    cl_int error;
    cl_sampler sampler =
        clCreateSampler(t->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, &error);
    if (!clleak_ok(t, "clCreateSampler", error))
        return;
    cl_filter_mode filter;
    if (CLLEAK_OK(t,
                  clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, sizeof filter, &filter, NULL)))
        clleak_expect(t, filter == CL_FILTER_NEAREST, "the sampler has another filter");
    CLLEAK_OK(t, clReleaseSampler(sampler));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a sampler, query it and release it",
    .per = "sampler",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateSampler clGetSamplerInfo clReleaseSampler",
};
