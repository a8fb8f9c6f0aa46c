#include "target/worker/worker.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* On a machine without a compiler, a scenario replays this sequence in place of its source. */
static Sequence sequence;

static void take(struct clleak *t, Stage stage)
{
    Screening outcome = {0};
    if (clleak_running(t) && !replay_stage(&sequence, stage, &outcome))
        clleak_expect(t, false, call_names[step_function(&sequence.steps[outcome.failed_step])]);
}

static void setup(struct clleak *t)
{
    replay_open(t->platform, t->device);
    take(t, STAGE_SETUP);
}

static void iterate(struct clleak *t)
{
    take(t, STAGE_LOOP);
}

static void teardown(struct clleak *t)
{
    take(t, STAGE_TEARDOWN);
}

static const struct clleak_scenario *load_sequence(const char *path)
{
    static const struct clleak_scenario scenario = {.version = CLLEAK_SCENARIO_VERSION,
                                                    .setup = setup,
                                                    .iterate = iterate,
                                                    .teardown = teardown};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    ScreenOrder *order =
        mmap(NULL, (size_t)lseek(fd, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    if (order == MAP_FAILED)
        refuse("cannot read %s: %s", path, strerror(errno));
    close(fd);
    sequence = screen_order_sequence(order, (char *)(order + 1));
    for (size_t i = 0; i < sequence.step_count; i++)
        sequence.steps[i].shared = 0; /* no other sequence follows, so teardown releases it all */
    return &scenario;
}

static const struct clleak_scenario *find_scenario(const char *path, bool bind_now)
{
    if (strcmp(strrchr(path, '.'), SEQUENCE_MODULE) == 0)
        return load_sequence(path);
    void *module = dlopen(path, (bind_now ? RTLD_NOW : RTLD_LAZY) | RTLD_LOCAL);
    if (!module)
        refuse("%s", dlerror());
    return dlsym(module, "clleak_scenario");
}

const struct clleak_scenario *module_load(const char *path, bool bind_now)
{
    const struct clleak_scenario *scenario = find_scenario(path, bind_now);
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

static bool lacks(const LoadedDriver *driver, cl_device_id device, cl_device_info ability)
{
    cl_bool has = CL_TRUE;
    driver->device_info(device, ability, sizeof has, &has, NULL);
    return !has;
}

/* Without a compiler, drivers refuse a source at different calls and with different errors. */
void module_excuse_failure(const LoadedDriver *driver, struct clleak *t)
{
    static const struct {
        const char *call;
        cl_device_info ability;
        const char *why;
    } needs[] = {
        {"clCreateProgramWithSource", CL_DEVICE_COMPILER_AVAILABLE, "the device has no compiler"},
        {"clBuildProgram", CL_DEVICE_COMPILER_AVAILABLE, "the device has no compiler"},
        {"clCompileProgram", CL_DEVICE_COMPILER_AVAILABLE, "the device has no compiler"},
        {"clLinkProgram", CL_DEVICE_LINKER_AVAILABLE, "the device has no linker"},
    };
    for (size_t i = 0; t->status == CLLEAK_FAILED && i < sizeof needs / sizeof *needs; i++)
        if (strncmp(t->message, needs[i].call, strlen(needs[i].call)) == 0 &&
            lacks(driver, t->device, needs[i].ability)) {
            t->status = CLLEAK_RUNNING;
            clleak_require(t, false, needs[i].why);
        }
}
