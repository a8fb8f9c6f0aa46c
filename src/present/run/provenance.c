#include "present/run/run.h"

#include "present/words.h"

#include <math.h>

static void add_list(Document *card, const char *name, char **items)
{
    g_autofree char *joined = items ? g_strjoinv(" ", items) : NULL;
    document_fact(card, name, joined);
}

/* 0 is a figure that is not known, or an option that was not given. */
static void add_figure(Document *card, const char *name, double value, Unit unit)
{
    document_fact(card, name, value > 0 ? figure_amount(value, unit).text : NULL);
}

static void add_library(Document *card, const char *name, const Library *library)
{
    document_fact(card, name, library->path);
    if (library->path)
        document_more(card, TONE_DIM, "build id %s", words_or(library->build_id, "unknown"));
}

static void add_device(Document *card, const Device *device)
{
    const char *const details[][2] = {
        {"type", device->type},       {"vendor", device->vendor},
        {"version", device->version}, {"driver version", device->driver_version},
        {"PCI id", device->pci_id},   {"PCI address", device->pci_address},
    };
    g_autofree char *name = g_strdup_printf("device %" G_GUINT64_FORMAT, device->index);
    document_fact(card, name, words_or(device->name, "?"));
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (details[i][1])
            document_more(card, TONE_DIM, "%s: %s", details[i][0], details[i][1]);
}

static void add_driver(Document *document, const Driver *driver, guint index)
{
    g_autofree char *id = g_strdup_printf("driver-%u", index);
    Document *card = document_card(document, TONE_PLAIN, driver->label);
    document_anchor(document, id);
    document_fact(card, "platform", driver->family);
    document_fact(card, "version", driver->platform_version);
    document_fact(card, "vendor", driver->vendor);
    document_fact(card, "installed by", driver->installed_by);
    document_fact(card, "chosen as", driver->given);
    add_library(card, "library", &driver->library);
    add_library(card, "loader", &driver->loader);
    for (guint i = 0; i < driver->devices->len; i++)
        add_device(card, driver->devices->pdata[i]);
}

void provenance_add_machine(Document *card, const Machine *machine)
{
    document_fact(card, "distribution", machine->distribution);
    document_fact(card, "kernel", machine->kernel);
    document_fact(card, "C library", machine->libc);
    document_fact(card, "architecture", machine->architecture);
    document_fact(card, "processor", machine->cpu);
    add_figure(card, "cores", machine->cores, UNIT_COUNT);
    add_figure(card, "memory", machine->memory, UNIT_BYTES);
}

static void add_options(Document *card, const Options *options)
{
    add_list(card, "scenarios", options->scenarios);
    add_list(card, "--driver", options->drivers);
    add_list(card, "--device", options->devices);
    add_list(card, "--env", options->env);
    add_figure(card, "--iterations", options->iterations, UNIT_COUNT);
    add_figure(card, "--time", options->time * 1e9, UNIT_NANOSECONDS);
    add_figure(card, "--timeout", options->timeout * 1e9, UNIT_NANOSECONDS);
    add_figure(card, "--max-memory", options->max_memory, UNIT_BYTES);
    add_figure(card, "--jobs", options->jobs, UNIT_COUNT);
    document_fact(card, "--no-stacks", options->no_stacks ? "given" : NULL);
    document_fact(card, "--fresh-context", options->fresh_context ? "given" : NULL);
    document_fact(card, "compiler flags", options->cflags);
    document_fact(card, "C++ compiler flags", options->cxxflags);
    document_fact(card, "linker flags", options->ldflags);
}

void provenance_add_run(Document *document, const Run *run)
{
    for (guint i = 0; i < run->drivers->len; i++)
        add_driver(document, run->drivers->pdata[i], i);
    Document *card = document_card(document, TONE_PLAIN, "Machine");
    document_fact(card, "label", run->machine.label);
    provenance_add_machine(card, &run->machine);
    card = document_card(document, TONE_PLAIN, "Run");
    document_fact(card, "started", run->started);
    document_fact(card, "finished", run->finished);
    document_fact(card, "clleak", run->clleak_version);
    document_fact(card, "jemalloc", run->jemalloc_version);
    add_options(card, &run->options);
    add_list(card, "environment", run->environment);
}

void provenance_add_result(Document *document, const Run *run, const Result *result)
{
    g_autofree char *driver = words_driver(result);
    g_autofree char *length = words_counted(result->iterations, "iteration");
    guint index;
    if (g_ptr_array_find(run->drivers, run_driver(run, result), &index)) {
        g_autofree char *target = g_strdup_printf("#driver-%u", index);
        document_fact(document, "driver", words_or(driver, "?"));
        document_link(document, target, NULL);
    }
    document_fact(document, "device", result->device);
    add_list(document, "command", result->watched ? result->watched->command : NULL);
    document_fact(document, "length", length);
    document_fact(document, "time",
                  isfinite(result->seconds) ? figure_seconds(result->seconds).text : NULL);
    document_fact(document, "stop reason", stop_reason_names[result->stop_reason]);
    document_fact(document, "samples", result->samples);
    document_fact(document, "driver's log", result->log);
    document_fact(document, "source", result->source);
    document_fact(document, "source SHA-256", result->source_sha256);
}
