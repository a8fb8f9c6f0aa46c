#include "driver/mock_nvml.h"

#include <pthread.h>
#include <stddef.h>
#include <unistd.h>

enum { SUCCESS = 0, NO_PERMISSION = 4, INSUFFICIENT_SIZE = 7, MOST_GPUS = 4 };

typedef struct {
    unsigned pid;
    unsigned long long usedGpuMemory;
    unsigned gpuInstanceId;
    unsigned computeInstanceId;
} ProcessInfo;

int nvmlInit_v2(void);
const char *nvmlErrorString(int status);
int nvmlDeviceGetCount_v2(unsigned *count);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, const unsigned **gpu);
int nvmlDeviceGetComputeRunningProcesses_v2(const unsigned *gpu, unsigned *count, ProcessInfo *out);
int nvmlDeviceGetGraphicsRunningProcesses_v2(const unsigned *gpu, unsigned *count,
                                             ProcessInfo *out);

int nvmlDeviceGetMaxMigDeviceCount(const unsigned *gpu, unsigned *count);
int nvmlDeviceGetMigDeviceHandleByIndex(const unsigned *gpu, unsigned index,
                                        const unsigned **found);

MockNvml mock_nvml = {.gpus = 1};

static void *wait_for_ever(void *unused)
{
    for (;;)
        pause();
    return unused;
}

/* The real one starts a thread too. */
int nvmlInit_v2(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, wait_for_ever, NULL) == 0)
        pthread_detach(thread);
    return mock_nvml.init_status;
}

const char *nvmlErrorString(int status)
{
    return status == SUCCESS ? "Success" : "Mock Error";
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = mock_nvml.gpus;
    return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const unsigned **gpu)
{
    static const unsigned handles[MOST_GPUS] = {0, 1, 2, 3};
    if (index < mock_nvml.forbidden_gpus || index >= MOST_GPUS)
        return NO_PERMISSION;
    *gpu = &handles[index];
    return SUCCESS;
}

int nvmlDeviceGetMaxMigDeviceCount(const unsigned *gpu, unsigned *count)
{
    *count = *gpu == 0 && mock_nvml.mig_instances ? MOST_GPUS : 0;
    return SUCCESS;
}

int nvmlDeviceGetMigDeviceHandleByIndex(const unsigned *gpu, unsigned index, const unsigned **found)
{
    static const unsigned handles[MOST_GPUS] = {10, 11, 12, 13};
    if (*gpu != 0 || (int)index >= mock_nvml.mig_instances)
        return NO_PERMISSION;
    *found = &handles[index];
    return SUCCESS;
}

static int list(unsigned gpu, bool graphics, unsigned *count, ProcessInfo *out)
{
    if (gpu == 0 && mock_nvml.mig_instances)
        return NO_PERMISSION;
    if (mock_nvml.list_status[graphics] != SUCCESS)
        return mock_nvml.list_status[graphics];
    const unsigned room = *count;
    *count = 0;
    for (size_t i = 0; i < sizeof mock_nvml.processes / sizeof(MockProcess); i++) {
        const MockProcess *process = &mock_nvml.processes[i];
        if (process->pid && process->gpu == gpu && process->graphics == graphics &&
            ++*count <= room)
            out[*count - 1] = (ProcessInfo){process->pid, process->bytes, ~0U, ~0U};
    }
    return *count <= room ? SUCCESS : INSUFFICIENT_SIZE;
}

int nvmlDeviceGetComputeRunningProcesses_v2(const unsigned *gpu, unsigned *count, ProcessInfo *out)
{
    return list(*gpu, false, count, out);
}

int nvmlDeviceGetGraphicsRunningProcesses_v2(const unsigned *gpu, unsigned *count, ProcessInfo *out)
{
    return list(*gpu, true, count, out);
}
