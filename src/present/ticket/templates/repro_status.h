#include "repro.h"

/* The number after `key` in /proc/self/status. */
static inline long long repro_status(struct clleak *t, const char *key)
{
    char line[256];
    long long value = -1;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtoll(line + strlen(key), NULL, 10);
    if (file)
        fclose(file);
    clleak_require(t, value >= 0, "/proc/self/status cannot be read");
    return value;
}
