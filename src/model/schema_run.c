/* The keys of a run. They are public: add to them, and never rename or drop one. */
#include "model/run.h"

static const Field library_fields[] = {
    {FIELD("path", TEXT, Library, path)},
    {FIELD("build_id", TEXT, Library, build_id)},
    {0},
};
static const Schema library_schema = {.fields = library_fields};

static const Field device_fields[] = {
    {FIELD("index", COUNT, Device, index)},
    {FIELD("name", TEXT, Device, name), .presence = PRESENCE_REQUIRED},
    {FIELD("vendor", TEXT, Device, vendor)},
    {FIELD("type", TEXT, Device, type)},
    {FIELD("version", TEXT, Device, version)},
    {FIELD("driver_version", TEXT, Device, driver_version)},
    {FIELD("pci_address", TEXT, Device, pci_address)},
    {FIELD("pci_id", TEXT, Device, pci_id)},
    {0},
};
DEFINE_SCHEMA(Device, device, 0);

static const Field driver_fields[] = {
    {FIELD("label", TEXT, Driver, label), .presence = PRESENCE_REQUIRED},
    {FIELD("given", TEXT, Driver, given)},
    {FIELD("family", TEXT, Driver, family)},
    {FIELD("vendor", TEXT, Driver, vendor)},
    {FIELD("platform_version", TEXT, Driver, platform_version)},
    {FIELD("installed_by", TEXT, Driver, installed_by)},
    {FIELD("library", EMBEDDED, Driver, library), .schema = &library_schema},
    {FIELD("loader", EMBEDDED, Driver, loader), .schema = &library_schema},
    {FIELD("devices", LIST, Driver, devices), .schema = &device_schema},
    {FIELD("problem", TEXT, Driver, problem), .presence = PRESENCE_NEVER},
    {0},
};
DEFINE_SCHEMA(Driver, driver, 0);

static const Field machine_fields[] = {
    {FIELD("label", TEXT, Machine, label)},
    {FIELD("distribution", TEXT, Machine, distribution)},
    {FIELD("kernel", TEXT, Machine, kernel)},
    {FIELD("architecture", TEXT, Machine, architecture)},
    {FIELD("cpu", TEXT, Machine, cpu)},
    {FIELD("cores", COUNT, Machine, cores), .presence = PRESENCE_IF_SET},
    {FIELD("memory", COUNT, Machine, memory), .presence = PRESENCE_IF_SET},
    {FIELD("libc", TEXT, Machine, libc)},
    {FIELD("dri_devices", TEXT, Machine, dri_devices), .presence = PRESENCE_IF_SET},
    {FIELD("pci_devices", TEXT, Machine, pci_devices), .presence = PRESENCE_IF_SET},
    {FIELD("boot_parameters", TEXT, Machine, boot_parameters), .presence = PRESENCE_IF_SET},
    {0},
};
static const Schema machine_schema = {.fields = machine_fields};

static const Field options_fields[] = {
    {FIELD("scenarios", TEXTS, Options, scenarios)},
    {FIELD("programs", TEXTS, Options, programs), .presence = PRESENCE_IF_SET},
    {FIELD("directory", TEXT, Options, directory), .presence = PRESENCE_NEVER},
    {FIELD("drivers", TEXTS, Options, drivers)},
    {FIELD("devices", TEXTS, Options, devices)},
    {FIELD("env", TEXTS, Options, env)},
    {FIELD("withheld", TEXTS, Options, withheld), .presence = PRESENCE_IF_SET},
    {FIELD("iterations", COUNT, Options, iterations), .presence = PRESENCE_IF_SET},
    {FIELD("time", NUMBER, Options, time)},
    {FIELD("min_time", NUMBER, Options, min_time)},
    {FIELD("timeout", NUMBER, Options, timeout)},
    {FIELD("max_memory", COUNT, Options, max_memory), .presence = PRESENCE_IF_SET},
    {FIELD("jobs", COUNT, Options, jobs), .presence = PRESENCE_IF_SET},
    {FIELD("repeat", COUNT, Options, repeat), .presence = PRESENCE_IF_SET},
    {FIELD("no_stacks", FLAG, Options, no_stacks)},
    {FIELD("fresh_context", FLAG, Options, fresh_context)},
    {FIELD("label", TEXT, Options, label), .presence = PRESENCE_IF_SET},
    {FIELD("mine", TEXTS, Options, mine), .presence = PRESENCE_IF_SET},
    {FIELD("cflags", TEXT, Options, cflags), .presence = PRESENCE_IF_SET},
    {FIELD("cxxflags", TEXT, Options, cxxflags), .presence = PRESENCE_IF_SET},
    {FIELD("ldflags", TEXT, Options, ldflags), .presence = PRESENCE_IF_SET},
    {0},
};
const Schema options_schema = {.fields = options_fields};

