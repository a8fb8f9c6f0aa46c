#include "host/drivers.h"

#include "host/process.h"
#include "model/vendors.h"

#include <gnu/libc-version.h>
#include <string.h>
#include <sys/utsname.h>

#define PCI_DEVICES "/sys/bus/pci/devices"
#define ISO_TIME "%FT%TZ"

static char *or_none(GString *list)
{
    return g_string_free(list->len ? list : g_string_append(list, "none"), FALSE);
}

/* "card0, renderD128", or "none". */
static char *dri_devices(void)
{
    g_autoptr(GPtrArray) names = list_dir("/dev/dri");
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        if (!g_str_has_prefix(names->pdata[i], "by-"))
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", (char *)names->pdata[i]);
    return or_none(list);
}

static unsigned pci_number(const char *address, const char *name)
{
    g_autofree char *text = read_system_file(PCI_DEVICES "/%s/%s", address, name);
    return text ? (unsigned)g_ascii_strtoull(text, NULL, 16) : 0;
}

char *provenance_pci_id(const char *address)
{
    const unsigned vendor = pci_number(address, "vendor");
    return vendor ? g_strdup_printf("%04x:%04x", vendor, pci_number(address, "device")) : NULL;
}

/* "0000:00:02.0 class 030000 [8086:9a49] i915", for each display controller and accelerator. */
static char *pci_devices(void)
{
    enum { DISPLAY = 0x03, ACCELERATOR = 0x12 };
    g_autoptr(GPtrArray) names = list_dir(PCI_DEVICES);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *device = names->pdata[i];
        const unsigned class = pci_number(device, "class");
        if (class >> 16 != DISPLAY && class >> 16 != ACCELERATOR)
            continue;
        g_autofree char *link = g_build_filename(PCI_DEVICES, device, "driver", NULL);
        g_autofree char *target = g_file_read_link(link, NULL);
        g_autofree char *driver = g_path_get_basename(target ? target : "no driver");
        g_string_append_printf(list, "%s%s class %06x [%04x:%04x] %s", list->len ? ", " : "",
                               device, class, pci_number(device, "vendor"),
                               pci_number(device, "device"), driver);
    }
    return or_none(list);
}

/* Keeps a value that is a short word or number, since a longer one may identify a disk, a network
 * or a person. What follows "--" is for init. */
static char *boot_parameters(void)
{
    g_autofree char *line = read_system_file("/proc/cmdline");
    if (!line)
        return NULL;
    g_auto(GStrv) parts = g_strsplit(g_strchomp(line), " -- ", 2);
    g_autoptr(GRegex) value = g_regex_new(
        "=(?!(?:[a-z,]{1,8}|[0-9]{1,8}[KMG]?|0x[0-9a-f]{1,8})(?: |$))(?:\"[^\"]*\"|\\S)+",
        G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(value, parts[0] ? parts[0] : "", -1, 0, "=...", 0, NULL);
}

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
    g_autofree char *info = read_system_file("/proc/cpuinfo");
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

Run *provenance_begin(const Options *options, const char *dir)
{
    struct utsname system;
    uname(&system);
    Run *run = run_new();
    run->dir = g_strdup(dir);
    run->clleak_version = g_strdup(CLLEAK_VERSION);
    run->started = text_now(ISO_TIME);
    run->machine = (Machine){
        .label = options->label ? g_strdup(options->label) : machine_label(),
        .distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME),
        .kernel = g_strconcat(system.sysname, " ", system.release, NULL),
        .architecture = g_strdup(system.machine),
        .cpu = cpu_name(),
        .cores = g_get_num_processors(),
        .memory = usable_memory(),
        .libc = g_strconcat("glibc ", gnu_get_libc_version(), NULL),
        .dri_devices = dri_devices(),
        .pci_devices = pci_devices(),
        .boot_parameters = boot_parameters(),
    };
    options_copy(&run->options, options);
    run->environment = opencl_environment();
    return run;
}

void provenance_finish(Run *run, bool complete)
{
    g_free(run->finished);
    run->finished = text_now(ISO_TIME);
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
