#include "host/drivers.h"

#include "host/process.h"
#include "model/vendors.h"
#include "util/util.h"

#include <gnu/libc-version.h>
#include <string.h>
#include <sys/utsname.h>

static char **opencl_environment(void)
{
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **setting = all; *setting; setting++)
        if (setting_steers_opencl(*setting))
            g_strv_builder_add(kept, *setting);
    return g_strv_builder_end(kept);
}

/* The machine id is confidential, so only a keyed hash of it is shown. */
static char *machine_label(void)
{
    g_autofree char *id = read_file("/etc/machine-id", 1024, NULL, NULL);
    g_autofree char *hash = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)"clleak",
                                                      6, id && *id ? id : g_get_host_name(), -1);
    return g_strndup(hash, 8);
}

/* The keys differ by architecture; ARM boards may name only themselves or their cores. */
static char *cpu_name(void)
{
    g_autofree char *info = NULL;
    g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL);
    static const char *const keys[] = {"model name", "Model", "Hardware",
                                       "cpu",        "uarch", "CPU part"};
    for (size_t i = 0; info && i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *pattern = g_strdup_printf("^%s\\s*: (.+)$", keys[i]);
        g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(line, info, 0, &match))
            return g_match_info_fetch(match, 1);
    }
    return NULL;
}

static char *now(void)
{
    g_autoptr(GDateTime) time = g_date_time_new_now_utc();
    return g_date_time_format(time, "%Y-%m-%dT%H:%M:%SZ");
}

Run *provenance_begin(const Options *options, const char *dir)
{
    struct utsname system;
    uname(&system);
    Run *run = run_new();
    run->dir = g_strdup(dir);
    run->clleak_version = g_strdup(CLLEAK_VERSION);
    run->started = now();
    run->machine = (Machine){
        .label = options->label ? g_strdup(options->label) : machine_label(),
        .distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME),
        .kernel = g_strconcat(system.sysname, " ", system.release, NULL),
        .architecture = g_strdup(system.machine),
        .cpu = cpu_name(),
        .cores = g_get_num_processors(),
        .memory = usable_memory(),
        .libc = g_strconcat("glibc ", gnu_get_libc_version(), NULL),
        .dri_devices = hardware_dri_devices(),
        .pci_devices = hardware_pci_devices(),
        .boot_parameters = hardware_boot_parameters(),
    };
    options_copy(&run->options, options);
    run->environment = opencl_environment();
    return run;
}

void provenance_finish(Run *run, bool complete)
{
    g_free(run->finished);
    run->finished = now();
    run->complete = complete;
}

/* Prints the package that owns the library $1, whose prefix is $2. `dpkg-query -S` would take
 * longer than measuring a cheap scenario. */
static const char package_query[] =
    "if [ -d \"$2/conda-meta\" ]; then\n"
    "  meta=$(grep -lF \"\\\"${1#\"$2\"/}\\\"\" \"$2\"/conda-meta/*.json | head -n 1)\n"
    "  [ -n \"$meta\" ] && echo \"conda package $(basename \"$meta\" .json)\"\n"
    "elif list=$(cd /var/lib/dpkg/info && LC_ALL=C grep -lFx \"$1\" *.list); then\n"
    "  dpkg-query -W -f 'Debian package ${Package} ${Version}' \"${list%%.list*}\"\n"
    "elif owner=$(rpm -qf \"$1\"); then echo \"RPM package $owner\"\n"
    "elif owner=$(pacman -Qqo \"$1\"); then echo \"pacman package $(pacman -Q \"$owner\")\"\n"
    "fi";

char *provenance_package(const char *library, const char *prefix)
{
    const char *argv[] = {"/bin/sh", "-c", package_query, "sh", library, prefix, NULL};
    g_autofree char *out = NULL;
    if (!library || !g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                                  &out, NULL, NULL, NULL))
        return NULL;
    return *g_strstrip(out) ? g_steal_pointer(&out) : NULL;
}
