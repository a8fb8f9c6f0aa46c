#include "collect/watch/parts.h"

#include "target/probe/device_sources.h"

#include <unistd.h>

enum { SHORTEST_GAP_NS = 20 * 1000 * 1000, SPACING = 256 };

static char *read_proc(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", (int)pid, name);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

bool outside_read(pid_t pid, OutsideRow *row)
{
    enum { SIZE, RESIDENT, DATA = 5, FIELDS };
    row->time_ns = g_get_monotonic_time() * 1000;
    for (size_t id = 0; id < METRIC_ROWS; id++)
        row->value[id] = NOT_SAMPLED;
    g_autofree char *text = read_proc(pid, "statm");
    int64_t pages[FIELDS] = {0};
    char *rest = text;
    for (size_t i = 0; text && i < FIELDS; i++)
        pages[i] = g_ascii_strtoll(rest, &rest, 10);
    row->value[METRIC_RSS] = pages[RESIDENT] * sysconf(_SC_PAGESIZE);
    row->value[METRIC_WRITABLE] = pages[DATA] * sysconf(_SC_PAGESIZE);
    return pages[SIZE] > 0;
}

static int64_t count_entries(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", (int)pid, name);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    int64_t count = 0;
    while (dir && g_dir_read_name(dir))
        count++;
    return dir ? count : NOT_SAMPLED;
}

void outside_read_counts(pid_t pid, OutsideRow *row)
{
    row->value[METRIC_FDS] = count_entries(pid, "fd");
    row->value[METRIC_THREADS] = count_entries(pid, "task");
    g_autofree char *maps = read_proc(pid, "maps");
    int64_t lines = 0;
    for (const char *at = maps; at && (at = strchr(at, '\n')); at++)
        lines++;
    row->value[METRIC_MAPPINGS] = lines > 0 ? lines : NOT_SAMPLED;
}

const char *outside_read_device(pid_t pid, OutsideRow *row)
{
    static enum { NVML_UNTRIED, NVML_OPEN, NVML_MISSING } nvml;
    if (nvml == NVML_UNTRIED)
        nvml = nvml_memory_open() ? NVML_MISSING : NVML_OPEN;
    g_autofree char *fdinfo = g_strdup_printf("/proc/%d/fdinfo", (int)pid);
    const char *problem = NULL;
    int64_t bytes = drm_memory_read(fdinfo, &problem);
    if (bytes == NOT_SAMPLED && nvml == NVML_OPEN)
        bytes = nvml_memory_read((unsigned)pid, &problem);
    row->value[METRIC_DEVICE] = bytes;
    return bytes == NOT_SAMPLED ? problem : NULL;
}

bool outside_row_is_due(const GArray *timeline, int64_t now_ns)
{
    if (timeline->len == 0)
        return true;
    const int64_t first = g_array_index(timeline, OutsideRow, 0).time_ns;
    const int64_t last = g_array_index(timeline, OutsideRow, timeline->len - 1).time_ns;
    return now_ns - last >= MAX(SHORTEST_GAP_NS, (last - first) / SPACING);
}
