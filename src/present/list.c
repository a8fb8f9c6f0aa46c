#include "present/list.h"

#include "model/source.h"
#include "present/words.h"

Document *scenarios_document(const GPtrArray *scenarios)
{
    static const char *const titles[] = {"scenario", "what each iteration does"};
    Document *document = document_new("Scenarios");
    document_table(document, "ll", titles);
    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *scenario = scenarios->pdata[i];
        document_cell(document, TONE_BOLD, scenario->name);
        document_cell(document, TONE_PLAIN, scenario->summary);
    }
    return document;
}

static void add_driver(Document *document, const Driver *driver)
{
    document_heading(document, "%s", driver->label);
    if (driver->family)
        document_more(document, TONE_BOLD, ": %s", driver->family);
    document_text(document, TONE_PLAIN, "--driver %s", driver->given);
    if (driver->library.path)
        document_text(document, TONE_DIM, "%s", driver->library.path);
    for (guint i = 0; i < driver->devices->len; i++) {
        const Device *device = driver->devices->pdata[i];
        document_text(document, TONE_GOOD, "--device %u: %s (%s, driver %s)", i, device->name,
                      words_or(device->type, "?"), words_or(device->driver_version, "?"));
    }
    if (driver->problem)
        document_text(document, TONE_WARN, "cannot be measured: %s", driver->problem);
}

Document *drivers_document(const GPtrArray *drivers)
{
    Document *document = document_new("Drivers");
    for (guint i = 0; i < drivers->len; i++)
        add_driver(document, drivers->pdata[i]);
    return document;
}
