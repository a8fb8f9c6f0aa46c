/* The kernel's DRM client usage statistics: Documentation/gpu/drm-usage-stats.rst. */
#include "protocol/metric.h"
#include "target/probe/device_sources.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_DRM_GPUS = 64, MOST_DRM_CLIENTS = 1024, LONGEST_FDINFO = 16 * 1024 };
#define LARGEST_DRM_SIZE (INT64_MAX / MOST_DRM_CLIENTS)

static bool drm_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The first whole line from `text` on that starts with `prefix`, or NULL. */
static const char *drm_find_line(const char *text, const char *prefix)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        if (drm_starts(text, prefix))
            return text;
    return NULL;
}

static const char *drm_value(const char *line)
{
    const char *colon = line + strcspn(line, ":\n");
    return colon + strspn(colon, ": \t");
}

/* "<uint> [KiB|MiB]" in bytes, or NOT_SAMPLED. */
static int64_t drm_size(const char *value)
{
    if (*value < '0' || *value > '9')
        return NOT_SAMPLED;
    char *unit;
    const unsigned long long number = strtoull(value, &unit, 10);
    unit += strspn(unit, " \t");
    const int shift = drm_starts(unit, "KiB") ? 10 : drm_starts(unit, "MiB") ? 20 : 0;
    if ((shift == 0 && *unit != '\n') || number > (unsigned long long)LARGEST_DRM_SIZE >> shift)
        return NOT_SAMPLED;
    return (int64_t)(number << shift);
}

/* The sum over all regions of one statistic. */
static int64_t drm_sum_regions(const char *text, const char *prefix)
{
    int64_t sum = NOT_SAMPLED;
    for (; (text = drm_find_line(text, prefix)); text = strchr(text, '\n') + 1) {
        if (drm_starts(text, "drm-total-cycles-")) /* an engine's clock, not a region */
            continue;
        const int64_t size = drm_size(drm_value(text));
        if (size == NOT_SAMPLED || sum > LARGEST_DRM_SIZE - size)
            return NOT_SAMPLED;
        sum = sum == NOT_SAMPLED ? size : sum + size;
    }
    return sum;
}

DrmClient drm_parse_fdinfo(const char *text)
{
    /* The total also counts buffers that were evicted or never touched. drm-memory- is the older
     * name of drm-resident-, and some drivers print all three. */
    static const char *const statistics[] = {"drm-total-", "drm-resident-", "drm-memory-"};
    static const char *const identity[] = {"drm-driver:", "drm-pdev:", "drm-client-id:"};
    DrmClient client = {"", NOT_SAMPLED};
    if (!drm_find_line(text, identity[0]) || !drm_find_line(text, identity[2]))
        return client;
    for (size_t i = 0; i < 3; i++) {
        const char *line = drm_find_line(text, identity[i]);
        const char *value = line ? drm_value(line) : "";
        const size_t used = strlen(client.key);
        snprintf(client.key + used, sizeof client.key / 3, "%.*s ", (int)strcspn(value, "\n"),
                 value);
    }
    for (size_t i = 0; i < 3 && client.bytes == NOT_SAMPLED; i++)
        client.bytes = drm_sum_regions(text, statistics[i]);
    return client;
}

static struct {
    DrmClient clients[MOST_DRM_CLIENTS];
    size_t count;
} drm_seen;

static struct {
    char addresses[MOST_DRM_GPUS][24];
    size_t count;
} drm_chosen;

void drm_memory_choose(const char *address)
{
    for (size_t i = 0; i < drm_chosen.count; i++)
        if (strcmp(drm_chosen.addresses[i], address) == 0)
            return;
    if (drm_chosen.count == MOST_DRM_GPUS)
        return;
    snprintf(drm_chosen.addresses[drm_chosen.count], sizeof *drm_chosen.addresses, "%s", address);
    drm_chosen.count++;
}

static bool drm_is_chosen(const DrmClient *client)
{
    for (size_t i = 0; i < drm_chosen.count; i++)
        if (strstr(client->key, drm_chosen.addresses[i]))
            return true;
    return drm_chosen.count == 0;
}

/* Returns false where a client may have been missed. */
static bool drm_note_descriptor(int dir, const char *name)
{
    static char text[LONGEST_FDINFO];
    const int file = openat(dir, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT; /* another thread has just closed it */
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';

    const DrmClient client = drm_parse_fdinfo(text);
    if (client.bytes == NOT_SAMPLED || !drm_is_chosen(&client))
        return true;
    for (size_t i = 0; i < drm_seen.count; i++)
        if (strcmp(drm_seen.clients[i].key, client.key) == 0)
            return true;
    if (drm_seen.count == MOST_DRM_CLIENTS)
        return false;
    drm_seen.clients[drm_seen.count++] = client;
    return true;
}

static bool drm_find_clients(const char *fdinfo_dir)
{
    drm_seen.count = 0;
    const int dir = open(fdinfo_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (dir < 0)
        return false;
    bool whole = true;
    alignas(struct dirent64) char entries[2048]; /* opendir would allocate */
    for (ssize_t left;
         whole && (left = syscall(SYS_getdents64, dir, entries, sizeof entries)) > 0;) {
        for (const char *at = entries; whole && at < entries + left;) {
            const struct dirent64 *entry = (const struct dirent64 *)at;
            whole = entry->d_name[0] == '.' || drm_note_descriptor(dir, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(dir);
    return whole;
}

int64_t drm_memory_read(const char *fdinfo_dir, const char **problem)
{
    if (!drm_find_clients(fdinfo_dir)) {
        *problem = "not all of the process's DRM descriptors could be read";
        return NOT_SAMPLED;
    }
    if (drm_seen.count == 0) {
        *problem = "the kernel driver reports no DRM memory statistics for this process";
        return NOT_SAMPLED;
    }
    int64_t total = 0;
    for (size_t i = 0; i < drm_seen.count; i++)
        total += drm_seen.clients[i].bytes;
    return total;
}
