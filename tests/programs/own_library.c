#define CL_TARGET_OPENCL_VERSION 300
#include "library.h"

static int constructed, calls;

__attribute__((constructor)) static void construct(void)
{
    constructed++;
}

int own_library_is_fresh(void)
{
    return constructed == 1 && calls++ == 0;
}
