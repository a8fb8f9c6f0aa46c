/* Leaks through other people's code: `lines MODE`. The tests know its lines by number. */
#include "../helpers/helpers.h"
#include "../library.h"

#include <string.h>

static void leak(const char *mode, cl_context context)
{
    if (strcmp(mode, "header") == 0)
        new_tile(context);
    else if (strcmp(mode, "plan") == 0)
        plan_begin(context);
    else if (strcmp(mode, "text") == 0)
        text_new();
    else if (strcmp(mode, "buffer") == 0)
        lose_buffer(context);
    else if (strcmp(mode, "block") == 0)
        lose_block();
    else if (strcmp(mode, "event") == 0)
        event_loop_step(NULL);
    else if (strcmp(mode, "result") == 0)
        await_result();
}

int main(int argc, char **argv)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    for (int i = 0; argc == 2 && i < 300; i++) {
        leak(argv[1], context);
        clReleaseMemObject(clCreateBuffer(context, 0, 64, NULL, NULL));
    }
    return clReleaseContext(context) != CL_SUCCESS;
}
