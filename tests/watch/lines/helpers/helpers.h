/* A project's own header, which goes through the vendored one. */
#ifndef HELPERS_H
#define HELPERS_H

#include "../vendor/buffers/buffers.h"

static inline cl_mem new_tile(cl_context context)
{
    return buffers_new(context);
}

#endif
