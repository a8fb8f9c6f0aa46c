/* NVIDIA's management library, loaded at run time. */
#include "protocol/metric.h"
#include "target/probe/device_sources.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { MOST_GPUS = 64, MOST_GPU_PROCESSES = 1024 };

/* From nvml.h: values of nvmlReturn_t, nvmlDevice_t and nvmlProcessInfo_v2_t. The _v2 lists are
 * used because the entries of the _v3 ones changed size between driver releases. */
enum { NVML_OK = 0, NVML_NOT_SUPPORTED = 3, NVML_NO_PERMISSION = 4 };
typedef struct NvmlGpu NvmlGpu;
typedef struct {
    unsigned pid;
    unsigned long long bytes; /* all ones where not available */
    unsigned gpu_instance;
    unsigned compute_instance;
} NvmlProcess;
typedef int (*NvmlList)(NvmlGpu *gpu, unsigned *count, NvmlProcess *processes);

static struct {
    int (*init)(void);
    int (*count_gpus)(unsigned *count);
    int (*find_gpu)(unsigned index, NvmlGpu **gpu);
    const char *(*describe)(int status);
    NvmlList lists[2];
    int (*count_instances)(NvmlGpu *gpu, unsigned *count); /* these two are optional */
    int (*find_instance)(NvmlGpu *gpu, unsigned index, NvmlGpu **instance);

    /* NVML lists a process only while it holds a context, and in some containers never. So absence
     * means 0 bytes only once NVML has listed a worker that held one. */
    bool absence_is_zero;
    bool refused; /* in the latest reading, a list of compute processes */
    NvmlGpu *gpus[MOST_GPUS];
    unsigned count;
    char message[256];
} nvml;

static const char *nvml_failure(const char *what, const char *cause)
{
    snprintf(nvml.message, sizeof nvml.message, "%s: %s", what, cause);
    return nvml.message;
}

static bool nvml_bind(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool nvml_load(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library && nvml_bind(library, "nvmlDeviceGetMaxMigDeviceCount", &nvml.count_instances))
        nvml_bind(library, "nvmlDeviceGetMigDeviceHandleByIndex", &nvml.find_instance);
    return library && nvml_bind(library, "nvmlInit_v2", &nvml.init) &&
           nvml_bind(library, "nvmlDeviceGetCount_v2", &nvml.count_gpus) &&
           nvml_bind(library, "nvmlDeviceGetHandleByIndex_v2", &nvml.find_gpu) &&
           nvml_bind(library, "nvmlErrorString", &nvml.describe) &&
           nvml_bind(library, "nvmlDeviceGetComputeRunningProcesses_v2", &nvml.lists[0]) &&
           nvml_bind(library, "nvmlDeviceGetGraphicsRunningProcesses_v2", &nvml.lists[1]);
}

/* Under MIG an ordinary user is only answered through the GPU's instances. */
static void nvml_add_gpu(NvmlGpu *gpu)
{
    unsigned slots = 0;
    const unsigned before = nvml.count;
    if (nvml.find_instance && nvml.count_instances(gpu, &slots) == NVML_OK)
        for (unsigned i = 0; i < slots && nvml.count < MOST_GPUS; i++)
            nvml.count += nvml.find_instance(gpu, i, &nvml.gpus[nvml.count]) == NVML_OK;
    if (nvml.count == before)
        nvml.gpus[nvml.count++] = gpu;
}

void nvml_memory_trust_absence(void)
{
    nvml.absence_is_zero = true;
}

const char *nvml_memory_open(void)
{
    if (!nvml_load())
        return nvml_failure("NVML cannot be loaded", dlerror());
    unsigned installed = 0;
    int status = nvml.init();
    if (status == NVML_OK)
        status = nvml.count_gpus(&installed);
    if (status != NVML_OK)
        return nvml_failure("NVML cannot start", nvml.describe(status));
    /* A container may count GPUs that it may not open. */
    nvml.count = 0;
    nvml.absence_is_zero = false;
    NvmlGpu *gpu;
    for (unsigned i = 0; i < installed && nvml.count < MOST_GPUS; i++)
        if (nvml.find_gpu(i, &gpu) == NVML_OK)
            nvml_add_gpu(gpu);
    return nvml.count > 0 ? NULL : "NVML can open no GPU";
}

/* Raises `bytes` to what one list shows for this process, which has an entry in each GPU instance
 * that it uses. Returns NULL, or why the list leaves the total unknown. */
static const char *nvml_read_list(NvmlList list, NvmlGpu *gpu, unsigned pid, int64_t *bytes)
{
    static NvmlProcess processes[MOST_GPU_PROCESSES];
    unsigned count = MOST_GPU_PROCESSES;
    const int status = list(gpu, &count, processes);
    if (status == NVML_NOT_SUPPORTED || status == NVML_NO_PERMISSION) {
        nvml.refused = nvml.refused || list == nvml.lists[0];
        return NULL;
    }
    if (status != NVML_OK)
        return nvml_failure("NVML cannot list the GPU's processes", nvml.describe(status));
    int64_t sum = 0;
    for (unsigned i = 0; i < count; i++) {
        if (processes[i].pid != pid)
            continue;
        if (processes[i].bytes == ULLONG_MAX)
            return "NVML has no memory figure for processes on this GPU";
        sum += (int64_t)processes[i].bytes;
    }
    if (sum > *bytes)
        *bytes = sum;
    return NULL;
}

int64_t nvml_memory_read(unsigned pid, const char **problem)
{
    int64_t total = 0;
    nvml.refused = false;
    for (unsigned i = 0; i < nvml.count; i++) {
        /* A process that is in both lists shows the same memory in each. */
        int64_t bytes = 0;
        const char *unknown = nvml_read_list(nvml.lists[0], nvml.gpus[i], pid, &bytes);
        if (!unknown)
            unknown = nvml_read_list(nvml.lists[1], nvml.gpus[i], pid, &bytes);
        if (unknown) {
            *problem = unknown;
            return NOT_SAMPLED;
        }
        total += bytes;
    }
    if (total > 0 || (nvml.absence_is_zero && !nvml.refused))
        return total;
    *problem = nvml.refused
                   ? "NVML refuses to list the GPU's processes, as it does under MIG to a "
                     "user who may open none of its instances"
                   : "NVML does not list this process: it holds no context, or a container "
                     "hides its process id";
    return NOT_SAMPLED;
}
