/* A scenario's loop with nothing measured: `cc -I include bare.c SCENARIO.c -lOpenCL`. */
#include <clleak/scenario.h>

int main(int argc, char **argv)
{
    struct clleak t = {0};
    const unsigned long iterations = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    if (CLLEAK_OK(&t, clGetPlatformIDs(1, &t.platform, NULL)) &&
        CLLEAK_OK(&t, clGetDeviceIDs(t.platform, CL_DEVICE_TYPE_ALL, 1, &t.device, NULL)))
        clleak_scenario.setup(&t);
    while (clleak_running(&t) && t.iteration < iterations) {
        t.iteration++;
        clleak_scenario.iterate(&t);
    }
    clleak_scenario.teardown(&t);
    if (!clleak_running(&t))
        fprintf(stderr, "%s: error %d\n", t.message, t.error);
    return clleak_running(&t) ? EXIT_SUCCESS : EXIT_FAILURE;
}
