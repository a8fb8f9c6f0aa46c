#include "driver/mock_nvml.h"
#include "protocol/metric.h"
#include "support/check.h"
#include "support/driver.h"
#include "target/probe/device_sources.h"
#include "target/probe/probe.h"

#include <dlfcn.h>
#include <limits.h>
#include <unistd.h>

#define SAMPLES SOURCE_DIR "/tests/fuzz/seeds/fdinfo/"
enum { KIB = 1 << 10, MIB = 1 << 20, NVIDIA = 0x10de, INTEL = 0x8086 };
enum { NOT_SUPPORTED = 3, DRIVER_NOT_LOADED = 9, GPU_IS_LOST = 15 };

static int64_t bytes_of(const char *keys)
{
    const char *text = test_keep(g_strconcat("drm-driver:\tx\ndrm-client-id:\t1\n", keys, NULL));
    return drm_parse_fdinfo(text).bytes;
}

TEST(each_drivers_keys_are_counted_once)
{
    CHECK_INT(drm_parse_fdinfo(test_read(SAMPLES "amdgpu-old")).bytes, (9000 + 2048) * KIB);
    CHECK_INT(drm_parse_fdinfo(test_read(SAMPLES "amdgpu")).bytes, 2 * MIB + 70000 * KIB);
    CHECK_INT(drm_parse_fdinfo(test_read(SAMPLES "i915")).bytes, 180 * KIB + 64 * MIB);
    CHECK_INT(drm_parse_fdinfo(test_read(SAMPLES "xe")).bytes, (192 + 23992) * KIB);
    CHECK_INT(bytes_of("drm-resident-memory: 5\ndrm-memory-memory: 5\n"), 5);
    CHECK_INT(bytes_of("drm-total-memory:\t0\n"), 0);
}

TEST(what_cannot_be_read_is_no_figure)
{
    CHECK(bytes_of("drm-engine-render:\t5 ns\ndrm-total-cycles-rcs:\t7\n") == NOT_SAMPLED);
    CHECK(bytes_of("drm-total-a:\t1 KiB\ndrm-total-b:\t1 pages\n") == NOT_SAMPLED);
    CHECK(bytes_of("drm-total-a:\t99999999999999999999 MiB\n") == NOT_SAMPLED);
    CHECK(bytes_of("drm-total-a:\t12") == NOT_SAMPLED);
    CHECK(drm_parse_fdinfo("pos:\t0\nflags:\t02\n").bytes == NOT_SAMPLED);
}

TEST(descriptors_of_one_client_count_once)
{
    const char *first = "drm-driver: x\ndrm-pdev: 0000:03:00.0\ndrm-client-id: 1\ndrm-total-a: 1\n";
    const char *problem = NULL;
    test_file("fdinfo/0", "pos:\t0\n");
    CHECK(drm_memory_read("fdinfo", &problem) == NOT_SAMPLED);
    CHECK_CONTAINS(problem, "no DRM memory statistics");
    test_file("fdinfo/3", first);
    test_file("fdinfo/4", first);
    test_file("fdinfo/5",
              "drm-driver: x\ndrm-pdev: 0000:04:00.0\ndrm-client-id: 1\ndrm-total-a: 20\n");
    test_file("fdinfo/6",
              "drm-driver: x\ndrm-pdev: 0000:03:00.0\ndrm-client-id: 2\ndrm-total-a: 300\n");
    CHECK_INT(drm_memory_read("fdinfo", &problem), 321);
}

/* A device is its bus. That of the first has the extension of Khronos, and the others AMD's. */
static cl_int CL_API_CALL tell_address(cl_device_id device, cl_device_info name, size_t size,
                                       void *value, G_GNUC_UNUSED size_t *size_ret)
{
    enum { KHR_PCI_BUS_INFO = 0x410F, AMD_TOPOLOGY = 0x4037, TOPOLOGY_BUS = 21 };
    const cl_uchar bus = *(const cl_uchar *)device;
    if (name != (bus == 3 ? KHR_PCI_BUS_INFO : AMD_TOPOLOGY))
        return CL_INVALID_VALUE;
    memcpy(value, (const cl_uint[6]){name == AMD_TOPOLOGY, bus}, size);
    if (name == AMD_TOPOLOGY)
        ((cl_uchar *)value)[TOPOLOGY_BUS] = bus;
    return CL_SUCCESS;
}

