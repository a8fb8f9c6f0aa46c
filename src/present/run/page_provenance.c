#include "present/document/html.h"
#include "present/run/page.h"
#include "present/words.h"

static void add_list(GString *body, const char *name, char **items)
{
    g_autofree char *joined = items ? g_strjoinv(" ", items) : NULL;
    html_fact(body, name, joined);
}

/* 0 is a figure that is not known, or an option that was not given. */
static void add_figure(GString *body, const char *name, double value, Unit unit)
{
    html_fact(body, name, value > 0 ? figure_amount(value, unit).text : NULL);
}

static void add_library(GString *body, const char *name, const Library *library)
{
    if (library->path)
        markup_append(body, "<dt>%s</dt><dd>%s<div class=\"note\">build id %s</div></dd>\n", name,
                      library->path, words_or(library->build_id, "unknown"));
}

static void add_device(GString *body, const Device *device)
{
    const char *const details[][2] = {
        {"type", device->type},       {"vendor", device->vendor},
        {"version", device->version}, {"driver version", device->driver_version},
        {"PCI id", device->pci_id},   {"PCI address", device->pci_address},
    };
    markup_append(body, "<dt>device %" G_GUINT64_FORMAT "</dt><dd>%s", device->index, device->name);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (details[i][1])
            markup_append(body, "<div class=\"note\">%s: %s</div>", details[i][0], details[i][1]);
    g_string_append(body, "</dd>\n");
}

static void add_driver(GString *body, const Driver *driver, guint index)
{
    markup_append(body,
                  "<section class=\"card\" id=\"driver-%u\"><h3>%s</h3><dl class=\"facts\">\n",
                  index, driver->label);
    html_fact(body, "platform", driver->family);
    html_fact(body, "version", driver->platform_version);
    html_fact(body, "vendor", driver->vendor);
    html_fact(body, "installed by", driver->installed_by);
    html_fact(body, "chosen as", driver->given);
    add_library(body, "library", &driver->library);
    add_library(body, "loader", &driver->loader);
    for (guint i = 0; i < driver->devices->len; i++)
        add_device(body, driver->devices->pdata[i]);
    g_string_append(body, "</dl></section>\n");
}

static void add_machine(GString *body, const Machine *machine)
{
    g_string_append(body, "<section class=\"card\"><h3>Machine</h3><dl class=\"facts\">\n");
    html_fact(body, "label", machine->label);
    html_fact(body, "distribution", machine->distribution);
    html_fact(body, "kernel", machine->kernel);
    html_fact(body, "C library", machine->libc);
    html_fact(body, "architecture", machine->architecture);
    html_fact(body, "processor", machine->cpu);
    add_figure(body, "cores", machine->cores, UNIT_COUNT);
    add_figure(body, "memory", machine->memory, UNIT_BYTES);
    g_string_append(body, "</dl></section>\n");
}

static void add_options(GString *body, const Options *options)
{
    add_list(body, "scenarios", options->scenarios);
    add_list(body, "--driver", options->drivers);
    add_list(body, "--device", options->devices);
    add_list(body, "--env", options->env);
    add_figure(body, "--iterations", options->iterations, UNIT_COUNT);
    add_figure(body, "--time", options->time * 1e9, UNIT_NANOSECONDS);
    add_figure(body, "--timeout", options->timeout * 1e9, UNIT_NANOSECONDS);
    add_figure(body, "--max-memory", options->max_memory, UNIT_BYTES);
    add_figure(body, "--jobs", options->jobs, UNIT_COUNT);
    html_fact(body, "--no-stacks", options->no_stacks ? "given" : NULL);
    html_fact(body, "--fresh-context", options->fresh_context ? "given" : NULL);
    html_fact(body, "compiler flags", options->cflags);
    html_fact(body, "linker flags", options->ldflags);
}

void page_provenance(GString *body, const Run *run)
{
    g_string_append(body, "<h2 id=\"provenance\">Provenance</h2>\n");
    for (guint i = 0; i < run->drivers->len; i++)
        add_driver(body, run->drivers->pdata[i], i);
    add_machine(body, &run->machine);
    g_string_append(body, "<section class=\"card\"><h3>Run</h3><dl class=\"facts\">\n");
    html_fact(body, "started", run->started);
    html_fact(body, "finished", run->finished);
    html_fact(body, "clleak", run->clleak_version);
    html_fact(body, "jemalloc", run->jemalloc_version);
    add_options(body, &run->options);
    add_list(body, "environment", run->environment);
    g_string_append(body, "</dl></section>\n");
}
