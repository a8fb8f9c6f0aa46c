#include "library.h"

#include <stdlib.h>
#include <string.h>

int library_count(void)
{
    static int count;
    return ++count;
}

cl_context library_context(cl_device_id device)
{
    static cl_context context;
    if (!context)
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    return context;
}

int library_remember(const char *text)
{
    static char **kept;
    char *reused = calloc(1, strlen(text) + 1); /* it would take the place of a freed copy */
    const int is_intact = !kept || strcmp(*kept, text) == 0;
    if (kept)
        free(*kept);
    free((void *)kept);
    kept = (char **)malloc(sizeof *kept);
    *kept = strdup(text);
    free(reused);
    return is_intact;
}