TEST(only_the_measured_gpus_count)
{
    test_file("fdinfo/3",
              "drm-driver: x\ndrm-pdev: 0000:03:00.0\ndrm-client-id: 1\ndrm-total-a: 1\n");
    test_file("fdinfo/4",
              "drm-driver: x\ndrm-pdev: 0000:04:00.0\ndrm-client-id: 1\ndrm-total-a: 20\n");
    test_file("fdinfo/5",
              "drm-driver: x\ndrm-pdev: 0000:c1:00.0\ndrm-client-id: 1\ndrm-total-a: 300\n");
    const char *problem = NULL;
    device_memory_choose(tell_address, (cl_device_id)(cl_uchar[]){3});
    CHECK_INT(drm_memory_read("fdinfo", &problem), 1);
    device_memory_choose(tell_address, (cl_device_id)(cl_uchar[]){0xc1});
    CHECK_INT(drm_memory_read("fdinfo", &problem), 301);
    drm_memory_choose("");
    CHECK_INT(drm_memory_read("fdinfo", &problem), 321);
}

TEST(a_process_without_a_gpu_has_no_figure)
{
    CHECK(device_memory_open(INTEL) == NULL);
    CHECK(device_memory_read() == NOT_SAMPLED);
    CHECK_CONTAINS(device_memory_problem(), "no DRM memory statistics");
}

static MockNvml *load_mock(void)
{
    MockNvml *mock = dlsym(dlopen(MOCK_NVML_LIBRARY, RTLD_NOW), "mock_nvml");
    *mock = (MockNvml){.gpus = 3, .forbidden_gpus = 1};
    return mock;
}

TEST(nvml_sums_this_process_over_gpus_but_not_over_lists)
{
    MockNvml *mock = load_mock();
    const unsigned self = (unsigned)getpid();
    CHECK(device_memory_open(NVIDIA) == NULL);
    mock->processes[0] = (MockProcess){1, false, self + 1, 1000};
    mock->processes[1] = (MockProcess){1, false, self, 6ULL << 30};
    mock->processes[2] = (MockProcess){1, true, self, 6ULL << 30};
    mock->processes[3] = (MockProcess){2, true, self, 20};
    CHECK_INT(device_memory_read(), (6LL << 30) + 20);
    mock->list_status[1] = NOT_SUPPORTED;
    CHECK_INT(device_memory_read(), 6LL << 30);
    mock->list_status[1] = GPU_IS_LOST;
    CHECK(device_memory_read() == NOT_SAMPLED);
    CHECK_CONTAINS(device_memory_problem(), "Mock Error");
}

TEST(a_process_that_nvml_does_not_show_is_never_zero)
{
    MockNvml *mock = load_mock();
    CHECK(device_memory_open(NVIDIA) == NULL);
    mock->processes[0] = (MockProcess){1, false, (unsigned)getpid() + 1, 1000};
    CHECK(device_memory_read() == NOT_SAMPLED);
    CHECK_CONTAINS(device_memory_problem(), "does not list this process");
    mock->processes[1] = (MockProcess){1, false, (unsigned)getpid(), ULLONG_MAX};
    CHECK(device_memory_read() == NOT_SAMPLED);
    CHECK_CONTAINS(device_memory_problem(), "no memory figure");
}

TEST(under_mig_the_instances_answer_or_the_refusal_is_named)
{
    MockNvml *mock = load_mock();
    *mock = (MockNvml){.gpus = 1, .mig_instances = 2};
    mock->processes[0] = (MockProcess){11, false, (unsigned)getpid(), 1000};
    CHECK(device_memory_open(NVIDIA) == NULL);
    CHECK_INT(device_memory_read(), 1000);
    mock->mig_instances = -1;
    CHECK(device_memory_open(NVIDIA) == NULL);
    nvml_memory_trust_absence();
    CHECK(device_memory_read() == NOT_SAMPLED);
    CHECK_CONTAINS(device_memory_problem(), "under MIG");
}

TEST(an_nvml_that_does_not_start_says_why)
{
    load_mock()->init_status = DRIVER_NOT_LOADED;
    CHECK_STR(device_memory_open(NVIDIA), "NVML cannot start: Mock Error");
    CHECK(device_memory_read() == NOT_SAMPLED);
    CHECK_STR(device_memory_problem(), "NVML cannot start: Mock Error");
}
