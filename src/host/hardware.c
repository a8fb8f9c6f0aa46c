#include "host/drivers.h"

#include "util/util.h"

#define PCI_DEVICES "/sys/bus/pci/devices"

static char *or_none(GString *list)
{
    return g_string_free(list->len ? list : g_string_append(list, "none"), FALSE);
}

char *hardware_dri_devices(void)
{
    g_autoptr(GPtrArray) names = list_dir("/dev/dri");
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        if (!g_str_has_prefix(names->pdata[i], "by-"))
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", (char *)names->pdata[i]);
    return or_none(list);
}

static unsigned pci_number(const char *device, const char *name)
{
    g_autofree char *path = g_build_filename(PCI_DEVICES, device, name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? (unsigned)g_ascii_strtoull(text, NULL, 16)
                                                        : 0;
}

char *hardware_pci_devices(void)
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

/* A short word or number is a setting. Anything longer may be a name, an address or a key. What
 * follows "--" is for init. */
char *hardware_boot_parameters(void)
{
    g_autofree char *line = NULL;
    if (!g_file_get_contents("/proc/cmdline", &line, NULL, NULL))
        return NULL;
    g_auto(GStrv) parts = g_strsplit(g_strchomp(line), " -- ", 2);
    g_autoptr(GRegex) value = g_regex_new(
        "=(?!(?:[a-z,]{1,8}|[0-9]{1,8}[KMG]?|0x[0-9a-f]{1,8})(?: |$))(?:\"[^\"]*\"|\\S)+",
        G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(value, parts[0] ? parts[0] : "", -1, 0, "=...", 0, NULL);
}