static const Field cause_fields[] = {
    {FIELD("id", TEXT, Cause, id), .presence = PRESENCE_REQUIRED},
    {FIELD("title", TEXT, Cause, title)},
    {FIELD("verdict", WORD, Cause, verdict), .words = verdict_names},
    {FIELD("subject", TEXT, Cause, subject)},
    {FIELD("call", TEXT, Cause, call)},
    {FIELD("blame", WORD, Cause, blame), .words = blame_names},
    {FIELD("known", TEXT, Cause, known), .presence = PRESENCE_IF_SET},
    {FIELD("scenarios", TEXTS, Cause, scenarios)},
    {FIELD("drivers", TEXTS, Cause, drivers)},
    {FIELD("stack", POINTER, Cause, stack), .schema = &stack_schema},
    {0},
};
DEFINE_SCHEMA(Cause, cause, 0);

static const Field explored_fields[] = {
    {FIELD("seed", COUNT, Explored, seed)},
    {FIELD("seconds", NUMBER, Explored, seconds)},
    {FIELD("sequences", COUNT, Explored, sequences)},
    {FIELD("unconfirmed", COUNT, Explored, unconfirmed)},
    {FIELD("functions", TEXTS, Explored, functions)},
    {FIELD("mistakes", COUNT, Explored, mistakes), .presence = PRESENCE_IF_SET},
    {FIELD("mistakes_offered", COUNT, Explored, mistakes_offered), .presence = PRESENCE_IF_SET},
    {FIELD("suspects", TEXTS, Explored, suspects), .presence = PRESENCE_IF_SET},
    {FIELD("hardly_searched", TEXTS, Explored, hardly_searched), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(Explored, explored, 0);

static const Field run_fields[] = {
    {FIELD("dir", TEXT, Run, dir), .presence = PRESENCE_NEVER},
    {FIELD("clleak_version", TEXT, Run, clleak_version)},
    {FIELD("jemalloc_version", TEXT, Run, jemalloc_version)},
    {FIELD("started", TEXT, Run, started)},
    {FIELD("finished", TEXT, Run, finished)},
    {FIELD("complete", FLAG, Run, complete)},
    {FIELD("machine", EMBEDDED, Run, machine), .schema = &machine_schema},
    {FIELD("options", EMBEDDED, Run, options), .schema = &options_schema},
    {FIELD("environment", TEXTS, Run, environment)},
    {FIELD("drivers", LIST, Run, drivers), .schema = &driver_schema},
    {FIELD("explored", POINTER, Run, explored), .presence = PRESENCE_IF_SET,
     .schema = &explored_schema},
    {FIELD("causes", LIST, Run, causes), .schema = &cause_schema},
    {FIELD("stale_known", TEXTS, Run, stale_known), .presence = PRESENCE_IF_SET},
    {FIELD("results", LIST, Run, results), .presence = PRESENCE_REQUIRED, .schema = &result_schema},
    {0},
};
DEFINE_SCHEMA(Run, run, 0);
