#include "target/worker/module.h"

#include "target/worker/channel.h"

#include <dlfcn.h>

const struct clleak_scenario *module_load(const char *path, bool bind_now)
{
    void *module = dlopen(path, (bind_now ? RTLD_NOW : RTLD_LAZY) | RTLD_LOCAL);
    if (!module)
        refuse("%s", dlerror());
    const struct clleak_scenario *scenario = dlsym(module, "clleak_scenario");
    if (!scenario)
        refuse("it does not define `const struct clleak_scenario clleak_scenario`");
    if (scenario->version < 1 || scenario->version > CLLEAK_SCENARIO_VERSION)
        refuse("its .version is %u; set it to CLLEAK_SCENARIO_VERSION", scenario->version);
    if (!scenario->iterate)
        refuse("it has no .iterate");
    if (scenario->summary)
        send_fact(FACT_SUMMARY, scenario->summary, 0);
    /* A version 1 struct ends before this field. */
    send_fact(FACT_CALLS, scenario->version > 1 && scenario->calls ? scenario->calls : "", 0);
    if (scenario->per)
        send_fact(FACT_PER, scenario->per, 0);
    send_fact(FACT_CASES, "", scenario->cases);
    return scenario;
}

/* "OpenCL 1.2 ..." is 120. */
static unsigned long version_number(const char *version)
{
    char *end;
    const unsigned long major = strtoul(version + strcspn(version, "0123456789"), &end, 10);
    return 100 * major + (*end == '.' ? 10 * strtoul(end + 1, NULL, 10) : 0);
}

void module_check_needs(const struct clleak_scenario *scenario, const LoadedDriver *driver,
                        struct clleak *t)
{
    char why[sizeof t->message];
    const unsigned long version = version_number(device_text(driver, t->device, CL_DEVICE_VERSION));
    snprintf(why, sizeof why, "needs OpenCL %u.%u, and the device has %lu.%lu",
             scenario->opencl / 100, scenario->opencl / 10 % 10, version / 100, version / 10 % 10);
    clleak_require(t, version >= scenario->opencl, why);
    if (scenario->extension) {
        snprintf(why, sizeof why, "the device lacks %s", scenario->extension);
        clleak_require(t, device_has_extension(driver, t->device, scenario->extension), why);
    }
}
