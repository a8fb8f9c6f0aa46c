#include "repro.h"

static inline long long repro_mappings(struct clleak *t)
{
    FILE *file = fopen("/proc/self/maps", "r");
    if (!clleak_require(t, file != NULL, "/proc/self/maps cannot be read"))
        return 0;
    long long count = 0;
    for (int c; (c = getc(file)) != EOF;)
        count += c == '\n';
    fclose(file);
    return count;
}
